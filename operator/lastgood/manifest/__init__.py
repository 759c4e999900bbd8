"""Pure: a base and an overlay make a manifest, and rules refuse a risky change."""
