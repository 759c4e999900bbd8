"""What is particular to kube-scheduler."""
