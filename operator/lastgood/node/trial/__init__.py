"""A trial of one revision on one node. The monitor runs it. Start reading at `steps.py`."""
