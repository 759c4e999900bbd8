"""The `lastgood` command, which is also the kubectl plugin."""
