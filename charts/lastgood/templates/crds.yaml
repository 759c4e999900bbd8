{{- /* Templates, because Helm never upgrades what is in a chart's crds folder. `make crds` writes the definitions. */}}
{{- if .Values.crds.install }}
{{- /* Coverage alone also runs on servers that are too old for the other definitions' validation rules. */}}
{{- $all := or .Values.rollout.enabled (semverCompare ">=1.30.0-0" .Capabilities.KubeVersion.Version) }}
{{- range $path, $_ := .Files.Glob "definitions/*.yaml" }}
{{- if or $all (contains "discoverycoverages" $path) }}
{{- $kept := dict "annotations" (dict "helm.sh/resource-policy" "keep") "labels" (include "lastgood.labels" $ | fromYaml) }}
---
{{ merge ($.Files.Get $path | fromYaml) (dict "metadata" $kept) | toYaml }}
{{- end }}
{{- end }}
{{- end }}
