"""Rules that refuse a change to kube-apiserver before anything restarts. Pure."""
