apiVersion: v2
name: lastgood
description: Change a Kubernetes control plane's configuration without an outage, and undo a bad change on the node
type: application
version: 0.1.0
appVersion: 0.1.0
keywords: [kubeadm, kube-apiserver, control-plane, operator]
