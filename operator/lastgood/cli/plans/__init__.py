"""The specs that `undo` and `rotate-encryption-key` write. Pure."""
