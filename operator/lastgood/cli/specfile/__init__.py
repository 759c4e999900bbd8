"""Reading an APIServerConfig from a file, and validating it without a cluster."""
