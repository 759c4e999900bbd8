"""The agent's side of the API. One agent runs on each control-plane node."""
