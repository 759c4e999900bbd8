"""Decides how the control plane moves from one version of Kubernetes to another. Pure."""
