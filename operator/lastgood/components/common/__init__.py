"""What several components share: reading their files, certificates and metrics."""
