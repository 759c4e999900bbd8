# K3s's CIS hardening guide for 1.29 and later, by the K3s project:
#   https://github.com/k3s-io/docs/blob/035acb07eecd/docs/security/hardening-guide.md
# The guide leaves the event limits to the reader. Its optional request-timeout is here, and its optional
# AlwaysPullImages is in kubespray.yaml. Nothing else is left out.
args:
  admission-control-config-file: /etc/lastgood/admission.yaml
  audit-log-maxage: 30
  audit-log-maxbackup: 10
  audit-log-maxsize: 100
  audit-log-path: /var/lib/rancher/k3s/server/logs/audit.log
  audit-policy-file: /etc/lastgood/audit.yaml
  enable-admission-plugins: NodeRestriction,EventRateLimit
  encryption-provider-config: /etc/lastgood/encryption.yaml
  request-timeout: 300s
  service-account-extend-token-expiration: false
hostMounts: [{path: /var/lib/rancher/k3s/server/logs, readOnly: false}]
files:
  admission.yaml:
    content: |
      apiVersion: apiserver.config.k8s.io/v1
      kind: AdmissionConfiguration
      plugins:
      - name: PodSecurity
        configuration:
          apiVersion: pod-security.admission.config.k8s.io/v1beta1
          kind: PodSecurityConfiguration
          defaults: {enforce: restricted, audit: restricted, warn: restricted}
          exemptions: {namespaces: [kube-system, compliance-operator-system]}
      - name: EventRateLimit
        configuration:
          apiVersion: eventratelimit.admission.k8s.io/v1alpha1
          kind: Configuration
          limits: [{type: Server, qps: 50, burst: 100}]
  audit.yaml:
    content: |
      apiVersion: audit.k8s.io/v1
      kind: Policy
      rules: [{level: Metadata}]
  encryption.yaml:
    hostPath: /root/encryption/2-write-with-key.yaml
