# Builds the APIServerConfig from ordinary files: kubectl apply -k contrib/kustomize
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: lastgood-system
resources: [apiserver.yaml]
configurations: [references.yaml]
# An edit gives its object a new name, and the config with it. That is one change, and so one revision.
configMapGenerator:
- name: audit
  files: [audit-policy.yaml]
secretGenerator:
- name: audit-webhook
  files: [audit-webhook.kubeconfig]
