"""What kube-controller-manager and kube-scheduler share: only the holder of a Lease does any work."""
