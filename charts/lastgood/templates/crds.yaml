{{- /* Templates, because Helm never upgrades what is in a chart's crds folder. `make crds` writes the definitions. */}}
{{- if .Values.crds.install }}
{{- range $path, $_ := .Files.Glob "definitions/*.yaml" }}
{{- $kept := dict "annotations" (dict "helm.sh/resource-policy" "keep") "labels" (include "lastgood.labels" $ | fromYaml) }}
---
{{ merge ($.Files.Get $path | fromYaml) (dict "metadata" $kept) | toYaml }}
{{- end }}
{{- end }}
