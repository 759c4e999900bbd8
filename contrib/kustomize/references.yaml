# Where kustomize writes the generated names. Add a path for each of spec.files.
nameReference:
- kind: ConfigMap
  version: v1
  fieldSpecs:
  - {kind: APIServerConfig, path: spec/files/audit-policy.yaml/configMapKeyRef/name}
- kind: Secret
  version: v1
  fieldSpecs:
  - {kind: APIServerConfig, path: spec/files/audit-webhook.kubeconfig/secretKeyRef/name}
