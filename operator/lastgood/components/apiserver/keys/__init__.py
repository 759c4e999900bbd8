"""The keys that kube-apiserver encrypts and signs with. Pure."""
