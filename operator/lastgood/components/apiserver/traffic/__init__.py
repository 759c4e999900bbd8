"""What is particular to kube-apiserver in judging a change by its real clients."""
