"""Finds services that are down while the running server lives on what it has cached from them.

A restart empties those caches. `logins/` does the same for OIDC issuers.
"""
