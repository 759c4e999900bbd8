# Written by the release itself, through tests/compat/pin.py. Never edit it.
/apis/lastgood.dev/v1alpha1/apiserverconfigs:
  apiVersion: lastgood.dev/v1alpha1
  kind: APIServerConfig
  metadata:
    name: cluster
  spec:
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
      readOnly: true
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
      inline:
        content: text
      shared:
        configMapKeyRef:
          name: files
          key: a.yaml
      secret:
        secretKeyRef:
          name: files
          key: b.yaml
      own:
        hostPath: /etc/own
    rollout:
      startupTimeoutSeconds: 1800
      soakSeconds: 3600
      drainSeconds: 120
      standIn: Never
      preflight: false
      paused: true
    acceptRisks:
    - text
    revisionHistoryLimit: 100
  status:
    observedGeneration: 7
    latestAvailableRevision: 7
    latestAvailableRevisionReason: text
    readyReplicas: 7
    nodeStatuses:
    - nodeName: text
      currentRevision: 7
      targetRevision: 7
      hold: text
      drift: text
      driftChanges:
      - text
      standIn: text
      lastFailedRevision: 7
      lastFailedReason: FallbackFailed
      lastFailedRevisionErrors:
      - text
      lastFailedTime: '2030-01-01T00:00:00Z'
      lastFallbackCount: 7
    waiting:
      state: text
      since: '2030-01-01T00:00:00Z'
    conditions:
    - type: text
      status: Unknown
      reason: text
      message: text
      lastTransitionTime: '2030-01-01T00:00:00Z'
      observedGeneration: 7
/apis/lastgood.dev/v1alpha1/apiservernodes:
  apiVersion: lastgood.dev/v1alpha1
  kind: APIServerNode
  metadata:
    name: cluster
  spec:
    target:
      id: text
      after: text
      revision:
        number: 7
        digest: text
        overrides:
        - 7
      attempt: 7
      proven: true
      options:
        startupTimeoutSeconds: 1800
        soakSeconds: 3600
        drainSeconds: 120
        standIn: Never
        preflight: false
      acceptRisks:
      - text
    revisionHistoryLimit: 7
  status:
    lastHeartbeatTime: '2030-01-01T00:00:00Z'
    address: text
    ready: true
    current:
      number: 7
      digest: text
      overrides:
      - 7
    overlayMissing: true
    highestRevision: 7
    hold: text
    trial:
      id: text
      revision:
        number: 7
        digest: text
        overrides:
        - 7
      step: Done
      outcome: Superseded
      message: text
      standIn: text
      startTime: '2030-01-01T00:00:00Z'
      stepTime: '2030-01-01T00:00:00Z'
    lastFailure:
      revision:
        number: 7
        digest: text
        overrides:
        - 7
      reason: FallbackFailed
      errors:
      - text
      time: '2030-01-01T00:00:00Z'
      fallbackCount: 7
    drift:
      state: SetAside
      since: '2030-01-01T00:00:00Z'
      changes:
      - text
      message: text
    keys:
      running:
        writes:
        - text
        reads:
        - text
      ledger:
      - text
/apis/lastgood.dev/v1alpha1/apiserverrevisions:
  apiVersion: lastgood.dev/v1alpha1
  kind: APIServerRevision
  metadata:
    name: cluster
  spec:
    number: 7
    digest: text
    reason: text
    snapshot:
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
        readOnly: true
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
        own:
          hostPath: /etc/own
          secret: false
  status:
    verdict: Failed
    reason: FallbackFailed
    refusal:
      node: text
      trial: text
      terms: text
    message: text
/apis/lastgood.dev/v1alpha1/discoverycoverages:
  apiVersion: lastgood.dev/v1alpha1
  kind: DiscoveryCoverage
  metadata:
    name: cluster
  status:
    servers:
    - name: text
      address: text
      version: text
      ready: true
      lastObservedTime: '2030-01-01T00:00:00Z'
      message: text
    groupVersions:
    - groupVersion: text
      servedBy:
      - text
      resources:
      - name: text
        kind: text
        namespaced: true
        verbs:
        - text
    gaps:
    - groupVersion: text
      resource: text
      servedBy:
      - text
      missingOn:
      - text
      unknownOn:
      - text
      since: '2030-01-01T00:00:00Z'
    stale:
    - groupVersion: text
      servers:
      - text
      since: '2030-01-01T00:00:00Z'
      apiService: text
      heldNamespaces:
      - text
      heldNamespaceCount: 7
    guards:
      namespaces:
        up: true
        message: text
        types:
        - text
      garbageCollector:
        up: true
        message: text
        types:
        - text
    abridged: text
    conditions:
    - type: text
      status: Unknown
      reason: text
      message: text
      lastTransitionTime: '2030-01-01T00:00:00Z'
      observedGeneration: 7
