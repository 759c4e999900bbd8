"""The certificates of a node: reporting, renewing, and the names in the serving certificate."""
