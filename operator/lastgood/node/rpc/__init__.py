"""What the command line asks of a node. `node/inquiry.py` runs it in the agent's pod."""
