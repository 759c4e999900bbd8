"""Real Kubernetes programs as plain processes on loopback. `Cluster` is the way in."""
