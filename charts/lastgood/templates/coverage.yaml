{{- /* What coverage needs. Discovery itself is open to every service account. */}}
{{- $operator := dict "root" . "account" "lastgood-operator" }}
{{ include "lastgood.role" (merge (dict "name" "lastgood-coverage") $operator) }}
rules:
- apiGroups: [lastgood.dev]
  resources: [discoverycoverages]
  verbs: [get, create]
- apiGroups: [lastgood.dev]
  resources: [discoverycoverages/status]
  verbs: [patch]
# To name the namespaces that a dead aggregated API or a guard holds.
- apiGroups: [""]
  resources: [namespaces]
  verbs: [list, watch]
# A server too old for aggregated discovery names its own group/versions only in its index of paths.
- nonResourceURLs: [/]
  verbs: [get]

{{ include "lastgood.role" (merge (dict "name" "lastgood-coverage" "namespace" "default") $operator) }}
rules:
- apiGroups: [discovery.k8s.io]
  resources: [endpointslices]
  resourceNames: [kubernetes]
  verbs: [list, watch]
