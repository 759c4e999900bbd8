"""Runs the node's own kubeadm, in a short-lived static pod."""
