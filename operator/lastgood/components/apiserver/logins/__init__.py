"""OIDC logins: which issuers a server trusts, which of them are in use, and what a change does to them."""
