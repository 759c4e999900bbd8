# Audit every request's metadata to /var/log/kubernetes/audit.log on each control-plane node.
apiVersion: lastgood.dev/v1alpha1
kind: APIServerConfig
metadata:
  name: cluster
spec:
  args:
    audit-policy-file: /etc/lastgood/audit.yaml
    audit-log-path: /var/log/kubernetes/audit.log
    audit-log-maxage: 30
    audit-log-maxbackup: 10
    audit-log-maxsize: 100
  files:
    audit.yaml:
      content: |
        apiVersion: audit.k8s.io/v1
        kind: Policy
        omitStages: [RequestReceived]
        rules:
        - level: None
          nonResourceURLs: [/healthz*, /livez*, /readyz*]
        - level: Metadata
  hostMounts:
  - path: /var/log/kubernetes
    readOnly: false
