"""Runs client checks against one server, and compares the results from before and after a change."""
