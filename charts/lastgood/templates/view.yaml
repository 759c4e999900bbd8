# Enough for `lastgood status`, `history`, `coverage`, `certs` and `diff -f`. The chart binds it to nobody.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: lastgood-view
  labels: {{- include "lastgood.labels" . | nindent 4 }}
rules:
- apiGroups: [lastgood.dev]
  resources: ["*"]
  verbs: [get, list, watch]
# Their labels choose the nodeOverrides, and their kubelets' versions limit an upgrade.
- apiGroups: [""]
  resources: [nodes]
  verbs: [list]
# A declared check may not write to an aggregated API.
- apiGroups: [apiregistration.k8s.io]
  resources: [apiservices]
  verbs: [get]
