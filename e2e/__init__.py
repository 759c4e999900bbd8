"""Tests and the demo on real kind clusters. Run them through `e2e/run`."""
