"""What is particular to kube-controller-manager."""
