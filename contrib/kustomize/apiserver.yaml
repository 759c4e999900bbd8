apiVersion: lastgood.dev/v1alpha1
kind: APIServerConfig
metadata:
  name: cluster
spec:
  args:
    audit-policy-file: /etc/lastgood/audit-policy.yaml
    audit-log-path: /var/log/kubernetes/audit.log
    audit-log-maxage: 30
    # Once the kubeconfig names your collector:
    # audit-webhook-config-file: /etc/lastgood/audit-webhook.kubeconfig
  files:
    audit-policy.yaml:
      configMapKeyRef: {name: audit, key: audit-policy.yaml}
    audit-webhook.kubeconfig:
      secretKeyRef: {name: audit-webhook, key: audit-webhook.kubeconfig}
  hostMounts:
  - {path: /var/log/kubernetes, readOnly: false}
