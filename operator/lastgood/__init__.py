"""Change kube-apiserver's configuration without an outage, and undo a bad change on the node."""
