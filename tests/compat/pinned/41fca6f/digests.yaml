# Written by the release itself, through tests/compat/pin.py. Never edit it.
snapshots:
- snapshot: {}
  contents: {}
  digest: dee36ace772e1ed7
- snapshot:
    args:
      v: 2
  contents: {}
  digest: a20a8807b22061b8
- snapshot:
    args:
      v: '2'
  contents: {}
  digest: 2a239a535d95f0a0
- snapshot:
    args:
      v: 2
      --profiling: false
      audit-log-path: /var/log/audit/log
      tls-sni-cert-key:
      - a,b
    removeArgs:
    - enable-bootstrap-token-auth
    hostMounts:
    - path: /var/log/audit
      readOnly: false
    - path: /etc/oidc
    env:
      GOGC: 50
      GREETING: "gr\xFC\xDF"
    resources:
      requests:
        memory: 1Gi
      limits:
        cpu: 2
    nodeOverrides:
    - name: a
      nodeSelector:
        zone: a
      args:
        v: 4
      removeArgs:
      - b
    forceRedeploymentReason: again
    files:
      policy: {}
      key:
        secret: true
      own:
        hostPath: /etc/own
        secret: true
  contents:
    policy: |
      rules: []
    key: test
  digest: 53508ed085815af1
changes:
- old: dee36ace772e1ed7
  new: a20a8807b22061b8
  change: 5fa9041e
- old: a20a8807b22061b8
  new: 2a239a535d95f0a0
  change: 34ecf67b
- old: 2a239a535d95f0a0
  new: 53508ed085815af1
  change: e3b3aef5
keys:
- server:
    flags:
      encryption-provider-config:
      - /e
    files:
      /e: |
        kind: EncryptionConfiguration
        resources:
        - providers:
          - secretbox:
              keys:
              - name: new
                secret: dGVzdHRlc3R0ZXN0dGVzdHRlc3R0ZXN0dGVzdHRlc3Q=
          - aescbc:
              keys:
              - name: old
                secret: dGVzdHRlc3R0ZXN0dGVzdHRlc3R0ZXN0dGVzdHRlc3Q=
          resources:
          - secrets
        - providers:
          - aesgcm:
              keys:
              - name: apps
                secret: dGVzdHRlc3R0ZXN0dGVzdHRlc3R0ZXN0dGVzdHRlc3Q=
          - identity: {}
          resources:
          - '*.apps'
        - providers:
          - kms:
              apiVersion: v2
              endpoint: unix:///kms
              name: vault
          - kms:
              endpoint: unix:///kms
              name: vault
          resources:
          - configmaps
          - not a resource
    token_keys: {}
  keys:
    writes:
    - encryption *.*!*.apps!6a67f1031b68afd1!configmaps!secrets identity
    - encryption *.apps aesgcm:2f2c3c1dda49ea92
    - encryption 6a67f1031b68afd1 kms:cdaf67b8f5bcc4ff
    - encryption configmaps kms:cdaf67b8f5bcc4ff
    - encryption secrets secretbox:de31a0304ffd8ae9
    reads:
    - encryption *.*!*.apps!6a67f1031b68afd1!configmaps!secrets identity
    - encryption *.apps aesgcm:2f2c3c1dda49ea92
    - encryption *.apps identity
    - encryption 6a67f1031b68afd1 kms:b43351682a842395
    - encryption 6a67f1031b68afd1 kms:cdaf67b8f5bcc4ff
    - encryption configmaps kms:b43351682a842395
    - encryption configmaps kms:cdaf67b8f5bcc4ff
    - encryption secrets aescbc:5dd143cbac100e54
    - encryption secrets secretbox:de31a0304ffd8ae9
- server:
    flags:
      service-account-signing-key-file:
      - /new
      service-account-key-file:
      - /new
      - /old
      service-account-issuer:
      - https://new.example
      - https://old.example
    files: {}
    token_keys:
      /new: 1
      /old: 2
  keys:
    writes:
    - audience * https://new.example,https://old.example
    - encryption *.* identity
    - issuer * https://new.example
    - token-key * 03b093211d380b4b
    reads:
    - audience * https://new.example
    - audience * https://old.example
    - encryption *.* identity
    - issuer * https://new.example
    - issuer * https://old.example
    - token-key * 03b093211d380b4b
    - token-key * 9d51177d35d2595f
- server:
    flags:
      service-account-signing-endpoint:
      - /signer
      api-audiences:
      - b,a
    files: {}
    token_keys: {}
  keys:
    writes:
    - audience * a,b
    - encryption *.* identity
    - token-key * signer:d062bbcf4931ac37
    reads:
    - audience * a
    - audience * b
    - encryption *.* identity
    - token-key * signer:d062bbcf4931ac37
