# Configurations that were tried on a real kube-apiserver 1.34 with kubeadm's flags, and what came of them.
# Each starts from a cluster that the base configuration has run on.
#
# source:   the report that suggested the case, which is not an exact reproduction of it
# args:     laid over the base; null removes a flag
# files:    appear under /etc/lastgood. Encryption keys are throwaway values.
# before:   runs first, and one Secret is written meanwhile
# outcome:  without lastgood: exits, never-ready, ready-but-harmful or fine
# says:     part of what lastgood reports from trying it: the server's error, or the regression
# refused:  the rules that refuse it before it is tried
# strands:  the risks that a whole cluster's objects show before it is tried
# harm:     the check that fails when it is tried
# late:     it exits only once it has reached etcd, so pre-flight passes it
# needs:    `kubelet` if it can be tried only on a whole node

- name: unknown-flag
  source: https://bugzilla.redhat.com/show_bug.cgi?id=1985997
  args:
    foo: bar
  outcome: exits
  says: 'unknown flag: --foo'
  note: Exit code 1.

- name: audit-policy-not-mounted
  source: https://github.com/kubernetes/website/issues/9760
  args:
    audit-policy-file: /etc/lastgood/audit-policy.yaml
    audit-log-path: '-'
  outcome: exits
  says: 'loading audit policy file: failed to read file path'
  note: The file is left out on purpose; this stands in for a missing mount.

- name: audit-policy-old-api-version
  source: https://github.com/rancher/rke2/issues/3813
  args:
    audit-policy-file: /etc/lastgood/audit-policy.yaml
    audit-log-path: '-'
  files:
    audit-policy.yaml: |
      apiVersion: audit.k8s.io/v1beta1
      kind: Policy
      omitStages: [RequestReceived]
      rules:
      - level: Metadata
  outcome: exits
  says: is registered for version
  note: Valid YAML with a retired apiVersion.

- name: encryption-key-wrong-length
  args:
    encryption-provider-config: /etc/lastgood/encryption.yaml
  files:
    encryption.yaml: |
      apiVersion: apiserver.config.k8s.io/v1
      kind: EncryptionConfiguration
      resources:
      - resources: [secrets]
        providers:
        - secretbox:
            keys:
            - {name: key1, secret: "dG9vLXNob3J0"}
        - identity: {}
  outcome: exits
  says: secret is not of the expected length
  note: The error line redacts the key.

- name: oidc-flags-plus-authentication-config
  source: https://github.com/kubernetes/kubernetes/pull/119142
  args:
    authentication-config: /etc/lastgood/authn.yaml
    oidc-issuer-url: https://127.0.0.1:9/realm
    oidc-client-id: kubernetes
  files:
    authn.yaml: |
      apiVersion: apiserver.config.k8s.io/v1
      kind: AuthenticationConfiguration
      jwt:
      - issuer:
          url: https://127.0.0.1:9/realm
          audiences: [kubernetes]
        claimMappings:
          username: {claim: sub, prefix: "oidc:"}
  outcome: exits
  says: mutually exclusive
  note: The oidc flags must go in the same revision that adds the file.

- name: authorization-config-plus-mode
  source: https://github.com/kubernetes/kubernetes/issues/123651
  args:
    authorization-config: /etc/lastgood/authz.yaml
  files:
    authz.yaml: |
      apiVersion: apiserver.config.k8s.io/v1
      kind: AuthorizationConfiguration
      authorizers:
      - {type: Node, name: node}
      - {type: RBAC, name: rbac}
  outcome: exits
  says: --authorization-config can not be specified when --authorization-mode
  note: The clash is with a kubeadm default, so removing a flag must be expressible.

- name: admission-plugin-removed
  source: https://github.com/kubermatic/kubermatic/pull/11836
  args:
    enable-admission-plugins: NodeRestriction,PodSecurityPolicy
  outcome: exits
  says: is unknown
  note: PodSecurityPolicy no longer exists.

- name: feature-gate-removed
  source: https://github.com/siderolabs/talos/issues/13480
  args:
    feature-gates: RemoveSelfLink=false
  outcome: exits
  says: unrecognized feature gate
  note: Running the binary with --help does not catch an unknown gate.

- name: tls-ciphers-without-http2-suite
  source: https://github.com/openshift/kubernetes/pull/1022
  args:
    tls-cipher-suites: TLS_ECDHE_RSA_WITH_AES_256_GCM_SHA384
  outcome: exits
  says: missing an HTTP/2-required
  late: true
  note: Fails only after connecting to etcd, so a trial start without etcd misses it.

- name: etcd-wrong-ca
  source: https://github.com/kubernetes/kubernetes/issues/71287
  args:
    etcd-cafile: /etc/kubernetes/pki/ca.crt
  outcome: exits
  says: 'x509: certificate signed by unknown authority'
  late: true
  note: Exit code 255. An unreachable etcd gives the same last line; the x509 cause is in earlier warnings.

- name: encryption-key-dropped
  source: https://github.com/kubernetes/kubernetes/issues/53301
  args:
    encryption-provider-config: /etc/lastgood/encryption.yaml
  files:
    encryption.yaml: |
      apiVersion: apiserver.config.k8s.io/v1
      kind: EncryptionConfiguration
      resources:
      - resources: [secrets]
        providers:
        - secretbox:
            keys:
            - {name: key2, secret: "dGVzdC1vbmx5LWtleS10d28tMDAwMDAwMDAwMDAwMDA="}
        - identity: {}
  before:
    args:
      encryption-provider-config: /etc/lastgood/encryption.yaml
    files:
      encryption.yaml: |
        apiVersion: apiserver.config.k8s.io/v1
        kind: EncryptionConfiguration
        resources:
        - resources: [secrets]
          providers:
          - secretbox:
              keys:
              - {name: key1, secret: "dGVzdC1vbmx5LWtleS1vbmUtMDAwMDAwMDAwMDAwMDA="}
          - identity: {}
  outcome: never-ready
  says: no matching key was found
  refused: [new-encryption-key, drop-encryption-key]
  note: Needs a Secret written under `before`. /livez stays 200 and listing Secrets gives 500.

- name: encryption-without-identity
  source: https://github.com/kubernetes/kubernetes/issues/76010
  args:
    encryption-provider-config: /etc/lastgood/encryption.yaml
  files:
    encryption.yaml: |
      apiVersion: apiserver.config.k8s.io/v1
      kind: EncryptionConfiguration
      resources:
      - resources: [secrets]
        providers:
        - secretbox:
            keys:
            - {name: key1, secret: "dGVzdC1vbmx5LWtleS1vbmUtMDAwMDAwMDAwMDAwMDA="}
  outcome: never-ready
  says: no matching prefix found
  refused: [new-encryption-key, drop-encryption-key]
  note: Needs an existing plain Secret. It still accepts and encrypts new Secrets, which the previous revision cannot read.

- name: feature-gate-without-its-api
  source: https://github.com/kubernetes/kubernetes/issues/141474
  args:
    feature-gates: MutatingAdmissionPolicy=true
  outcome: never-ready
  says: MutatingAdmissionPolicy
  note: /livez stays 200; writes hang, then get 403. /readyz/informer-sync names the stuck informers.

- name: anonymous-auth-off
  source: https://github.com/kubernetes/kubeadm/issues/798
  args:
    anonymous-auth: 'false'
  outcome: ready-but-harmful
  says: Unauthorized
  harm: ProbesFail
  note: 'Kubelet-style probes and cluster-info get 401.'

- name: authorization-without-node
  source: https://github.com/kubernetes/kubernetes/issues/52711
  args:
    authorization-mode: RBAC
  outcome: ready-but-harmful
  says: cannot get resource
  harm: AuthorizationLost
  note: 'Kubelets get 403.'

- name: authorization-webhook-unreachable
  source: https://github.com/deckhouse/deckhouse/pull/17644
  args:
    authorization-mode: null
    authorization-config: /etc/lastgood/authz.yaml
  files:
    authz.yaml: |
      apiVersion: apiserver.config.k8s.io/v1
      kind: AuthorizationConfiguration
      authorizers:
      - type: Webhook
        name: hook
        webhook:
          timeout: 1s
          subjectAccessReviewVersion: v1
          matchConditionSubjectAccessReviewVersion: v1
          failurePolicy: Deny
          connectionInfo: {type: KubeConfigFile, kubeConfigFile: "/etc/lastgood/hook.kubeconfig"}
      - {type: Node, name: node}
      - {type: RBAC, name: rbac}
    hook.kubeconfig: |
      apiVersion: v1
      kind: Config
      clusters:
      - name: hook
        cluster: {server: "https://127.0.0.1:9/"}
      users:
      - name: apiserver
        user: {}
      contexts:
      - name: hook
        context: {cluster: hook, user: apiserver}
      current-context: hook
  outcome: ready-but-harmful
  says: connection refused
  harm: ProbesFail
  note: 'Only system:masters works and sees /readyz 200; admin.conf, kubelets, tokens and anonymous probes get 500.'

- name: pod-security-restricted-no-exemption
  args:
    admission-control-config-file: /etc/lastgood/admission.yaml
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
  outcome: ready-but-harmful
  says: violates PodSecurity
  harm: PodsRefused
  note: 'Ordinary pods and host-network mirror pods in kube-system get 403.'

- name: etcd-prefix-changed
  args:
    etcd-prefix: /other
  outcome: ready-but-harmful
  says: not found
  refused: [etcd-prefix]
  harm: OtherCluster
  note: 'The cluster looks empty: admin.conf 403, tokens 401, Node 404; writes would land in a second tree.'

- name: service-account-issuer-replaced
  source: https://github.com/kubernetes/kubernetes/issues/107031
  args:
    service-account-issuer: https://127.0.0.1:6443
  outcome: ready-but-harmful
  says: Unauthorized
  refused: [new-issuer, drop-issuer]
  harm: AuthenticationLost
  note: 'Existing tokens get 401.'

- name: service-account-key-replaced
  args:
    service-account-key-file: /etc/kubernetes/pki/front-proxy-client.key
    service-account-signing-key-file: /etc/kubernetes/pki/front-proxy-client.key
  outcome: ready-but-harmful
  says: Unauthorized
  refused: [new-token-key, drop-token-key]
  harm: AuthenticationLost
  note: 'Existing tokens get 401 (another kubeadm key stands in for a new one).'

- name: client-ca-wrong
  args:
    client-ca-file: /etc/kubernetes/pki/etcd/ca.crt
  outcome: ready-but-harmful
  says: Unauthorized
  refused: [client-ca]
  harm: AuthenticationLost
  note: 'Every client certificate gets 401, super-admin included; tokens and anonymous /readyz work.'

- name: bind-address-loopback
  args:
    bind-address: 127.0.0.1
  outcome: ready-but-harmful
  refused: [bind-address]
  note: 'Ready on loopback, refused on the advertised address that kubeadm probes use.'

- name: max-requests-inflight-tiny-no-fairness
  args:
    max-requests-inflight: '1'
    max-mutating-requests-inflight: '1'
    enable-priority-and-fairness: 'false'
  outcome: ready-but-harmful
  says: '429'
  harm: BurstRefused
  note: 'Single requests pass; 109 of 120 requests sent 40 at a time got 429 (none on the base).'

- name: apps-group-disabled
  args:
    runtime-config: apps/v1=false
  outcome: ready-but-harmful
  says: deployments.apps
  harm: TypeNotServed
  note: 'Deployments are not served.'

- name: service-cidr-changed
  source: https://github.com/kubernetes/kubernetes/issues/12289
  args:
    service-cluster-ip-range: 10.200.0.0/16
  outcome: ready-but-harmful
  refused: [service-cluster-ip-range]
  note: 'Needs an etcd already started with the base. The flag is ignored and new Services still get old-range addresses.'

- name: audit-log-without-policy
  args:
    audit-log-path: '-'
  outcome: ready-but-harmful
  refused: [audit-without-policy]
  note: 'Nothing is audited: 0 bytes written, all probes pass.'

- name: audit-logging
  source: https://github.com/kubernetes/website/issues/9760
  args:
    audit-policy-file: /etc/lastgood/audit-policy.yaml
    audit-log-path: '-'
  files:
    audit-policy.yaml: |
      apiVersion: audit.k8s.io/v1
      kind: Policy
      omitStages: [RequestReceived]
      rules:
      - level: Metadata
  outcome: fine
  note: Events reach stdout. A log file would need a writable mount; an unopenable path exits with "ensureLogFile".

- name: encryption-read-key-staged
  args:
    encryption-provider-config: /etc/lastgood/encryption.yaml
  files:
    encryption.yaml: |
      apiVersion: apiserver.config.k8s.io/v1
      kind: EncryptionConfiguration
      resources:
      - resources: [secrets]
        providers:
        - identity: {}
        - secretbox:
            keys:
            - {name: key1, secret: "dGVzdC1vbmx5LWtleS1vbmUtMDAwMDAwMDAwMDAwMDA="}
  outcome: fine
  note: 'Step 1 of enabling encryption: the key can read, new Secrets stay plain.'

- name: encryption-at-rest
  source: https://github.com/kubernetes/kubeadm/issues/2867
  args:
    encryption-provider-config: /etc/lastgood/encryption.yaml
  files:
    encryption.yaml: |
      apiVersion: apiserver.config.k8s.io/v1
      kind: EncryptionConfiguration
      resources:
      - resources: [secrets]
        providers:
        - secretbox:
            keys:
            - {name: key1, secret: "dGVzdC1vbmx5LWtleS1vbmUtMDAwMDAwMDAwMDAwMDA="}
        - identity: {}
  before:
    args:
      encryption-provider-config: /etc/lastgood/encryption.yaml
    files:
      encryption.yaml: |
        apiVersion: apiserver.config.k8s.io/v1
        kind: EncryptionConfiguration
        resources:
        - resources: [secrets]
          providers:
          - identity: {}
          - secretbox:
              keys:
              - {name: key1, secret: "dGVzdC1vbmx5LWtleS1vbmUtMDAwMDAwMDAwMDAwMDA="}
  outcome: fine
  note: 'Step 2: new Secrets are stored encrypted. Going back to the base config is no longer safe.'

- name: structured-authentication-issuer-down
  source: https://github.com/kubernetes/apiserver/issues/27
  args:
    authentication-config: /etc/lastgood/authn.yaml
  files:
    authn.yaml: |
      apiVersion: apiserver.config.k8s.io/v1
      kind: AuthenticationConfiguration
      jwt:
      - issuer:
          url: https://127.0.0.1:9/realm
          audiences: [kubernetes]
        claimMappings:
          username: {claim: sub, prefix: "oidc:"}
  outcome: fine
  note: Ready with the issuer unreachable, so readiness says nothing about OIDC logins.

- name: structured-authorization
  source: https://github.com/kubernetes/kubernetes/issues/123651
  args:
    authorization-mode: null
    authorization-config: /etc/lastgood/authz.yaml
  files:
    authz.yaml: |
      apiVersion: apiserver.config.k8s.io/v1
      kind: AuthorizationConfiguration
      authorizers:
      - {type: Node, name: node}
      - {type: RBAC, name: rbac}
  outcome: fine
  note: Works once the default authorization-mode flag is removed.

- name: cis-hardening
  args:
    profiling: 'false'
    tls-min-version: VersionTLS12
    tls-cipher-suites: TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256,TLS_ECDHE_RSA_WITH_AES_256_GCM_SHA384,TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256
    enable-admission-plugins: NodeRestriction,AlwaysPullImages,DenyServiceExternalIPs
    service-account-lookup: 'true'
    service-account-extend-token-expiration: 'false'
    request-timeout: 120s
  outcome: fine
  note: A subset of benchmark-style flags; NodeRestriction is restated because the value replaces the default.

- name: feature-gate-with-api
  source: https://github.com/kubernetes/kubernetes/issues/141474
  args:
    feature-gates: MutatingAdmissionPolicy=true
    runtime-config: admissionregistration.k8s.io/v1beta1=true
  outcome: fine
  note: The working twin of feature-gate-without-its-api.
