{{- /* All agents share one service account, so RBAC cannot tell them apart. The node named in a pod's token can. */}}
{{- if .Values.rollout.enabled }}
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: lastgood-agent
  labels: {{- include "lastgood.labels" . | nindent 4 }}
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
    - apiGroups: [lastgood.dev]
      apiVersions: ["*"]
      resources: [apiservernodes/status, controllermanagernodes/status, schedulernodes/status]
      operations: [UPDATE]
    - {apiGroups: [discovery.k8s.io], apiVersions: ["*"], resources: [endpointslices], operations: [CREATE, UPDATE, DELETE]}
    - {apiGroups: [""], apiVersions: ["*"], resources: [serviceaccounts/token], resourceNames: [lastgood-agent], operations: [CREATE]}
  matchConditions:
  - name: agent
    expression: request.userInfo.username == "system:serviceaccount:{{ .Release.Namespace }}:lastgood-agent"
  variables:
  - name: node
    expression: request.userInfo.?extra[?"authentication.kubernetes.io/node-name"].orValue([""])[0]
  validations:
  - expression: request.resource.group != "lastgood.dev" || request.name == variables.node
    message: an agent may write only the status of its own node
    reason: Forbidden
  - expression: request.resource.resource != "endpointslices" || request.name == "lastgood-" + variables.node
    message: an agent may write only the EndpointSlice named after its own node
    reason: Forbidden
  # A token bound to another node, or to a pod there, would carry that node's name.
  - expression: request.resource.resource != "serviceaccounts" || dyn(object).spec.?boundObjectRef.?kind.orValue("") == ""
    message: an agent may ask only for a token that is bound to no object
    reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: lastgood-agent
  labels: {{- include "lastgood.labels" . | nindent 4 }}
spec:
  policyName: lastgood-agent
  validationActions: [Deny]
{{- end }}
