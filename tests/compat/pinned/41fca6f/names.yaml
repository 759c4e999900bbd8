# Written by the release itself, through tests/compat/pin.py. Never edit it.
api:
  lastgood.api.args:
  - Flags
  - flag_name
  - text
  - flags
  lastgood.api.base:
  - GROUP
  - VERSION
  - API_VERSION
  - SINGLETON
  - Model
  - Metadata
  - Condition
  - now
  - Model.model_config
  - Model.changed
  - Model.wire
  - Metadata.name
  - Metadata.uid
  - Metadata.resource_version
  - Metadata.generation
  - Metadata.creation_timestamp
  - Condition.type
  - Condition.status
  - Condition.reason
  - Condition.message
  - Condition.last_transition_time
  - Condition.observed_generation
  lastgood.api.config:
  - KeyRef
  - FileSource
  - Files
  - StandIn
  - TrialOptions
  - RolloutOptions
  - ConfigSpec
  - FailureReason
  - NodeProgress
  - Waiting
  - ConfigStatus
  - APIServerConfig
  - KeyRef.name
  - KeyRef.key
  - FileSource.content
  - FileSource.config_map_key_ref
  - FileSource.secret_key_ref
  - FileSource.host_path
  - StandIn.AUTO
  - StandIn.ALWAYS
  - StandIn.NEVER
  - TrialOptions.startup_timeout_seconds
  - TrialOptions.soak_seconds
  - TrialOptions.drain_seconds
  - TrialOptions.stand_in
  - TrialOptions.preflight
  - RolloutOptions.paused
  - ConfigSpec.files
  - ConfigSpec.rollout
  - ConfigSpec.accept_risks
  - ConfigSpec.revision_history_limit
  - FailureReason.FELL_BACK
  - FailureReason.PREFLIGHT_FAILED
  - FailureReason.INSTALLER_FAILED
  - FailureReason.FALLBACK_FAILED
  - NodeProgress.node_name
  - NodeProgress.current_revision
  - NodeProgress.target_revision
  - NodeProgress.hold
  - NodeProgress.drift
  - NodeProgress.drift_changes
  - NodeProgress.stand_in
  - NodeProgress.last_failed_revision
  - NodeProgress.last_failed_reason
  - NodeProgress.last_failed_revision_errors
  - NodeProgress.last_failed_time
  - NodeProgress.last_fallback_count
  - Waiting.state
  - Waiting.since
  - ConfigStatus.observed_generation
  - ConfigStatus.latest_available_revision
  - ConfigStatus.latest_available_revision_reason
  - ConfigStatus.ready_replicas
  - ConfigStatus.node_statuses
  - ConfigStatus.waiting
  - ConfigStatus.conditions
  - APIServerConfig.metadata
  - APIServerConfig.spec
  - APIServerConfig.status
  lastgood.api.constraints:
  - MAX_FILES
  - schema
  - rule
  - keys_matching
  - NodePath
  - ObjectName
  - DataKey
  - Quantity
  - Quantities
  - FILE_NAMES
  lastgood.api.coverage:
  - CONSISTENT
  - ANY
  - HEARTBEAT_SECONDS
  - Server
  - Resource
  - GroupVersion
  - Gap
  - StaleAPI
  - Guard
  - Guards
  - CoverageStatus
  - DiscoveryCoverage
  - Server.name
  - Server.address
  - Server.version
  - Server.ready
  - Server.last_observed_time
  - Server.message
  - Resource.name
  - Resource.kind
  - Resource.namespaced
  - Resource.verbs
  - GroupVersion.group_version
  - GroupVersion.served_by
  - GroupVersion.resources
  - Gap.group_version
  - Gap.resource
  - Gap.served_by
  - Gap.missing_on
  - Gap.unknown_on
  - Gap.since
  - StaleAPI.group_version
  - StaleAPI.servers
  - StaleAPI.since
  - StaleAPI.api_service
  - StaleAPI.held_namespaces
  - StaleAPI.held_namespace_count
  - Guard.up
  - Guard.message
  - Guard.types
  - Guards.namespaces
  - Guards.garbage_collector
  - CoverageStatus.servers
  - CoverageStatus.group_versions
  - CoverageStatus.gaps
  - CoverageStatus.stale
  - CoverageStatus.guards
  - CoverageStatus.abridged
  - CoverageStatus.conditions
  - DiscoveryCoverage.metadata
  - DiscoveryCoverage.status
  lastgood.api.crds:
  - Schema
  - Kind
  - KINDS
  - files
  - root_schema
  - Kind.model
  - Kind.columns
  - Kind.singleton
  lastgood.api.inquiry:
  - CHECK_POD
  - Name
  - Message
  - Proposal
  - Check
  - Finding
  - Checked
  - Compare
  - FileChange
  - Compared
  - ReadLog
  - Log
  - AddKey
  - KeyAdded
  - Question
  - Message.model_config
  - Proposal.revision
  - Proposal.snapshot
  - Proposal.contents
  - Proposal.past
  - Check.kind
  - Check.id
  - Check.proposal
  - Check.image
  - Check.preflight
  - Check.fleet
  - Check.allocatable
  - Check.accept_risks
  - Finding.PASSED
  - Finding.UNCHANGED
  - Finding.REFUSED
  - Finding.FAILED
  - Checked.finding
  - Checked.message
  - Compare.kind
  - Compare.old
  - Compare.new
  - FileChange.name
  - FileChange.change
  - FileChange.secret
  - FileChange.diff
  - Compared.restarts
  - Compared.manifest
  - Compared.files
  - ReadLog.kind
  - ReadLog.number
  - Log.lines
  - AddKey.kind
  - AddKey.name
  - AddKey.secret
  - KeyAdded.folder
  - KeyAdded.key
  lastgood.api.node:
  - HEARTBEAT_SECONDS
  - RevisionRef
  - Target
  - NodeSpec
  - Step
  - Outcome
  - TrialReport
  - Failure
  - Keys
  - KeyRecord
  - DriftState
  - Drift
  - NodeStatus
  - APIServerNode
  - RevisionRef.number
  - RevisionRef.digest
  - RevisionRef.overrides
  - Target.id
  - Target.after
  - Target.revision
  - Target.attempt
  - Target.proven
  - Target.options
  - Target.accept_risks
  - NodeSpec.target
  - NodeSpec.revision_history_limit
  - Step.PREFLIGHT
  - Step.STAND_IN
  - Step.SWAP
  - Step.JUDGE
  - Step.PROMOTE
  - Step.FALL_BACK
  - Step.VERIFY
  - Step.CLEAN_UP
  - Step.DONE
  - Outcome.PROMOTED
  - Outcome.UNCHANGED
  - Outcome.REFUSED
  - Outcome.FAILED
  - Outcome.INCONCLUSIVE
  - Outcome.SUPERSEDED
  - TrialReport.id
  - TrialReport.revision
  - TrialReport.step
  - TrialReport.outcome
  - TrialReport.message
  - TrialReport.stand_in
  - TrialReport.start_time
  - TrialReport.step_time
  - Failure.revision
  - Failure.reason
  - Failure.errors
  - Failure.time
  - Failure.fallback_count
  - Keys.writes
  - Keys.reads
  - KeyRecord.running
  - KeyRecord.ledger
  - DriftState.WAITING
  - DriftState.ADOPTED
  - DriftState.SET_ASIDE
  - Drift.state
  - Drift.since
  - Drift.changes
  - Drift.message
  - NodeStatus.last_heartbeat_time
  - NodeStatus.address
  - NodeStatus.ready
  - NodeStatus.current
  - NodeStatus.overlay_missing
  - NodeStatus.highest_revision
  - NodeStatus.hold
  - NodeStatus.trial
  - NodeStatus.last_failure
  - NodeStatus.drift
  - NodeStatus.keys
  - NodeStatus.running
  - NodeStatus.stood_in_for
  - APIServerNode.metadata
  - APIServerNode.spec
  - APIServerNode.status
  - APIServerNode.pending
  - APIServerNode.busy
  lastgood.api.reference:
  - page
  lastgood.api.revision:
  - ADOPTED
  - RevisionFile
  - Snapshot
  - RevisionSpec
  - Verdict
  - Refusal
  - RevisionStatus
  - APIServerRevision
  - revision_name
  - digest_of
  - RevisionFile.host_path
  - RevisionFile.secret
  - Snapshot.files
  - Snapshot.digest
  - RevisionSpec.number
  - RevisionSpec.digest
  - RevisionSpec.reason
  - RevisionSpec.snapshot
  - Verdict.COMPLETE
  - Verdict.FAILED
  - Refusal.node
  - Refusal.trial
  - Refusal.terms
  - RevisionStatus.verdict
  - RevisionStatus.reason
  - RevisionStatus.refusal
  - RevisionStatus.message
  - APIServerRevision.metadata
  - APIServerRevision.spec
  - APIServerRevision.status
  lastgood.api.settings:
  - FILES_MOUNT
  - Args
  - FlagNames
  - HostMount
  - Resources
  - NodeOverride
  - Settings
  - HostMount.path
  - HostMount.read_only
  - Resources.requests
  - Resources.limits
  - NodeOverride.name
  - NodeOverride.node_selector
  - NodeOverride.args
  - NodeOverride.remove_args
  - Settings.args
  - Settings.remove_args
  - Settings.host_mounts
  - Settings.env
  - Settings.resources
  - Settings.node_overrides
  - Settings.force_redeployment_reason
command line:
  lastgood: ''
  lastgood/--output: value
  lastgood/-o: value
  lastgood/--kubeconfig: value
  lastgood/--context: value
  lastgood/--version: flag
  lastgood/--install-completion: flag
  lastgood/--show-completion: flag
  lastgood status: ''
  lastgood status/--watch: flag
  lastgood status/-w: flag
  lastgood status/--timeout: value
  lastgood status/--output: value
  lastgood status/-o: value
  lastgood status/--kubeconfig: value
  lastgood status/--context: value
  lastgood check: ''
  lastgood check/--filename: value
  lastgood check/-f: value
  lastgood check/--offline: flag
  lastgood check/--image: value
  lastgood check/--node: value
  lastgood check/--output: value
  lastgood check/-o: value
  lastgood check/--kubeconfig: value
  lastgood check/--context: value
  lastgood diff: ''
  lastgood diff/argument 1: value
  lastgood diff/--filename: value
  lastgood diff/-f: value
  lastgood diff/--output: value
  lastgood diff/-o: value
  lastgood diff/--kubeconfig: value
  lastgood diff/--context: value
  lastgood history: ''
  lastgood history/--output: value
  lastgood history/-o: value
  lastgood history/--kubeconfig: value
  lastgood history/--context: value
  lastgood logs: ''
  lastgood logs/argument 1: required value
  lastgood logs/--node: value
  lastgood logs/--output: value
  lastgood logs/-o: value
  lastgood logs/--kubeconfig: value
  lastgood logs/--context: value
  lastgood undo: ''
  lastgood undo/--to: value
  lastgood undo/--force: flag
  lastgood undo/--watch: flag
  lastgood undo/-w: flag
  lastgood undo/--output: value
  lastgood undo/-o: value
  lastgood undo/--kubeconfig: value
  lastgood undo/--context: value
  lastgood retry: ''
  lastgood retry/--watch: flag
  lastgood retry/-w: flag
  lastgood retry/--output: value
  lastgood retry/-o: value
  lastgood retry/--kubeconfig: value
  lastgood retry/--context: value
  lastgood pause: ''
  lastgood pause/--output: value
  lastgood pause/-o: value
  lastgood pause/--kubeconfig: value
  lastgood pause/--context: value
  lastgood resume: ''
  lastgood resume/--watch: flag
  lastgood resume/-w: flag
  lastgood resume/--output: value
  lastgood resume/-o: value
  lastgood resume/--kubeconfig: value
  lastgood resume/--context: value
  lastgood import: ''
  lastgood import/--output: value
  lastgood import/-o: value
  lastgood import/--kubeconfig: value
  lastgood import/--context: value
  lastgood rotate-encryption-key: ''
  lastgood rotate-encryption-key/--force: flag
  lastgood rotate-encryption-key/--output: value
  lastgood rotate-encryption-key/-o: value
  lastgood rotate-encryption-key/--kubeconfig: value
  lastgood rotate-encryption-key/--context: value
  lastgood coverage: ''
  lastgood coverage/--all: flag
  lastgood coverage/-a: flag
  lastgood coverage/--leftovers: flag
  lastgood coverage/--server: value
  lastgood coverage/--output: value
  lastgood coverage/-o: value
  lastgood coverage/--kubeconfig: value
  lastgood coverage/--context: value
  lastgood probe: ''
  lastgood probe/argument 1: required value
  lastgood probe/argument 2: value
  lastgood probe/--namespace: value
  lastgood probe/-n: value
  lastgood probe/--watch: flag
  lastgood probe/-w: flag
  lastgood probe/--interval: value
  lastgood probe/--server: value
  lastgood probe/--output: value
  lastgood probe/-o: value
  lastgood probe/--kubeconfig: value
  lastgood probe/--context: value
metrics:
  lastgood_trials_total: counter {node, outcome}
  lastgood_trials_created: counter {node, outcome}
  lastgood_fallbacks_total: counter {node}
  lastgood_fallbacks_created: counter {node}
  lastgood_trial_duration_seconds_bucket: histogram {le, outcome}
  lastgood_trial_duration_seconds_count: histogram {outcome}
  lastgood_trial_duration_seconds_sum: histogram {outcome}
  lastgood_trial_duration_seconds_created: histogram {outcome}
  lastgood_latest_revision: gauge {}
  lastgood_node_revision: gauge {node}
  lastgood_node_ready: gauge {node}
  lastgood_node_in_trial: gauge {node}
  lastgood_node_held: gauge {node}
  lastgood_node_drift: gauge {node, state}
  lastgood_condition: gauge {reason, status, type}
  lastgood_coverage_condition: gauge {reason, status, type}
  lastgood_coverage_gaps: gauge {}
  lastgood_coverage_observed_timestamp_seconds: gauge {server}
  lastgood_stale_api_held_namespaces: gauge {group_version}
  lastgood_guard_up: gauge {guard}
  lastgood_held_namespaces: gauge {}
constants:
  annotations:
    revision: lastgood.dev/revision
    force: lastgood.dev/force-redeployment-reason
    write: lastgood.dev/write
    rotation: lastgood.dev/key-rotation
    restarted: lastgood.dev/controller-managers-restarted
  labels:
    trial: lastgood.dev/trial
    digest: lastgood.dev/revision-digest
  guards:
  - lastgood-namespace-guard
  - lastgood-garbage-collector-guard
  static pods:
    MONITOR: lastgood-monitor
    PREFLIGHT: lastgood-preflight
    STAND_IN: lastgood-stand-in
    CHECK: lastgood-check
  volumes: lastgood-
  patches:
  - kube-apiserver-lastgood-1+strategic.json
  - kube-apiserver-lastgood-2+json.json
  - join-
  nft:
    steering: lastgood_steering
    gate: lastgood_gate
    mark: 108
  monitor's variables:
    LASTGOOD_NODE_NAME: cp
    LASTGOOD_KUBERNETES_DIR: /etc/kubernetes
    LASTGOOD_MANIFEST: /srv/manifests/api.yaml
    LASTGOOD_KUBELET_DIR: /var/lib/kubelet
    LASTGOOD_POD_LOGS_DIR: /var/log/pods
    LASTGOOD_STAND_IN_PORT: '6444'
    LASTGOOD_PREFLIGHT_PORT: '6445'
  inquiry:
  - python
  - -m
  - lastgood.node.inquiry
  exit statuses:
    OK: 0
    ERROR: 1
    'NO': 3
    PENDING: 4
  output formats:
    TABLE: table
    JSON: json
