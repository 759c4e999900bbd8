"""lastgood's folder on the node, which the agent and the monitor share."""
