"""Pure functions that compute the specs which `undo` and `rotate-encryption-key` write."""
