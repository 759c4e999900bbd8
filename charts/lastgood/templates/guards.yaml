{{- /*
The guards' policies. They do nothing until the operator binds them, and each binding is owned by its policy.
See docs/guards.md.
*/}}
{{- if .Values.guards.enabled }}
{{- $operator := dict "root" . "account" "lastgood-operator" }}
{{ include "lastgood.role" (merge (dict "name" "lastgood-guards") $operator) }}
rules:
- apiGroups: [admissionregistration.k8s.io]
  resources: [validatingadmissionpolicies]
  resourceNames: [lastgood-namespace-guard, lastgood-garbage-collector-guard]
  verbs: [get]
- apiGroups: [admissionregistration.k8s.io]
  resources: [validatingadmissionpolicybindings]
  resourceNames: [lastgood-namespace-guard, lastgood-garbage-collector-guard]
  verbs: [get, create, patch, delete]
- apiGroups: [""]
  resources: [namespaces/status]
  verbs: [patch]
# To see whether a namespace still holds objects of a type in a gap. No server gets ready without Secrets,
# ConfigMaps, pods, services or service accounts, so those are left out.
- apiGroups: [""]
  resources: [endpoints, events, limitranges, persistentvolumeclaims, podtemplates, replicationcontrollers, resourcequotas]
  verbs: [list]
- apiGroups:
  - apps
  - autoscaling
  - batch
  - certificates.k8s.io
  - coordination.k8s.io
  - discovery.k8s.io
  - events.k8s.io
  - networking.k8s.io
  - policy
  - rbac.authorization.k8s.io
  - resource.k8s.io
  - scheduling.k8s.io
  - storage.k8s.io
  resources: ["*"]
  verbs: [list]

{{ include "lastgood.role" (merge (dict "name" "lastgood-guards" "namespace" "kube-system") $operator) }}
rules:
- apiGroups: [coordination.k8s.io]
  resources: [leases]
  resourceNames: [kube-controller-manager]
  verbs: [get{{ if .Values.guards.restartControllerManager }}, patch{{ end }}]

{{- if semverCompare ">=1.30.0-0" .Capabilities.KubeVersion.Version }}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: lastgood-namespace-guard
  labels: {{- include "lastgood.labels" . | nindent 4 }}
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
    - {apiGroups: [""], apiVersions: [v1], operations: [UPDATE], resources: [namespaces/finalize]}
  matchConditions:
  - name: finishes-the-deletion
    expression: >-
      has(oldObject.metadata.deletionTimestamp)
      && 'kubernetes' in oldObject.?spec.?finalizers.orValue([])
      && !('kubernetes' in object.?spec.?finalizers.orValue([]))
  validations:
  - expression: >-
      oldObject.?status.?conditions.orValue([]).exists(c, c.type == 'HeldByLastgood' && c.status == 'False')
    message: >-
      the API servers may differ in the types that they serve, and lastgood has not found this namespace
      empty of them; see its condition HeldByLastgood
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: lastgood-garbage-collector-guard
  labels: {{- include "lastgood.labels" . | nindent 4 }}
spec:
  # Any object can have an owner. A policy that a server fails to set up would refuse every user's writes.
  failurePolicy: Ignore
  paramKind: {apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicyBinding}
  matchConstraints:
    resourceRules:
    - {apiGroups: ["*"], apiVersions: ["*"], operations: [DELETE, UPDATE], resources: ["*"]}
  matchConditions:
  # Without an account of its own, the collector is told from other controllers by the way that it deletes.
  - name: by-the-garbage-collector
    expression: >-
      request.userInfo.username == 'system:serviceaccount:kube-system:generic-garbage-collector'
      || request.userInfo.username == 'system:kube-controller-manager' && (
        request.operation == 'UPDATE'
        || has(request.options.preconditions) && has(request.options.propagationPolicy))
  variables:
  - name: guarded
    expression: params.metadata.annotations['lastgood.dev/types'].split(' ')
  - name: kept
    expression: "object == null ? [] : object.metadata.?ownerReferences.orValue([]).map(owner, owner.uid)"
  validations:
  - expression: >-
      !oldObject.metadata.?ownerReferences.orValue([]).exists(owner,
        !(owner.uid in variables.kept)
        && [owner.apiVersion + '/' + owner.kind, owner.apiVersion + '/*', '*'].exists(name, name in variables.guarded))
    message: >-
      not every API server serves, or served, the type of this object's owner, so the owner may well exist;
      see the guards in `lastgood coverage`
{{- end }}
{{- end }}
