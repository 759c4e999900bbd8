"""The node's part of an eject: the copies, the patches, and the proof that kubeadm renders the same."""
