"""Renders a static pod manifest from a base and an overlay, and compares manifests. Pure."""
