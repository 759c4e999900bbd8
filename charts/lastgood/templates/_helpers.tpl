{{/* A cluster has one control plane and so one release. Names are fixed, so that a second release fails at once. */}}

{{- define "lastgood.labels" -}}
app.kubernetes.io/name: lastgood
app.kubernetes.io/instance: {{ .Release.Name | quote }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- with .Values.commonLabels }}{{ toYaml . | nindent 0 }}{{ end }}
{{- end }}

{{/* Takes the component's name. */}}
{{- define "lastgood.selector" -}}
app.kubernetes.io/name: lastgood
app.kubernetes.io/component: {{ . }}
{{- end }}

{{- define "lastgood.image" -}}
{{- /* A values file turns a tag of digits into a float, which would print as 2.0260101e+07. */ -}}
{{- $tag := .Values.image.tag | default .Chart.AppVersion -}}
{{- if and .Values.image.digest (contains "@" (toString $tag)) -}}
{{- fail "image.tag and image.digest both name a digest. Keep one." -}}
{{- end -}}
{{ .Values.image.repository }}:{{ if kindIs "string" $tag }}{{ $tag }}{{ else }}{{ int64 $tag }}{{ end }}
{{- with .Values.image.digest }}@{{ . }}{{ end }}
{{- end }}

{{- define "lastgood.pullSecrets" -}}
imagePullSecrets: [{{ range .Values.image.pullSecrets }}{name: {{ quote . }}}, {{ end }}]
{{- end }}

{{/* Where every pod runs. It needs neither a pod network nor cluster DNS, which both depend on the API. */}}
{{- define "lastgood.onControlPlane" -}}
hostNetwork: true
dnsPolicy: Default
affinity:
  nodeAffinity:
    requiredDuringSchedulingIgnoredDuringExecution:
      nodeSelectorTerms:
      - matchExpressions:
        - {key: node-role.kubernetes.io/control-plane, operator: Exists}
{{- end }}

{{/* Takes the probe's action. /healthz tells whether the program's loops turn, never whether the API answers. */}}
{{- define "lastgood.probes" -}}
startupProbe:
  {{- toYaml . | nindent 2 }}
  periodSeconds: 1
  timeoutSeconds: 5
  failureThreshold: 120
livenessProbe:
  {{- toYaml . | nindent 2 }}
  periodSeconds: 20
  timeoutSeconds: 10
  failureThreshold: 3
{{- end }}

{{/*
Binds a service account to a role, and opens that role: its rules follow the include.
Takes root, name, account and namespace. Without a namespace the role is a ClusterRole.
*/}}
{{- define "lastgood.role" -}}
{{- $kind := ternary "Role" "ClusterRole" (hasKey . "namespace") -}}
{{- $metadata := merge (pick . "name" "namespace") (dict "labels" (include "lastgood.labels" .root | fromYaml)) -}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}Binding
metadata: {{- toYaml $metadata | nindent 2 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: {{ $kind }}, name: {{ .name }}}
subjects:
- {kind: ServiceAccount, name: {{ .account }}, namespace: {{ quote .root.Release.Namespace }}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}
metadata: {{- toYaml $metadata | nindent 2 }}
{{- end }}
