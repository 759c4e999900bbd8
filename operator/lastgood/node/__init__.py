"""What happens on one control-plane node. Nothing here needs a working API."""
