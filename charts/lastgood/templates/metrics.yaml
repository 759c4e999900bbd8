{{- $metrics := .Values.metrics }}
{{- $labels := include "lastgood.labels" . | fromYaml }}
{{- $selector := include "lastgood.selector" "operator" | fromYaml }}
{{- if $metrics.serviceMonitor.enabled }}
{{- if or (has $metrics.bindAddress (list "" "::1")) (hasPrefix "127." $metrics.bindAddress) }}
{{- fail "metrics.serviceMonitor needs an address that Prometheus can reach. Set metrics.bindAddress to 0.0.0.0, or to :: for IPv6." }}
{{- end }}
apiVersion: v1
kind: Service
metadata:
  name: lastgood-metrics
  namespace: {{ quote .Release.Namespace }}
  labels: {{- merge (dict) $selector $labels | toYaml | nindent 4 }}
spec:
  clusterIP: None
  selector: {{- toYaml $selector | nindent 4 }}
  ports:
  - {name: metrics, port: {{ int .Values.ports.metrics }}}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: lastgood
  namespace: {{ quote .Release.Namespace }}
  labels: {{- merge (dict) $labels $metrics.serviceMonitor.labels | toYaml | nindent 4 }}
spec:
  selector:
    matchLabels: {{- toYaml $selector | nindent 6 }}
  endpoints:
  # The label `node` names the node that a series is about, not the one that the operator runs on.
  - {port: metrics, honorLabels: true}
{{- end }}
{{- if $metrics.alerts.enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: lastgood
  namespace: {{ quote .Release.Namespace }}
  labels: {{- merge (dict) $labels $metrics.alerts.labels | toYaml | nindent 4 }}
spec: {{- .Files.Get "alerts.yaml" | fromYaml | toYaml | nindent 2 }}
{{- end }}
{{- if ($metrics.dashboard | default dict).enabled }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: lastgood-dashboard
  namespace: {{ quote .Release.Namespace }}
  labels: {{- merge (dict) $labels $metrics.dashboard.labels | toYaml | nindent 4 }}
data:
  lastgood.json: {{ .Files.Get "dashboard.json" | quote }}
{{- end }}
