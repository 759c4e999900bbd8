"""Renewals of certificates, and restarts with nothing changed. Pure."""
