"""A trial of one revision on one node. The monitor runs it, and `runner.py` lists its steps."""
