# Written by the release itself, through tests/compat/pin.py. Never edit it.
APIServerConfig: type=object
APIServerConfig/metadata: required, type=object
APIServerConfig/metadata/name: required, type=string
APIServerConfig/metadata/uid: type=string
APIServerConfig/metadata/resourceVersion: type=string
APIServerConfig/metadata/generation: type=integer
APIServerConfig/metadata/creationTimestamp: type=string, format=date-time
APIServerConfig/spec: type=object
APIServerConfig/spec/args: type=object, maxProperties=256
APIServerConfig/spec/removeArgs: type=array, maxItems=256
APIServerConfig/spec/removeArgs/[]: type=string
APIServerConfig/spec/hostMounts: type=array, maxItems=64
APIServerConfig/spec/hostMounts/[]: type=object
APIServerConfig/spec/hostMounts/[]/path: required, type=string, maxLength=4095
APIServerConfig/spec/hostMounts/[]/readOnly: type=boolean, default=True
APIServerConfig/spec/env: type=object, maxProperties=256
APIServerConfig/spec/resources: type=object
APIServerConfig/spec/resources/requests: type=object, maxProperties=16
APIServerConfig/spec/resources/requests/*: pattern=^([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$, minimum=0
APIServerConfig/spec/resources/limits: type=object, maxProperties=16
APIServerConfig/spec/resources/limits/*: pattern=^([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$, minimum=0
APIServerConfig/spec/nodeOverrides: type=array, maxItems=64
APIServerConfig/spec/nodeOverrides/[]: type=object
APIServerConfig/spec/nodeOverrides/[]/name: type=string, default=, maxLength=63
APIServerConfig/spec/nodeOverrides/[]/nodeSelector: type=object
APIServerConfig/spec/nodeOverrides/[]/nodeSelector/*: type=string
APIServerConfig/spec/nodeOverrides/[]/args: type=object, maxProperties=256
APIServerConfig/spec/nodeOverrides/[]/removeArgs: type=array, maxItems=256
APIServerConfig/spec/nodeOverrides/[]/removeArgs/[]: type=string
APIServerConfig/spec/forceRedeploymentReason: type=string, default=, maxLength=1024
APIServerConfig/spec/files: type=object, maxProperties=64
APIServerConfig/spec/files/*: type=object
APIServerConfig/spec/files/*/content: type=string
APIServerConfig/spec/files/*/configMapKeyRef: type=object
APIServerConfig/spec/files/*/configMapKeyRef/name: required, type=string, pattern=^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$, maxLength=253
APIServerConfig/spec/files/*/configMapKeyRef/key: required, type=string, pattern=^[A-Za-z0-9_.-]{1,253}$
APIServerConfig/spec/files/*/secretKeyRef: type=object
APIServerConfig/spec/files/*/secretKeyRef/name: required, type=string, pattern=^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$, maxLength=253
APIServerConfig/spec/files/*/secretKeyRef/key: required, type=string, pattern=^[A-Za-z0-9_.-]{1,253}$
APIServerConfig/spec/files/*/hostPath: type=string, maxLength=4095
APIServerConfig/spec/rollout: type=object
APIServerConfig/spec/rollout/startupTimeoutSeconds: type=integer, default=120, minimum=10, maximum=1800
APIServerConfig/spec/rollout/soakSeconds: type=integer, default=10, minimum=0, maximum=3600
APIServerConfig/spec/rollout/drainSeconds: type=integer, default=6, minimum=0, maximum=120
APIServerConfig/spec/rollout/standIn: one of Always|Auto|Never, type=string, default=Auto
APIServerConfig/spec/rollout/preflight: type=boolean, default=True
APIServerConfig/spec/rollout/paused: type=boolean, default=False
APIServerConfig/spec/acceptRisks: type=array, maxItems=64
APIServerConfig/spec/acceptRisks/[]: type=string, maxLength=1024
APIServerConfig/spec/revisionHistoryLimit: type=integer, default=10, minimum=1, maximum=100
APIServerConfig/status: type=object
APIServerConfig/status/observedGeneration: type=integer, default=-1
APIServerConfig/status/latestAvailableRevision: type=integer, default=0
APIServerConfig/status/latestAvailableRevisionReason: type=string, default=
APIServerConfig/status/readyReplicas: type=integer, default=0
APIServerConfig/status/nodeStatuses: type=array
APIServerConfig/status/nodeStatuses/[]: type=object
APIServerConfig/status/nodeStatuses/[]/nodeName: required, type=string
APIServerConfig/status/nodeStatuses/[]/currentRevision: type=integer, default=0
APIServerConfig/status/nodeStatuses/[]/targetRevision: type=integer, default=0
APIServerConfig/status/nodeStatuses/[]/hold: type=string
APIServerConfig/status/nodeStatuses/[]/drift: type=string
APIServerConfig/status/nodeStatuses/[]/driftChanges: type=array
APIServerConfig/status/nodeStatuses/[]/driftChanges/[]: type=string
APIServerConfig/status/nodeStatuses/[]/standIn: type=string
APIServerConfig/status/nodeStatuses/[]/lastFailedRevision: type=integer
APIServerConfig/status/nodeStatuses/[]/lastFailedReason: one of FallbackFailed|InstallerFailed|OperandFailedFallback|PreflightFailed, type=string
APIServerConfig/status/nodeStatuses/[]/lastFailedRevisionErrors: type=array
APIServerConfig/status/nodeStatuses/[]/lastFailedRevisionErrors/[]: type=string
APIServerConfig/status/nodeStatuses/[]/lastFailedTime: type=string, format=date-time
APIServerConfig/status/nodeStatuses/[]/lastFallbackCount: type=integer
APIServerConfig/status/waiting: type=object
APIServerConfig/status/waiting/state: required, type=string
APIServerConfig/status/waiting/since: required, type=string, format=date-time
APIServerConfig/status/conditions: type=array
APIServerConfig/status/conditions/[]: type=object
APIServerConfig/status/conditions/[]/type: required, type=string
APIServerConfig/status/conditions/[]/status: required, one of False|True|Unknown, type=string
APIServerConfig/status/conditions/[]/reason: required, type=string
APIServerConfig/status/conditions/[]/message: type=string, default=
APIServerConfig/status/conditions/[]/lastTransitionTime: required, type=string, format=date-time
APIServerConfig/status/conditions/[]/observedGeneration: type=integer, minimum=0
APIServerRevision: type=object
APIServerRevision/metadata: required, type=object
APIServerRevision/metadata/name: required, type=string
APIServerRevision/metadata/uid: type=string
APIServerRevision/metadata/resourceVersion: type=string
APIServerRevision/metadata/generation: type=integer
APIServerRevision/metadata/creationTimestamp: type=string, format=date-time
APIServerRevision/spec: required, type=object
APIServerRevision/spec/number: required, type=integer, minimum=1
APIServerRevision/spec/digest: required, type=string
APIServerRevision/spec/reason: required, type=string
APIServerRevision/spec/snapshot: type=object
APIServerRevision/spec/snapshot/args: type=object, maxProperties=256
APIServerRevision/spec/snapshot/removeArgs: type=array, maxItems=256
APIServerRevision/spec/snapshot/removeArgs/[]: type=string
APIServerRevision/spec/snapshot/hostMounts: type=array, maxItems=64
APIServerRevision/spec/snapshot/hostMounts/[]: type=object
APIServerRevision/spec/snapshot/hostMounts/[]/path: required, type=string, maxLength=4095
APIServerRevision/spec/snapshot/hostMounts/[]/readOnly: type=boolean, default=True
APIServerRevision/spec/snapshot/env: type=object, maxProperties=256
APIServerRevision/spec/snapshot/resources: type=object
APIServerRevision/spec/snapshot/resources/requests: type=object, maxProperties=16
APIServerRevision/spec/snapshot/resources/requests/*: pattern=^([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$, minimum=0
APIServerRevision/spec/snapshot/resources/limits: type=object, maxProperties=16
APIServerRevision/spec/snapshot/resources/limits/*: pattern=^([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$, minimum=0
APIServerRevision/spec/snapshot/nodeOverrides: type=array, maxItems=64
APIServerRevision/spec/snapshot/nodeOverrides/[]: type=object
APIServerRevision/spec/snapshot/nodeOverrides/[]/name: type=string, default=, maxLength=63
APIServerRevision/spec/snapshot/nodeOverrides/[]/nodeSelector: type=object
APIServerRevision/spec/snapshot/nodeOverrides/[]/nodeSelector/*: type=string
APIServerRevision/spec/snapshot/nodeOverrides/[]/args: type=object, maxProperties=256
APIServerRevision/spec/snapshot/nodeOverrides/[]/removeArgs: type=array, maxItems=256
APIServerRevision/spec/snapshot/nodeOverrides/[]/removeArgs/[]: type=string
APIServerRevision/spec/snapshot/forceRedeploymentReason: type=string, default=, maxLength=1024
APIServerRevision/spec/snapshot/files: type=object, maxProperties=64
APIServerRevision/spec/snapshot/files/*: type=object
APIServerRevision/spec/snapshot/files/*/hostPath: type=string, maxLength=4095
APIServerRevision/spec/snapshot/files/*/secret: type=boolean, default=False
APIServerRevision/status: type=object
APIServerRevision/status/verdict: one of Complete|Failed, type=string
APIServerRevision/status/reason: one of FallbackFailed|InstallerFailed|OperandFailedFallback|PreflightFailed, type=string
APIServerRevision/status/refusal: type=object
APIServerRevision/status/refusal/node: required, type=string
APIServerRevision/status/refusal/trial: required, type=string
APIServerRevision/status/refusal/terms: required, type=string
APIServerRevision/status/message: type=string, default=
APIServerNode: type=object
APIServerNode/metadata: required, type=object
APIServerNode/metadata/name: required, type=string
APIServerNode/metadata/uid: type=string
APIServerNode/metadata/resourceVersion: type=string
APIServerNode/metadata/generation: type=integer
APIServerNode/metadata/creationTimestamp: type=string, format=date-time
APIServerNode/spec: type=object
APIServerNode/spec/target: type=object
APIServerNode/spec/target/id: required, type=string
APIServerNode/spec/target/after: type=string, default=
APIServerNode/spec/target/revision: required, type=object
APIServerNode/spec/target/revision/number: required, type=integer
APIServerNode/spec/target/revision/digest: required, type=string
APIServerNode/spec/target/revision/overrides: type=array
APIServerNode/spec/target/revision/overrides/[]: type=integer
APIServerNode/spec/target/attempt: type=integer, default=1
APIServerNode/spec/target/proven: type=boolean, default=False
APIServerNode/spec/target/options: type=object
APIServerNode/spec/target/options/startupTimeoutSeconds: type=integer, default=120, minimum=10, maximum=1800
APIServerNode/spec/target/options/soakSeconds: type=integer, default=10, minimum=0, maximum=3600
APIServerNode/spec/target/options/drainSeconds: type=integer, default=6, minimum=0, maximum=120
APIServerNode/spec/target/options/standIn: one of Always|Auto|Never, type=string, default=Auto
APIServerNode/spec/target/options/preflight: type=boolean, default=True
APIServerNode/spec/target/acceptRisks: type=array
APIServerNode/spec/target/acceptRisks/[]: type=string
APIServerNode/spec/revisionHistoryLimit: type=integer, default=10
APIServerNode/status: type=object
APIServerNode/status/lastHeartbeatTime: type=string, format=date-time
APIServerNode/status/address: type=string, default=
APIServerNode/status/ready: type=boolean, default=False
APIServerNode/status/current: type=object
APIServerNode/status/current/number: required, type=integer
APIServerNode/status/current/digest: required, type=string
APIServerNode/status/current/overrides: type=array
APIServerNode/status/current/overrides/[]: type=integer
APIServerNode/status/overlayMissing: type=boolean, default=False
APIServerNode/status/highestRevision: type=integer, default=0
APIServerNode/status/hold: type=string, default=
APIServerNode/status/trial: type=object
APIServerNode/status/trial/id: required, type=string
APIServerNode/status/trial/revision: required, type=object
APIServerNode/status/trial/revision/number: required, type=integer
APIServerNode/status/trial/revision/digest: required, type=string
APIServerNode/status/trial/revision/overrides: type=array
APIServerNode/status/trial/revision/overrides/[]: type=integer
APIServerNode/status/trial/step: required, one of CleanUp|Done|FallBack|Judge|Preflight|Promote|StandIn|Swap|Verify, type=string
APIServerNode/status/trial/outcome: one of Failed|Inconclusive|Promoted|Refused|Superseded|Unchanged, type=string
APIServerNode/status/trial/message: type=string, default=
APIServerNode/status/trial/standIn: type=string, default=
APIServerNode/status/trial/startTime: required, type=string, format=date-time
APIServerNode/status/trial/stepTime: required, type=string, format=date-time
APIServerNode/status/lastFailure: type=object
APIServerNode/status/lastFailure/revision: required, type=object
APIServerNode/status/lastFailure/revision/number: required, type=integer
APIServerNode/status/lastFailure/revision/digest: required, type=string
APIServerNode/status/lastFailure/revision/overrides: type=array
APIServerNode/status/lastFailure/revision/overrides/[]: type=integer
APIServerNode/status/lastFailure/reason: required, one of FallbackFailed|InstallerFailed|OperandFailedFallback|PreflightFailed, type=string
APIServerNode/status/lastFailure/errors: required, type=array
APIServerNode/status/lastFailure/errors/[]: type=string
APIServerNode/status/lastFailure/time: required, type=string, format=date-time
APIServerNode/status/lastFailure/fallbackCount: type=integer, default=0
APIServerNode/status/drift: type=object
APIServerNode/status/drift/state: required, one of Adopted|SetAside|Waiting, type=string
APIServerNode/status/drift/since: required, type=string, format=date-time
APIServerNode/status/drift/changes: type=array
APIServerNode/status/drift/changes/[]: type=string
APIServerNode/status/drift/message: required, type=string
APIServerNode/status/keys: type=object
APIServerNode/status/keys/running: type=object
APIServerNode/status/keys/running/writes: type=array
APIServerNode/status/keys/running/writes/[]: type=string
APIServerNode/status/keys/running/reads: type=array
APIServerNode/status/keys/running/reads/[]: type=string
APIServerNode/status/keys/ledger: type=array
APIServerNode/status/keys/ledger/[]: type=string
DiscoveryCoverage: type=object
DiscoveryCoverage/metadata: required, type=object
DiscoveryCoverage/metadata/name: required, type=string
DiscoveryCoverage/metadata/uid: type=string
DiscoveryCoverage/metadata/resourceVersion: type=string
DiscoveryCoverage/metadata/generation: type=integer
DiscoveryCoverage/metadata/creationTimestamp: type=string, format=date-time
DiscoveryCoverage/status: type=object
DiscoveryCoverage/status/servers: type=array
DiscoveryCoverage/status/servers/[]: type=object
DiscoveryCoverage/status/servers/[]/name: required, type=string
DiscoveryCoverage/status/servers/[]/address: required, type=string
DiscoveryCoverage/status/servers/[]/version: type=string, default=
DiscoveryCoverage/status/servers/[]/ready: type=boolean, default=False
DiscoveryCoverage/status/servers/[]/lastObservedTime: type=string, format=date-time
DiscoveryCoverage/status/servers/[]/message: type=string, default=
DiscoveryCoverage/status/groupVersions: type=array
DiscoveryCoverage/status/groupVersions/[]: type=object
DiscoveryCoverage/status/groupVersions/[]/groupVersion: required, type=string
DiscoveryCoverage/status/groupVersions/[]/servedBy: required, type=array
DiscoveryCoverage/status/groupVersions/[]/servedBy/[]: type=string
DiscoveryCoverage/status/groupVersions/[]/resources: type=array
DiscoveryCoverage/status/groupVersions/[]/resources/[]: type=object
DiscoveryCoverage/status/groupVersions/[]/resources/[]/name: required, type=string
DiscoveryCoverage/status/groupVersions/[]/resources/[]/kind: required, type=string
DiscoveryCoverage/status/groupVersions/[]/resources/[]/namespaced: required, type=boolean
DiscoveryCoverage/status/groupVersions/[]/resources/[]/verbs: type=array
DiscoveryCoverage/status/groupVersions/[]/resources/[]/verbs/[]: type=string
DiscoveryCoverage/status/gaps: type=array
DiscoveryCoverage/status/gaps/[]: type=object
DiscoveryCoverage/status/gaps/[]/groupVersion: required, type=string
DiscoveryCoverage/status/gaps/[]/resource: required, type=string
DiscoveryCoverage/status/gaps/[]/servedBy: required, type=array
DiscoveryCoverage/status/gaps/[]/servedBy/[]: type=string
DiscoveryCoverage/status/gaps/[]/missingOn: required, type=array
DiscoveryCoverage/status/gaps/[]/missingOn/[]: type=string
DiscoveryCoverage/status/gaps/[]/unknownOn: type=array
DiscoveryCoverage/status/gaps/[]/unknownOn/[]: type=string
DiscoveryCoverage/status/gaps/[]/since: required, type=string, format=date-time
DiscoveryCoverage/status/stale: type=array
DiscoveryCoverage/status/stale/[]: type=object
DiscoveryCoverage/status/stale/[]/groupVersion: required, type=string
DiscoveryCoverage/status/stale/[]/servers: required, type=array
DiscoveryCoverage/status/stale/[]/servers/[]: type=string
DiscoveryCoverage/status/stale/[]/since: required, type=string, format=date-time
DiscoveryCoverage/status/stale/[]/apiService: type=string, default=
DiscoveryCoverage/status/stale/[]/heldNamespaces: type=array
DiscoveryCoverage/status/stale/[]/heldNamespaces/[]: type=string
DiscoveryCoverage/status/stale/[]/heldNamespaceCount: type=integer, default=0
DiscoveryCoverage/status/guards: type=object
DiscoveryCoverage/status/guards/namespaces: type=object
DiscoveryCoverage/status/guards/namespaces/up: type=boolean, default=False
DiscoveryCoverage/status/guards/namespaces/message: type=string, default=
DiscoveryCoverage/status/guards/namespaces/types: type=array
DiscoveryCoverage/status/guards/namespaces/types/[]: type=string
DiscoveryCoverage/status/guards/garbageCollector: type=object
DiscoveryCoverage/status/guards/garbageCollector/up: type=boolean, default=False
DiscoveryCoverage/status/guards/garbageCollector/message: type=string, default=
DiscoveryCoverage/status/guards/garbageCollector/types: type=array
DiscoveryCoverage/status/guards/garbageCollector/types/[]: type=string
DiscoveryCoverage/status/abridged: type=string, default=
DiscoveryCoverage/status/conditions: type=array
DiscoveryCoverage/status/conditions/[]: type=object
DiscoveryCoverage/status/conditions/[]/type: required, type=string
DiscoveryCoverage/status/conditions/[]/status: required, one of False|True|Unknown, type=string
DiscoveryCoverage/status/conditions/[]/reason: required, type=string
DiscoveryCoverage/status/conditions/[]/message: type=string, default=
DiscoveryCoverage/status/conditions/[]/lastTransitionTime: required, type=string, format=date-time
DiscoveryCoverage/status/conditions/[]/observedGeneration: type=integer, minimum=0
journal.json: type=object
journal.json/format: type=integer, default=1
journal.json/clusterUid: type=string, default=
journal.json/nodeUid: type=string, default=
journal.json/highestRevision: type=integer, default=0
journal.json/trial: type=object
journal.json/trial/id: required, type=string
journal.json/trial/revision: required, type=object
journal.json/trial/revision/number: required, type=integer
journal.json/trial/revision/digest: required, type=string
journal.json/trial/revision/overrides: type=array
journal.json/trial/revision/overrides/[]: type=integer
journal.json/trial/step: required, one of CleanUp|Done|FallBack|Judge|Preflight|Promote|StandIn|Swap|Verify, type=string
journal.json/trial/outcome: one of Failed|Inconclusive|Promoted|Refused|Superseded|Unchanged, type=string
journal.json/trial/message: type=string, default=
journal.json/trial/standIn: type=string, default=
journal.json/trial/startTime: required, type=string, format=date-time
journal.json/trial/stepTime: required, type=string, format=date-time
journal.json/trial/candidate: required, type=string
journal.json/trial/fallback: required, type=string
journal.json/trial/options: required, type=object
journal.json/trial/options/startupTimeoutSeconds: type=integer, default=120, minimum=10, maximum=1800
journal.json/trial/options/soakSeconds: type=integer, default=10, minimum=0, maximum=3600
journal.json/trial/options/drainSeconds: type=integer, default=6, minimum=0, maximum=120
journal.json/trial/options/standIn: one of Always|Auto|Never, type=string, default=Auto
journal.json/trial/options/preflight: type=boolean, default=True
journal.json/trial/boot: required, type=string
journal.json/trial/services: type=array
journal.json/trial/services/[]: type=array, maxItems=2
journal.json/trial/proven: type=boolean, default=False
journal.json/trial/repair: type=boolean, default=False
journal.json/trial/acceptRisks: type=array
journal.json/trial/acceptRisks/[]: type=string
journal.json/trial/change: type=string, default=
journal.json/trial/steered: type=boolean, default=False
journal.json/trial/oldPods: type=array
journal.json/trial/oldPods/[]: type=string
journal.json/trial/before: type=object
journal.json/trial/before/answers: type=object
journal.json/trial/before/answers/*: type=object
journal.json/trial/before/answers/*/reason: required, type=string
journal.json/trial/before/answers/*/status: required, type=integer
journal.json/trial/before/answers/*/said: type=string, default=
journal.json/trial/before/cluster: type=string, default=
journal.json/trial/before/served: type=array
journal.json/trial/before/served/[]: type=string
journal.json/trial/before/populated: type=array
journal.json/trial/before/populated/[]: type=string
journal.json/trial/etcdAnswers: type=boolean, default=True
journal.json/trial/reason: one of FallbackFailed|InstallerFailed|OperandFailedFallback|PreflightFailed, type=string
journal.json/lastFailure: type=object
journal.json/lastFailure/revision: required, type=object
journal.json/lastFailure/revision/number: required, type=integer
journal.json/lastFailure/revision/digest: required, type=string
journal.json/lastFailure/revision/overrides: type=array
journal.json/lastFailure/revision/overrides/[]: type=integer
journal.json/lastFailure/reason: required, one of FallbackFailed|InstallerFailed|OperandFailedFallback|PreflightFailed, type=string
journal.json/lastFailure/errors: required, type=array
journal.json/lastFailure/errors/[]: type=string
journal.json/lastFailure/time: required, type=string, format=date-time
journal.json/lastFailure/fallbackCount: type=integer, default=0
journal.json/drift: type=object
journal.json/drift/state: required, one of Adopted|SetAside|Waiting, type=string
journal.json/drift/since: required, type=string, format=date-time
journal.json/drift/changes: type=array
journal.json/drift/changes/[]: type=string
journal.json/drift/message: required, type=string
journal.json/otherImageRan: type=boolean, default=False
journal.json/watch: type=object
journal.json/watch/since: required, type=string, format=date-time
journal.json/watch/fallback: required, type=string
journal.json/watch/options: required, type=object
journal.json/watch/options/startupTimeoutSeconds: type=integer, default=120, minimum=10, maximum=1800
journal.json/watch/options/soakSeconds: type=integer, default=10, minimum=0, maximum=3600
journal.json/watch/options/drainSeconds: type=integer, default=6, minimum=0, maximum=120
journal.json/watch/options/standIn: one of Always|Auto|Never, type=string, default=Auto
journal.json/watch/options/preflight: type=boolean, default=True
journal.json/watch/excused: type=integer, default=0
journal.json/ledger: type=array
journal.json/ledger/[]: type=string
revision.json: type=object
revision.json/revision: required, type=object
revision.json/revision/number: required, type=integer
revision.json/revision/digest: required, type=string
revision.json/revision/overrides: type=array
revision.json/revision/overrides/[]: type=integer
revision.json/overlay: type=object
revision.json/overlay/flags: type=object
revision.json/overlay/flags/*: type=array
revision.json/overlay/flags/*/[]: type=string
revision.json/overlay/removed: type=array
revision.json/overlay/removed/[]: type=string
revision.json/overlay/files: type=array
revision.json/overlay/files/[]: type=string
revision.json/overlay/hostMounts: type=array
revision.json/overlay/hostMounts/[]: type=object
revision.json/overlay/hostMounts/[]/path: required, type=string, maxLength=4095
revision.json/overlay/hostMounts/[]/readOnly: type=boolean, default=True
revision.json/overlay/env: type=object
revision.json/overlay/env/*: type=string
revision.json/overlay/resources: type=object
revision.json/overlay/resources/requests: type=object, maxProperties=16
revision.json/overlay/resources/requests/*: pattern=^([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$, minimum=0
revision.json/overlay/resources/limits: type=object, maxProperties=16
revision.json/overlay/resources/limits/*: pattern=^([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$, minimum=0
revision.json/overlay/force: type=string, default=
revision.json/secretFiles: type=array
revision.json/secretFiles/[]: type=string
revision.json/keys: type=object
revision.json/keys/writes: type=array
revision.json/keys/writes/[]: type=string
revision.json/keys/reads: type=array
revision.json/keys/reads/[]: type=string
revision.json/overlayMissing: type=boolean, default=False
briefing.json: type=object
briefing.json/kit: type=object
briefing.json/kit/nodeName: required, type=string
briefing.json/kit/namespace: required, type=string
briefing.json/kit/serviceAccount: required, type=string
briefing.json/kit/credentials: type=object
briefing.json/kit/credentials/*: type=object
briefing.json/kit/credentials/*/certificate: type=string, default=
briefing.json/kit/credentials/*/token: type=string, default=
briefing.json/kit/credentials/keys: one of a bootstrap token|a fresh service account token|a service account token from before the change|a token that nobody issued|admin.conf|an anonymous client|kube-controller-manager|kube-scheduler|super-admin.conf|the
  kubelet, type=string
briefing.json/kit/trusts: type=array
briefing.json/kit/trusts/[]: type=object
briefing.json/kit/trusts/[]/name: required, type=string
briefing.json/kit/trusts/[]/authority: required, type=string
briefing.json/kit/probes: type=array
briefing.json/kit/probes/[]: type=string
briefing.json/kit/balanced: type=boolean, default=False
briefing.json/kit/etcd: type=object
briefing.json/kit/etcd/endpoints: type=array
briefing.json/kit/etcd/endpoints/[]: type=string
briefing.json/kit/etcd/authority: type=string, default=
briefing.json/kit/etcd/credential: type=object
briefing.json/kit/etcd/credential/certificate: type=string, default=
briefing.json/kit/etcd/credential/token: type=string, default=
briefing.json/secrets: type=array
briefing.json/secrets/[]: type=string, format=base64url
briefing.json/logFormat: type=string
the monitor's environment: type=object
the monitor's environment/nodeName: required, type=string
the monitor's environment/kubernetesDir: type=string, format=path, default=/etc/kubernetes
the monitor's environment/manifest: type=string, format=path
the monitor's environment/kubeletDir: type=string, format=path, default=/var/lib/kubelet
the monitor's environment/podLogsDir: type=string, format=path, default=/var/log/pods
the monitor's environment/standInPort: type=integer, default=6444, minimum=1, maximum=65535
the monitor's environment/preflightPort: type=integer, default=6445, minimum=1, maximum=65535
the key-rotation annotation: type=object
the key-rotation annotation/folder: required, type=string
the key-rotation annotation/key: required, type=string
the key-rotation annotation/accepted: type=string, default=
inquiry Check: type=object
inquiry Check/kind: type=string, const=check, default=check
inquiry Check/id: required, type=string, pattern=^[a-z0-9][a-z0-9-]{0,39}$
inquiry Check/proposal: type=object
inquiry Check/proposal/revision: required, type=object
inquiry Check/proposal/revision/number: required, type=integer
inquiry Check/proposal/revision/digest: required, type=string
inquiry Check/proposal/revision/overrides: type=array
inquiry Check/proposal/revision/overrides/[]: type=integer
inquiry Check/proposal/snapshot: required, type=object
inquiry Check/proposal/snapshot/args: type=object, maxProperties=256
inquiry Check/proposal/snapshot/removeArgs: type=array, maxItems=256
inquiry Check/proposal/snapshot/removeArgs/[]: type=string
inquiry Check/proposal/snapshot/hostMounts: type=array, maxItems=64
inquiry Check/proposal/snapshot/hostMounts/[]: type=object
inquiry Check/proposal/snapshot/hostMounts/[]/path: required, type=string, maxLength=4095
inquiry Check/proposal/snapshot/hostMounts/[]/readOnly: type=boolean, default=True
inquiry Check/proposal/snapshot/env: type=object, maxProperties=256
inquiry Check/proposal/snapshot/resources: type=object
inquiry Check/proposal/snapshot/resources/requests: type=object, maxProperties=16
inquiry Check/proposal/snapshot/resources/requests/*: pattern=^([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$, minimum=0
inquiry Check/proposal/snapshot/resources/limits: type=object, maxProperties=16
inquiry Check/proposal/snapshot/resources/limits/*: pattern=^([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$, minimum=0
inquiry Check/proposal/snapshot/nodeOverrides: type=array, maxItems=64
inquiry Check/proposal/snapshot/nodeOverrides/[]: type=object
inquiry Check/proposal/snapshot/nodeOverrides/[]/name: type=string, default=, maxLength=63
inquiry Check/proposal/snapshot/nodeOverrides/[]/nodeSelector: type=object
inquiry Check/proposal/snapshot/nodeOverrides/[]/nodeSelector/*: type=string
inquiry Check/proposal/snapshot/nodeOverrides/[]/args: type=object, maxProperties=256
inquiry Check/proposal/snapshot/nodeOverrides/[]/removeArgs: type=array, maxItems=256
inquiry Check/proposal/snapshot/nodeOverrides/[]/removeArgs/[]: type=string
inquiry Check/proposal/snapshot/forceRedeploymentReason: type=string, default=, maxLength=1024
inquiry Check/proposal/snapshot/files: type=object, maxProperties=64
inquiry Check/proposal/snapshot/files/*: type=object
inquiry Check/proposal/snapshot/files/*/hostPath: type=string, maxLength=4095
inquiry Check/proposal/snapshot/files/*/secret: type=boolean, default=False
inquiry Check/proposal/contents: type=object
inquiry Check/proposal/contents/*: type=string, format=base64url
inquiry Check/proposal/past: type=boolean, default=False
inquiry Check/image: type=string, default=
inquiry Check/preflight: type=boolean, default=True
inquiry Check/fleet: type=object
inquiry Check/fleet/*: type=object
inquiry Check/fleet/*/running: type=object
inquiry Check/fleet/*/running/writes: type=array
inquiry Check/fleet/*/running/writes/[]: type=string
inquiry Check/fleet/*/running/reads: type=array
inquiry Check/fleet/*/running/reads/[]: type=string
inquiry Check/fleet/*/ledger: type=array
inquiry Check/fleet/*/ledger/[]: type=string
inquiry Check/allocatable: type=object
inquiry Check/allocatable/*: type=string
inquiry Check/acceptRisks: type=array
inquiry Check/acceptRisks/[]: type=string
inquiry Checked: type=object
inquiry Checked/finding: required, one of Failed|Passed|Refused|Unchanged, type=string
inquiry Checked/message: required, type=string
inquiry Compare: type=object
inquiry Compare/kind: type=string, const=compare, default=compare
inquiry Compare/old: type=object
inquiry Compare/old/revision: required, type=object
inquiry Compare/old/revision/number: required, type=integer
inquiry Compare/old/revision/digest: required, type=string
inquiry Compare/old/revision/overrides: type=array
inquiry Compare/old/revision/overrides/[]: type=integer
inquiry Compare/old/snapshot: required, type=object
inquiry Compare/old/snapshot/args: type=object, maxProperties=256
inquiry Compare/old/snapshot/removeArgs: type=array, maxItems=256
inquiry Compare/old/snapshot/removeArgs/[]: type=string
inquiry Compare/old/snapshot/hostMounts: type=array, maxItems=64
inquiry Compare/old/snapshot/hostMounts/[]: type=object
inquiry Compare/old/snapshot/hostMounts/[]/path: required, type=string, maxLength=4095
inquiry Compare/old/snapshot/hostMounts/[]/readOnly: type=boolean, default=True
inquiry Compare/old/snapshot/env: type=object, maxProperties=256
inquiry Compare/old/snapshot/resources: type=object
inquiry Compare/old/snapshot/resources/requests: type=object, maxProperties=16
inquiry Compare/old/snapshot/resources/requests/*: pattern=^([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$, minimum=0
inquiry Compare/old/snapshot/resources/limits: type=object, maxProperties=16
inquiry Compare/old/snapshot/resources/limits/*: pattern=^([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$, minimum=0
inquiry Compare/old/snapshot/nodeOverrides: type=array, maxItems=64
inquiry Compare/old/snapshot/nodeOverrides/[]: type=object
inquiry Compare/old/snapshot/nodeOverrides/[]/name: type=string, default=, maxLength=63
inquiry Compare/old/snapshot/nodeOverrides/[]/nodeSelector: type=object
inquiry Compare/old/snapshot/nodeOverrides/[]/nodeSelector/*: type=string
inquiry Compare/old/snapshot/nodeOverrides/[]/args: type=object, maxProperties=256
inquiry Compare/old/snapshot/nodeOverrides/[]/removeArgs: type=array, maxItems=256
inquiry Compare/old/snapshot/nodeOverrides/[]/removeArgs/[]: type=string
inquiry Compare/old/snapshot/forceRedeploymentReason: type=string, default=, maxLength=1024
inquiry Compare/old/snapshot/files: type=object, maxProperties=64
inquiry Compare/old/snapshot/files/*: type=object
inquiry Compare/old/snapshot/files/*/hostPath: type=string, maxLength=4095
inquiry Compare/old/snapshot/files/*/secret: type=boolean, default=False
inquiry Compare/old/contents: type=object
inquiry Compare/old/contents/*: type=string, format=base64url
inquiry Compare/old/past: type=boolean, default=False
inquiry Compare/new: required, type=object
inquiry Compare/new/revision: required, type=object
inquiry Compare/new/revision/number: required, type=integer
inquiry Compare/new/revision/digest: required, type=string
inquiry Compare/new/revision/overrides: type=array
inquiry Compare/new/revision/overrides/[]: type=integer
inquiry Compare/new/snapshot: required, type=object
inquiry Compare/new/snapshot/args: type=object, maxProperties=256
inquiry Compare/new/snapshot/removeArgs: type=array, maxItems=256
inquiry Compare/new/snapshot/removeArgs/[]: type=string
inquiry Compare/new/snapshot/hostMounts: type=array, maxItems=64
inquiry Compare/new/snapshot/hostMounts/[]: type=object
inquiry Compare/new/snapshot/hostMounts/[]/path: required, type=string, maxLength=4095
inquiry Compare/new/snapshot/hostMounts/[]/readOnly: type=boolean, default=True
inquiry Compare/new/snapshot/env: type=object, maxProperties=256
inquiry Compare/new/snapshot/resources: type=object
inquiry Compare/new/snapshot/resources/requests: type=object, maxProperties=16
inquiry Compare/new/snapshot/resources/requests/*: pattern=^([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$, minimum=0
inquiry Compare/new/snapshot/resources/limits: type=object, maxProperties=16
inquiry Compare/new/snapshot/resources/limits/*: pattern=^([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$, minimum=0
inquiry Compare/new/snapshot/nodeOverrides: type=array, maxItems=64
inquiry Compare/new/snapshot/nodeOverrides/[]: type=object
inquiry Compare/new/snapshot/nodeOverrides/[]/name: type=string, default=, maxLength=63
inquiry Compare/new/snapshot/nodeOverrides/[]/nodeSelector: type=object
inquiry Compare/new/snapshot/nodeOverrides/[]/nodeSelector/*: type=string
inquiry Compare/new/snapshot/nodeOverrides/[]/args: type=object, maxProperties=256
inquiry Compare/new/snapshot/nodeOverrides/[]/removeArgs: type=array, maxItems=256
inquiry Compare/new/snapshot/nodeOverrides/[]/removeArgs/[]: type=string
inquiry Compare/new/snapshot/forceRedeploymentReason: type=string, default=, maxLength=1024
inquiry Compare/new/snapshot/files: type=object, maxProperties=64
inquiry Compare/new/snapshot/files/*: type=object
inquiry Compare/new/snapshot/files/*/hostPath: type=string, maxLength=4095
inquiry Compare/new/snapshot/files/*/secret: type=boolean, default=False
inquiry Compare/new/contents: type=object
inquiry Compare/new/contents/*: type=string, format=base64url
inquiry Compare/new/past: type=boolean, default=False
inquiry Compared: type=object
inquiry Compared/restarts: required, type=boolean
inquiry Compared/manifest: type=array
inquiry Compared/manifest/[]: type=string
inquiry Compared/files: type=array
inquiry Compared/files/[]: type=object
inquiry Compared/files/[]/name: required, type=string
inquiry Compared/files/[]/change: required, one of added|changed|removed, type=string
inquiry Compared/files/[]/secret: required, type=boolean
inquiry Compared/files/[]/diff: type=array
inquiry Compared/files/[]/diff/[]: type=string
inquiry ReadLog: type=object
inquiry ReadLog/kind: type=string, const=log, default=log
inquiry ReadLog/number: required, type=integer
inquiry Log: type=object
inquiry Log/lines: type=array
inquiry Log/lines/[]: type=string
inquiry AddKey: type=object
inquiry AddKey/kind: type=string, const=key, default=key
inquiry AddKey/name: required, type=string, pattern=^[a-z0-9][a-z0-9-]{0,39}$
inquiry AddKey/secret: required, type=string
inquiry KeyAdded: type=object
inquiry KeyAdded/folder: required, type=string
inquiry KeyAdded/key: required, type=string
