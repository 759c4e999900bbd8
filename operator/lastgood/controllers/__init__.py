"""The operator and the agent. Each has a `handlers.py`, whose kopf handlers wake its controllers."""
