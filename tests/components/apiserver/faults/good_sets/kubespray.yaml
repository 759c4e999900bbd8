# Kubespray's hardening guide, by the Kubespray authors. In https://github.com/kubernetes-sigs/kubespray:
#   docs/operations/hardening.md, and the templates in roles/kubernetes/control-plane/templates
# The audit policy has the levels of Kubespray's, in fewer rules. AlwaysPullImages needs a registry.
# Left out:
# - kubelet-certificate-authority: kubeadm's kubelets sign their own serving certificates.
# - remove_anonymous_access, which is no flag of the server.
args:
  admission-control-config-file: /etc/lastgood/admission.yaml
  audit-log-maxage: 30
  audit-log-maxbackup: 10
  audit-log-maxsize: 100
  audit-log-path: /var/log/kube-apiserver-log.json
  audit-policy-file: /etc/lastgood/audit.yaml
  authorization-mode: Node,RBAC
  enable-admission-plugins:
  - EventRateLimit
  - AlwaysPullImages
  - ServiceAccount
  - NamespaceLifecycle
  - NodeRestriction
  - LimitRanger
  - ResourceQuota
  - MutatingAdmissionWebhook
  - ValidatingAdmissionWebhook
  - PodNodeSelector
  - PodSecurity
  encryption-provider-config: /etc/lastgood/encryption.yaml
  profiling: false
  request-timeout: 120s
  service-account-lookup: true
  tls-cipher-suites:
  - TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256
  - TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256
  - TLS_ECDHE_ECDSA_WITH_CHACHA20_POLY1305
  tls-min-version: VersionTLS12
hostMounts: [{path: /var/log, readOnly: false}]
files:
  admission.yaml:
    content: |
      apiVersion: apiserver.config.k8s.io/v1
      kind: AdmissionConfiguration
      plugins:
      - {name: EventRateLimit, path: /etc/lastgood/event-rate-limit.yaml}
      - {name: PodSecurity, path: /etc/lastgood/pod-security.yaml}
  event-rate-limit.yaml:
    content: |
      apiVersion: eventratelimit.admission.k8s.io/v1alpha1
      kind: Configuration
      limits:
      - {type: Namespace, qps: 50, burst: 100, cacheSize: 2000}
      - {type: User, qps: 50, burst: 100}
  pod-security.yaml:
    content: |
      apiVersion: pod-security.admission.config.k8s.io/v1beta1
      kind: PodSecurityConfiguration
      defaults: {enforce: restricted}
      exemptions: {namespaces: [kube-system]}
  audit.yaml:
    content: |
      apiVersion: audit.k8s.io/v1
      kind: Policy
      omitStages: [RequestReceived]
      rules:
      - {level: None, nonResourceURLs: [/healthz*, /version, /swagger*]}
      - {level: None, resources: [{resources: [events]}]}
      - level: Metadata
        resources: [{resources: [secrets, configmaps]}, {group: authentication.k8s.io, resources: [tokenreviews]}]
      - {level: Request, verbs: [get, list, watch]}
      - {level: RequestResponse}
  encryption.yaml:
    hostPath: /root/encryption/2-write-with-key.yaml
