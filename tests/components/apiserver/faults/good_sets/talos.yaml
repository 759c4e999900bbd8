# Talos Linux's defaults, by Sidero Labs:
#   https://github.com/siderolabs/talos/blob/01a3678913de/internal/app/machined/pkg/controllers/k8s/control_plane_static_pod.go
#   https://docs.siderolabs.com/kubernetes-guides/security/pod-security
# Left out:
# - anonymous-auth=false, which fails kubeadm's probes.
# - Talos's own certificates, keys, etcd addresses, Service range, token issuer and audience.
args:
  admission-control-config-file: /etc/lastgood/admission.yaml
  allow-privileged: true
  audit-log-maxage: 30
  audit-log-maxbackup: 10
  audit-log-maxsize: 100
  audit-log-path: /var/log/audit/kube/kube-apiserver.log
  audit-policy-file: /etc/lastgood/audit.yaml
  authorization-config: /etc/lastgood/authorization.yaml
  bind-address: 0.0.0.0
  enable-admission-plugins: NodeRestriction
  enable-bootstrap-token-auth: true
  encryption-provider-config: /etc/lastgood/encryption.yaml
  kubelet-preferred-address-types: InternalIP,ExternalIP,Hostname
  profiling: false
  requestheader-allowed-names: front-proxy-client
  requestheader-extra-headers-prefix: X-Remote-Extra-
  requestheader-group-headers: X-Remote-Group
  requestheader-username-headers: X-Remote-User
  tls-cipher-suites:
  - TLS_AES_128_GCM_SHA256
  - TLS_AES_256_GCM_SHA384
  - TLS_CHACHA20_POLY1305_SHA256
  - TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256
  - TLS_ECDHE_ECDSA_WITH_AES_256_GCM_SHA384
  - TLS_ECDHE_ECDSA_WITH_CHACHA20_POLY1305
  - TLS_ECDHE_ECDSA_WITH_CHACHA20_POLY1305_SHA256
  - TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256
  - TLS_ECDHE_RSA_WITH_AES_256_GCM_SHA384
  - TLS_ECDHE_RSA_WITH_CHACHA20_POLY1305
  - TLS_ECDHE_RSA_WITH_CHACHA20_POLY1305_SHA256
  tls-min-version: VersionTLS12
removeArgs: [authorization-mode]
resources:
  requests: {cpu: 200m, memory: 512Mi}
hostMounts: [{path: /var/log/audit/kube, readOnly: false}]
files:
  admission.yaml:
    content: |
      apiVersion: apiserver.config.k8s.io/v1
      kind: AdmissionConfiguration
      plugins:
      - name: PodSecurity
        configuration:
          apiVersion: pod-security.admission.config.k8s.io/v1alpha1
          kind: PodSecurityConfiguration
          defaults: {enforce: baseline, audit: restricted, warn: restricted}
          exemptions: {namespaces: [kube-system]}
  audit.yaml:
    content: |
      apiVersion: audit.k8s.io/v1
      kind: Policy
      rules: [{level: Metadata}]
  authorization.yaml:
    content: |
      apiVersion: apiserver.config.k8s.io/v1beta1
      kind: AuthorizationConfiguration
      authorizers: [{type: Node, name: node}, {type: RBAC, name: rbac}]
  encryption.yaml:
    hostPath: /root/encryption/2-write-with-key.yaml
