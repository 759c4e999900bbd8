"""Everything that is particular to kube-apiserver."""
