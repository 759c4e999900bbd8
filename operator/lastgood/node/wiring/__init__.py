"""Builds the agent's and the monitor's objects. Each gets only what it uses, through its constructor."""
