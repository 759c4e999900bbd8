"""Judges admission by the cluster's own pod templates, images and webhooks. `run.py` is the way in."""
