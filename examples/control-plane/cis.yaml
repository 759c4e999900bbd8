# The checks of the CIS Kubernetes Benchmark that one apply can meet on a default kubeadm cluster.
# The numbers are the checks'. docs/cis.md lists them all, and says why some are left out.
# DenyServiceExternalIPs refuses new externalIPs on Services. Leave it out if your cluster relies on them.
apiVersion: lastgood.dev/v1alpha1
kind: APIServerConfig
metadata:
  name: cluster
spec:
  args:
    enable-admission-plugins: DenyServiceExternalIPs,EventRateLimit  # 1.2.3, 1.2.9; they join NodeRestriction
    admission-control-config-file: /etc/lastgood/admission.yaml
    profiling: false  # 1.2.15
    audit-policy-file: /etc/lastgood/audit.yaml
    audit-log-path: /var/log/kubernetes/audit.log  # 1.2.16
    audit-log-maxage: 30  # 1.2.17
    audit-log-maxbackup: 10  # 1.2.18
    audit-log-maxsize: 100  # 1.2.19
    tls-cipher-suites:  # 1.2.29
    - TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256
    - TLS_ECDHE_ECDSA_WITH_AES_256_GCM_SHA384
    - TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256
    - TLS_ECDHE_RSA_WITH_AES_256_GCM_SHA384
    service-account-extend-token-expiration: false  # 1.2.30
  files:
    admission.yaml:
      content: |
        apiVersion: apiserver.config.k8s.io/v1
        kind: AdmissionConfiguration
        plugins:
        - name: EventRateLimit
          configuration:
            apiVersion: eventratelimit.admission.k8s.io/v1alpha1
            kind: Configuration
            limits:
            - {type: Namespace, qps: 50, burst: 100}  # so that one namespace cannot crowd out the others' events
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
---
apiVersion: lastgood.dev/v1alpha1
kind: ControllerManagerConfig
metadata:
  name: cluster
spec:
  args:
    terminated-pod-gc-threshold: 1000  # 1.3.1; finished pods beyond this number are deleted, with their logs
    profiling: false  # 1.3.2
---
apiVersion: lastgood.dev/v1alpha1
kind: SchedulerConfig
metadata:
  name: cluster
spec:
  args:
    profiling: false  # 1.4.1
