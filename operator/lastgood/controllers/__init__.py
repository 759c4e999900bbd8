"""The operator and the agent: kopf handlers, and the loops that they wake."""
