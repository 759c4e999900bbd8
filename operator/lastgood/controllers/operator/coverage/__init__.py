"""The operator's controllers for discovery coverage and its guards."""
