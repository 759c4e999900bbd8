{{- if .Values.rollout.enabled }}
{{- $agent := dict "root" . "account" "lastgood-agent" }}
{{ include "lastgood.role" (merge (dict "name" "lastgood-agent") $agent) }}
rules:
- apiGroups: [lastgood.dev]
  resources: [apiservernodes, controllermanagernodes, schedulernodes]
  verbs: [list, watch]
# Only its own node's: see agent-policy.yaml.
- apiGroups: [lastgood.dev]
  resources: [apiservernodes/status, controllermanagernodes/status, schedulernodes/status]
  verbs: [patch]
- apiGroups: [lastgood.dev]
  resources: [apiserverrevisions, controllermanagerrevisions, schedulerrevisions]
  verbs: [get, list]
- apiGroups: [""]
  resources: [nodes]
  verbs: [get]
# A new server must list every CRD in its discovery.
- apiGroups: [apiextensions.k8s.io]
  resources: [customresourcedefinitions]
  verbs: [list]
# This namespace's UID identifies the cluster.
- apiGroups: [""]
  resources: [namespaces]
  resourceNames: [kube-system]
  verbs: [get]

{{ include "lastgood.role" (merge (dict "name" "lastgood-agent-files" "namespace" .Release.Namespace) $agent) }}
rules:
- apiGroups: [""]
  resources: [secrets]
  verbs: [get]
# The monitor, a static pod, has no token of its own to judge a server with.
- apiGroups: [""]
  resources: [serviceaccounts/token]
  resourceNames: [lastgood-agent]
  verbs: [create]

{{ include "lastgood.role" (merge (dict "name" "lastgood-agent-mirror-pods" "namespace" "kube-system") $agent) }}
rules:
# A trial has cleaned up only when the mirrors of its static pods are gone.
- apiGroups: [""]
  resources: [pods]
  verbs: [list]
# kubeadm makes manifests and certificates from the first. Both tell by which name clients reach the API.
- apiGroups: [""]
  resources: [configmaps]
  resourceNames: [kubeadm-config, kube-proxy]
  verbs: [get]

{{ include "lastgood.role" (merge (dict "name" "lastgood-agent-cluster-info" "namespace" "kube-public") $agent) }}
rules:
# It tells by which name the workers' kubelets reach the API.
- apiGroups: [""]
  resources: [configmaps]
  resourceNames: [cluster-info]
  verbs: [get]

{{ include "lastgood.role" (merge (dict "name" "lastgood-agent-stand-in" "namespace" "default") $agent) }}
rules:
- apiGroups: [""]
  resources: [services]
  resourceNames: [kubernetes]
  verbs: [get]
# Keeps the node in the kubernetes Service while a stand-in answers. Only its own: see agent-policy.yaml.
- apiGroups: [discovery.k8s.io]
  resources: [endpointslices]
  verbs: [get, create, delete]
# This role owns that EndpointSlice, so that it goes with the release.
- apiGroups: [rbac.authorization.k8s.io]
  resources: [roles]
  resourceNames: [lastgood-agent-stand-in]
  verbs: [get]
{{- end }}
