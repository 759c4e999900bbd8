"""The operator's loops for discovery coverage and its guards."""
