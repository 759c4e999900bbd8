"""How the command line reads and changes a cluster."""
