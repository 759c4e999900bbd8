{{- /* What the Lease and rollouts need. The rights for coverage and the guards are granted beside those. */}}
{{- $operator := dict "root" . "account" "lastgood-operator" }}
{{ include "lastgood.role" (merge (dict "name" "lastgood-operator-lease" "namespace" .Release.Namespace) $operator) }}
rules:
- apiGroups: [coordination.k8s.io]
  resources: [leases]
  resourceNames: [lastgood-operator]
  verbs: [get, create, patch]

{{- if .Values.rollout.enabled }}
{{ include "lastgood.role" (merge (dict "name" "lastgood-operator") $operator) }}
rules:
- apiGroups: [lastgood.dev]
  resources: [apiserverconfigs, controllermanagerconfigs, schedulerconfigs, controlplaneversions]
  verbs: [get, list, watch]
# It writes the spec only for certificates.autoRenew.
- apiGroups: [lastgood.dev]
  resources: [controlplanemaintenances]
  verbs: [get, list, watch, create, patch]
- apiGroups: [lastgood.dev]
  resources: [apiserverrevisions, controllermanagerrevisions, schedulerrevisions]
  verbs: [list, watch, create, delete]
- apiGroups: [lastgood.dev]
  resources:
  - apiserverconfigs/status
  - apiserverrevisions/status
  - controllermanagerconfigs/status
  - controllermanagerrevisions/status
  - controlplanemaintenances/status
  - controlplaneversions/status
  - schedulerconfigs/status
  - schedulerrevisions/status
  verbs: [patch]
- apiGroups: [lastgood.dev]
  resources: [apiservernodes, controllermanagernodes, schedulernodes]
  verbs: [list, watch, create, patch, delete]
- apiGroups: [""]
  resources: [nodes]
  verbs: [list, watch]
# A declared check may not write to an aggregated API.
- apiGroups: [apiregistration.k8s.io]
  resources: [apiservices]
  verbs: [get]

{{ include "lastgood.role" (merge (dict "name" "lastgood-operator-files" "namespace" .Release.Namespace) $operator) }}
rules:
- apiGroups: [""]
  resources: [configmaps]
  verbs: [get, list, watch]
- apiGroups: [""]
  resources: [secrets]
  verbs: [get, list, watch, create, patch, delete]
# For its Pod Security label. A Role reaches no namespace but its own.
- apiGroups: [""]
  resources: [namespaces]
  verbs: [get, patch]

{{ include "lastgood.role" (merge (dict "name" "lastgood-operator-kubeadm" "namespace" "kube-system") $operator) }}
rules:
# Its version tells whether kubeadm's part of an upgrade is still to do. Only an eject writes it.
- apiGroups: [""]
  resources: [configmaps]
  resourceNames: [kubeadm-config]
  verbs: [get, patch]

{{ include "lastgood.role" (merge (dict "name" "lastgood-operator-events" "namespace" "default") $operator) }}
rules:
# Events about cluster-scoped objects live in this namespace.
- apiGroups: [""]
  resources: [events]
  verbs: [create]
{{- end }}
