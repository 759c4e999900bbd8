# The defaults for a shoot cluster, by the Gardener project. In https://github.com/gardener/gardener:
#   pkg/component/apiserver/deployment.go and audit.go, pkg/component/kubernetes/apiserver/deployment.go,
#   pkg/apis/core/v1beta1/defaults_shoot.go, pkg/utils/kubernetes/admissionplugins.go and tls_cipher_suites.go
# Left out:
# - Turning anonymous requests off, which fails kubeadm's probes. Gardener's probes send the static token.
# - kubelet-certificate-authority: kubeadm's kubelets sign their own serving certificates.
# - Gardener's own certificates, keys, host names, Service range, token issuer and audiences, its second etcd
#   for events, and the egress through its VPN.
args:
  allow-privileged: true
  audit-policy-file: /etc/lastgood/audit.yaml  # with no log and no webhook
  default-not-ready-toleration-seconds: 300
  default-unreachable-toleration-seconds: 300
  enable-admission-plugins:
  - Priority
  - NamespaceLifecycle
  - LimitRanger
  - PodSecurity
  - ServiceAccount
  - NodeRestriction
  - DefaultStorageClass
  - DefaultTolerationSeconds
  - ResourceQuota
  - StorageObjectInUseProtection
  - MutatingAdmissionWebhook
  - ValidatingAdmissionWebhook
  enable-aggregator-routing: true
  enable-bootstrap-token-auth: true
  encryption-provider-config: /etc/lastgood/encryption.yaml
  event-ttl: 1h0m0s
  http2-max-streams-per-connection: 1000
  kubelet-preferred-address-types: InternalIP,Hostname,ExternalIP
  livez-grace-period: 1m
  max-mutating-requests-inflight: 200
  max-requests-inflight: 400
  profiling: false
  requestheader-extra-headers-prefix: X-Remote-Extra-
  requestheader-group-headers: X-Remote-Group
  requestheader-username-headers: X-Remote-User
  shutdown-delay-duration: 15s
  tls-cipher-suites:
  - TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256
  - TLS_ECDHE_RSA_WITH_AES_256_GCM_SHA384
  - TLS_AES_128_GCM_SHA256
  - TLS_AES_256_GCM_SHA384
  - TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256
  - TLS_ECDHE_ECDSA_WITH_AES_256_GCM_SHA384
  - TLS_CHACHA20_POLY1305_SHA256
  - TLS_ECDHE_ECDSA_WITH_CHACHA20_POLY1305
  - TLS_ECDHE_RSA_WITH_CHACHA20_POLY1305
  token-auth-file: /etc/lastgood/tokens.csv
  v: 2
files:
  audit.yaml:
    content: |
      apiVersion: audit.k8s.io/v1
      kind: Policy
      rules: [{level: None}]
  encryption.yaml:
    hostPath: /root/encryption/2-write-with-key.yaml
  tokens.csv:
    content: |
      only-for-this-test,health-check,health-check
