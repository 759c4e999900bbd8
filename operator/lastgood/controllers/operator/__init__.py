"""The operator, which rolls revisions out across the nodes and publishes discovery coverage."""
