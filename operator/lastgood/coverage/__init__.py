"""Pure functions that compare the servers' discovery, find gaps and decide what to guard.

A gap is a type that some API servers serve and others do not.
"""
