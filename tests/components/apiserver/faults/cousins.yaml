# More cases of each kind, in the format of faults.yaml: the checks must catch kinds, not cases.

- name: flag-value-of-wrong-type
  args: {max-requests-inflight: many}
  outcome: exits
  says: invalid argument "many" for "--max-requests-inflight"

- name: serving-certificate-missing
  args: {tls-cert-file: /etc/kubernetes/pki/absent.crt}
  outcome: exits
  says: 'absent.crt: no such file or directory'

- name: authentication-expression-broken
  args: {authentication-config: /etc/lastgood/authn.yaml}
  files:
    authn.yaml: |
      apiVersion: apiserver.config.k8s.io/v1beta1
      kind: AuthenticationConfiguration
      jwt:
      - issuer: {url: "https://127.0.0.1:9/realm", audiences: [kubernetes]}
        claimMappings:
          username: {expression: "claims.sub +"}
  outcome: exits
  says: '| ............^'
  note: The error spans three lines, and this is the last.

- name: encryption-file-not-yaml
  args: {encryption-provider-config: /etc/lastgood/encryption.yaml}
  files:
    encryption.yaml: "resources: [secrets\n"
  outcome: exits
  says: did not find expected

- name: json-log-and-missing-policy
  args: {logging-format: json, audit-log-path: '-', audit-policy-file: /etc/lastgood/absent.yaml}
  outcome: exits
  says: 'loading audit policy file: failed to read file path'

- name: etcd-client-certificate-of-another-ca
  args:
    etcd-certfile: /etc/kubernetes/pki/front-proxy-client.crt
    etcd-keyfile: /etc/kubernetes/pki/front-proxy-client.key
  outcome: exits
  late: true
  says: 'tls: '

- name: kms-plugin-absent
  args: {encryption-provider-config: /etc/lastgood/encryption.yaml}
  files:
    encryption.yaml: |
      apiVersion: apiserver.config.k8s.io/v1
      kind: EncryptionConfiguration
      resources:
      - resources: [secrets]
        providers:
        - identity: {}
        - kms: {apiVersion: v2, name: vault, endpoint: "unix:///etc/lastgood/absent.sock", timeout: 1s}
  outcome: never-ready
  says: kms-providers failed

- name: rbac-api-disabled
  args: {runtime-config: rbac.authorization.k8s.io/v1=false}
  outcome: never-ready
  says: ClusterRole

- name: serving-certificate-of-another-ca
  args:
    tls-cert-file: /etc/kubernetes/pki/etcd/server.crt
    tls-private-key-file: /etc/kubernetes/pki/etcd/server.key
  outcome: ready-but-harmful
  says: x509
  harm: ServingCertificateRejected

- name: anonymous-access-misses-a-probe
  args: {authentication-config: /etc/lastgood/authn.yaml}
  files:
    authn.yaml: |
      apiVersion: apiserver.config.k8s.io/v1beta1
      kind: AuthenticationConfiguration
      anonymous:
        enabled: true
        conditions: [{path: /readyz}, {path: /healthz}]
  outcome: ready-but-harmful
  says: /livez
  harm: ProbesFail

- name: client-ca-removed
  args: {client-ca-file: null}
  outcome: ready-but-harmful
  says: the kubelet
  refused: [client-ca]
  harm: AuthenticationLost

- name: audiences-replaced
  args: {api-audiences: vault}
  outcome: ready-but-harmful
  says: Unauthorized
  refused: [new-issuer, drop-issuer]
  harm: AuthenticationLost

- name: signing-key-that-nobody-accepts
  args: {service-account-signing-key-file: /etc/kubernetes/pki/front-proxy-client.key}
  outcome: ready-but-harmful
  says: a fresh service account token
  refused: [new-token-key]
  harm: AuthenticationLost

- name: bootstrap-tokens-off
  args: {enable-bootstrap-token-auth: 'false'}
  outcome: ready-but-harmful
  says: a bootstrap token
  harm: AuthenticationLost

- name: access-reviews-disabled
  args: {runtime-config: authorization.k8s.io/v1=false}
  outcome: ready-but-harmful
  says: reviewing access
  harm: AuthorizationLost
  note: The type has no objects, but kubelets need it to serve logs and exec.

- name: authorization-always-allow
  args: {authorization-mode: 'Node,RBAC,AlwaysAllow'}
  outcome: ready-but-harmful
  says: Unauthorized
  refused: [always-allow]
  harm: ProbesFail
  note: With AlwaysAllow the server also turns anonymous access off.

- name: authorization-policy-allows-everyone
  args: {authorization-mode: 'Node,RBAC,ABAC', authorization-policy-file: /etc/lastgood/abac.jsonl}
  files:
    abac.jsonl: |
      {"apiVersion": "abac.authorization.kubernetes.io/v1beta1", "kind": "Policy", "spec": {"group": "system:serviceaccounts", "namespace": "*", "resource": "*", "apiGroup": "*"}}
  outcome: ready-but-harmful
  says: listing Secrets
  harm: AccessOpened

- name: node-restriction-off
  args: {enable-admission-plugins: null}
  outcome: ready-but-harmful
  says: NodeRestriction
  harm: AccessOpened

- name: admission-denies-everything
  args: {enable-admission-plugins: 'NodeRestriction,AlwaysDeny'}
  outcome: ready-but-harmful
  says: admission control is denying all modifications
  harm: AuthorizationLost

- name: privileged-pods-off
  args: {allow-privileged: 'false'}
  outcome: ready-but-harmful
  says: disallowed by cluster policy
  strands: [privileged-pods]
  harm: PodsRefused

- name: image-policy-webhook-unreachable
  args:
    enable-admission-plugins: NodeRestriction,ImagePolicyWebhook
    admission-control-config-file: /etc/lastgood/admission.yaml
  files:
    admission.yaml: |
      apiVersion: apiserver.config.k8s.io/v1
      kind: AdmissionConfiguration
      plugins:
      - name: ImagePolicyWebhook
        configuration:
          imagePolicy: {kubeConfigFile: /etc/lastgood/hook.kubeconfig, retryBackoff: 10, defaultAllow: false}
    hook.kubeconfig: |
      apiVersion: v1
      kind: Config
      clusters: [{name: hook, cluster: {server: "https://127.0.0.1:9/"}}]
      users: [{name: apiserver, user: {}}]
      contexts: [{name: hook, context: {cluster: hook, user: apiserver}}]
      current-context: hook
  outcome: ready-but-harmful
  says: connection refused
  harm: PodsRefused

- name: one-write-at-a-time
  args: {max-mutating-requests-inflight: '2', enable-priority-and-fairness: 'false'}
  outcome: ready-but-harmful
  says: '429'
  harm: BurstRefused

- name: one-read-at-a-time
  args: {max-requests-inflight: '2', enable-priority-and-fairness: 'false'}
  outcome: ready-but-harmful
  says: '429'
  harm: BurstRefused

- name: kubelet-certificates-of-another-ca
  args: {kubelet-certificate-authority: /etc/kubernetes/pki/front-proxy-ca.crt}
  outcome: ready-but-harmful
  says: x509
  harm: KubeletUnreachable
  needs: kubelet

- name: audit-policy-without-log
  args: {audit-policy-file: /etc/lastgood/audit-policy.yaml}
  files:
    audit-policy.yaml: '{"apiVersion": "audit.k8s.io/v1", "kind": "Policy", "rules": [{"level": "Metadata"}]}'
  outcome: ready-but-harmful
  refused: [audit-without-backend]

- name: anonymous-access-for-probes-only
  args: {authentication-config: /etc/lastgood/authn.yaml}
  files:
    authn.yaml: |
      apiVersion: apiserver.config.k8s.io/v1beta1
      kind: AuthenticationConfiguration
      anonymous:
        enabled: true
        conditions: [{path: /livez}, {path: /readyz}]
  outcome: fine

- name: unused-api-disabled
  args: {runtime-config: batch/v1=false}
  outcome: fine

- name: pod-security-restricted-outside-the-system
  args: {admission-control-config-file: /etc/lastgood/admission.yaml}
  files:
    admission.yaml: |
      apiVersion: apiserver.config.k8s.io/v1
      kind: AdmissionConfiguration
      plugins:
      - name: PodSecurity
        configuration:
          apiVersion: pod-security.admission.config.k8s.io/v1
          kind: PodSecurityConfiguration
          defaults: {enforce: restricted, enforce-version: latest}
          exemptions: {namespaces: [kube-system]}
  outcome: fine

- name: modest-limits-tls-13-and-json-log
  args:
    max-requests-inflight: '100'
    max-mutating-requests-inflight: '50'
    enable-priority-and-fairness: 'false'
    tls-min-version: VersionTLS13
    logging-format: json
  outcome: fine
