"""Checks a version of Kubernetes on a node, before any component restarts."""
