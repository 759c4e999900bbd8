# Generated from the models by `make crds`. Do not edit.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: controllermanagerconfigs.lastgood.dev
spec:
  group: lastgood.dev
  scope: Cluster
  names:
    kind: ControllerManagerConfig
    plural: controllermanagerconfigs
    singular: controllermanagerconfig
    categories:
    - lastgood
  versions:
  - name: v1alpha1
    served: true
    storage: true
    subresources:
      status: {}
    additionalPrinterColumns:
    - name: Revision
      type: integer
      jsonPath: .status.latestAvailableRevision
    - name: Ready
      type: string
      jsonPath: .status.conditions[?(@.type=="Ready")].status
    - name: Reason
      type: string
      jsonPath: .status.conditions[?(@.type=="Ready")].reason
    - name: Nodes
      type: integer
      jsonPath: .status.readyReplicas
    - name: Age
      type: date
      jsonPath: .metadata.creationTimestamp
    - name: Message
      type: string
      jsonPath: .status.conditions[?(@.type=="Ready")].message
      priority: 1
    schema:
      openAPIV3Schema:
        description: What every kube-controller-manager of this cluster should run with. There is at most one, named
          `cluster`. Without it, lastgood leaves that component alone.
        properties:
          metadata:
            type: object
          spec:
            description: What the component should run with on every control-plane node.
            properties:
              args:
                additionalProperties:
                  x-kubernetes-preserve-unknown-fields: true
                  nullable: true
                description: Flags, as `name` or `--name`, applied on top of each node's own manifest. A value is
                  a string, boolean or integer; a list repeats the flag. feature-gates, runtime-config and enable-admission-plugins
                  are merged with the manifest's values, unless removeArgs names them too.
                maxProperties: 256
                type: object
                default: {}
              removeArgs:
                description: Flags to remove from each node's own manifest.
                items:
                  type: string
                maxItems: 256
                type: array
              hostMounts:
                description: Files and folders of the node that the server needs.
                items:
                  description: A file or folder of the node, at the same path in the server's container.
                  properties:
                    path:
                      description: An absolute path. A read-only path must exist. A missing writable path is created
                        as a folder.
                      maxLength: 4095
                      type: string
                      x-kubernetes-validations:
                      - message: must be an absolute path with no ".." in it
                        rule: self.startsWith('/') && !self.matches(r'/\.\.(/|$)|\x00')
                    readOnly:
                      default: true
                      description: Set to false for a place that the server writes to, such as the folder of an
                        audit log.
                      type: boolean
                  required:
                  - path
                  type: object
                maxItems: 64
                type: array
              env:
                additionalProperties:
                  x-kubernetes-preserve-unknown-fields: true
                  nullable: true
                description: Environment variables of the server. A value is a string, boolean or integer.
                maxProperties: 256
                type: object
                default: {}
              resources:
                description: Requests and limits of the server's container.
                properties:
                  requests:
                    additionalProperties:
                      minimum: 0
                      pattern: ^([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$
                      x-kubernetes-int-or-string: true
                    description: 'What the node reserves for the server, for example `memory: 2Gi`. Quote a decimal:
                      `cpu: "0.5"`.'
                    maxProperties: 16
                    type: object
                    x-kubernetes-validations:
                    - message: a key is not a resource; use a name such as cpu or memory
                      messageExpression: '''"%s" is not a resource; use a name such as cpu or memory''.format([self.filter(key,
                        !(key.matches(r''^(cpu|memory|ephemeral-storage|hugepages-[0-9A-Za-z]+|[a-z0-9.-]+/[A-Za-z0-9_.-]+)$'')))[0]])'
                      rule: self.all(key, key.matches(r'^(cpu|memory|ephemeral-storage|hugepages-[0-9A-Za-z]+|[a-z0-9.-]+/[A-Za-z0-9_.-]+)$'))
                    default: {}
                  limits:
                    additionalProperties:
                      minimum: 0
                      pattern: ^([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$
                      x-kubernetes-int-or-string: true
                    description: What the server may use at most.
                    maxProperties: 16
                    type: object
                    x-kubernetes-validations:
                    - message: a key is not a resource; use a name such as cpu or memory
                      messageExpression: '''"%s" is not a resource; use a name such as cpu or memory''.format([self.filter(key,
                        !(key.matches(r''^(cpu|memory|ephemeral-storage|hugepages-[0-9A-Za-z]+|[a-z0-9.-]+/[A-Za-z0-9_.-]+)$'')))[0]])'
                      rule: self.all(key, key.matches(r'^(cpu|memory|ephemeral-storage|hugepages-[0-9A-Za-z]+|[a-z0-9.-]+/[A-Za-z0-9_.-]+)$'))
                    default: {}
                type: object
              nodeOverrides:
                description: Flags for some nodes only. Every match applies, in order, so the last one wins.
                items:
                  description: Flags for some nodes only.
                  properties:
                    name:
                      description: A name for this override in messages.
                      maxLength: 63
                      type: string
                    nodeSelector:
                      additionalProperties:
                        type: string
                      description: Labels that a node must all have. Without any, every node matches.
                      type: object
                    args:
                      additionalProperties:
                        x-kubernetes-preserve-unknown-fields: true
                        nullable: true
                      description: Flags that replace those of the same name in spec.args and in earlier overrides.
                      maxProperties: 256
                      type: object
                    removeArgs:
                      description: Flags to remove, whether the node's own manifest, spec.args or an earlier override
                        sets them.
                      items:
                        type: string
                      maxItems: 256
                      type: array
                  type: object
                maxItems: 64
                type: array
              forceRedeploymentReason:
                description: Changing this text creates a new revision and restarts the servers.
                maxLength: 1024
                type: string
              files:
                additionalProperties:
                  description: Where a file's content comes from. Set exactly one field.
                  properties:
                    content:
                      type: string
                      description: The file's text. Anyone who can read this resource can read it.
                    configMapKeyRef:
                      description: A key of a ConfigMap in lastgood's namespace.
                      properties:
                        name:
                          description: The object's name.
                          maxLength: 253
                          pattern: ^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$
                          type: string
                        key:
                          description: The key whose value becomes the file.
                          pattern: ^[A-Za-z0-9_.-]{1,253}$
                          type: string
                      required:
                      - name
                      - key
                      type: object
                    secretKeyRef:
                      description: A key of a Secret in lastgood's namespace.
                      properties:
                        name:
                          description: The object's name.
                          maxLength: 253
                          pattern: ^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$
                          type: string
                        key:
                          description: The key whose value becomes the file.
                          pattern: ^[A-Za-z0-9_.-]{1,253}$
                          type: string
                      required:
                      - name
                      - key
                      type: object
                    hostPath:
                      maxLength: 4095
                      type: string
                      x-kubernetes-validations:
                      - message: must be an absolute path with no ".." in it
                        rule: self.startsWith('/') && !self.matches(r'/\.\.(/|$)|\x00')
                      description: A file on each node, copied when a revision reaches that node. It never enters
                        etcd.
                  type: object
                  x-kubernetes-validations:
                  - message: give exactly one of content, configMapKeyRef, secretKeyRef and hostPath
                    rule: '[has(self.content), has(self.configMapKeyRef), has(self.secretKeyRef), has(self.hostPath)].exists_one(given,
                      given)'
                description: Files by name, such as `audit.yaml` or `policies/pods.yaml`. The server finds them,
                  read-only, under /etc/lastgood. At most 1 MiB in all.
                maxProperties: 64
                type: object
                x-kubernetes-validations:
                - message: a key is not a file name; write name or folder/name in letters, digits, dashes, underscores
                    and dots, with no dot first. The limit is 253 characters, or 3 folders of 40 and a name of 100
                  messageExpression: '''"%s" is not a file name; write name or folder/name in letters, digits, dashes,
                    underscores and dots, with no dot first. The limit is 253 characters, or 3 folders of 40 and
                    a name of 100''.format([self.filter(key, !(key.matches(r''^([A-Za-z0-9_-][A-Za-z0-9_.-]{0,252}|([A-Za-z0-9_-][A-Za-z0-9_.-]{0,39}/){1,3}[A-Za-z0-9_-][A-Za-z0-9_.-]{0,99})$'')))[0]])'
                  rule: self.all(key, key.matches(r'^([A-Za-z0-9_-][A-Za-z0-9_.-]{0,252}|([A-Za-z0-9_-][A-Za-z0-9_.-]{0,39}/){1,3}[A-Za-z0-9_-][A-Za-z0-9_.-]{0,99})$'))
                - message: a key is both a file and the folder of another file; rename one of them
                  messageExpression: '''"%s" is both a file and the folder of another file; rename one of them''.format([self.filter(key,
                    !(!self.exists(other, other.startsWith(key + ''/''))))[0]])'
                  rule: self.all(key, !self.exists(other, other.startsWith(key + '/')))
                default: {}
              rollout:
                description: How revisions are rolled out to the nodes. Changing this creates no revision.
                properties:
                  startupTimeoutSeconds:
                    default: 120
                    description: How long a new instance may take to start, to get ready, and as a leader to pass
                      its checks.
                    maximum: 1800
                    minimum: 10
                    type: integer
                  soakSeconds:
                    default: 10
                    description: How long a new instance must stay ready before its revision becomes the last known
                      good one.
                    maximum: 3600
                    minimum: 0
                    type: integer
                  preflight:
                    default: true
                    description: Whether to test the new configuration first, in a second instance that can change
                      nothing.
                    type: boolean
                  paused:
                    default: false
                    description: If true, the operator starts no new trial. A running one finishes, and nodes still
                      fall back.
                    type: boolean
                type: object
              acceptRisks:
                description: Entries that overrule a safety rule's refusal. Copy each from the refusal's message.
                  An entry applies to the change that was refused, and again when that revision is put back on after
                  an upgrade.
                items:
                  maxLength: 1024
                  type: string
                maxItems: 64
                type: array
              revisionHistoryLimit:
                default: 10
                description: How many revisions to keep, in the API and on each node, in addition to those still
                  in use.
                maximum: 100
                minimum: 1
                type: integer
            type: object
          status:
            description: The state of the rollout.
            properties:
              observedGeneration:
                default: -1
                description: The generation that this status is about.
                type: integer
              latestAvailableRevision:
                default: 0
                description: The newest revision.
                type: integer
              latestAvailableRevisionReason:
                description: Why the newest revision was created.
                type: string
              readyReplicas:
                default: 0
                description: On how many nodes the component is ready.
                type: integer
              nodeStatuses:
                description: One entry for each control-plane node.
                items:
                  description: The rollout's state on one node. The fields about a failure stay after a later success.
                  properties:
                    nodeName:
                      description: The name of the node.
                      type: string
                    currentRevision:
                      default: 0
                      description: The revision that the node runs.
                      type: integer
                    targetRevision:
                      default: 0
                      description: The revision that the node is installing; 0 if none.
                      type: integer
                    hold:
                      type: string
                      description: Why the node cannot start a trial now.
                    drift:
                      type: string
                      description: What lastgood did about the latest outside change to the manifest, such as an
                        upgrade or an edit.
                    driftChanges:
                      items:
                        type: string
                      type: array
                      description: What that outside change altered in the manifest.
                    standIn:
                      type: string
                      description: Whether a stand-in answered clients during the node's latest trial, and if not,
                        why.
                    restartRisks:
                      items:
                        type: string
                      type: array
                      description: Why the node's server would fail to start if it restarted. Unset if the agent
                        does not check this.
                    lastTrial:
                      description: The last trial that ended on this node. It stays while the next one runs.
                      properties:
                        id:
                          description: The trial's id, as in the node's own resource.
                          type: string
                        revision:
                          description: The revision that was tried.
                          type: integer
                        version:
                          type: string
                          description: The version of Kubernetes that was tried, if the trial was part of an upgrade.
                        operation:
                          type: string
                          description: Renew or Restart, if the trial was part of a maintenance.
                        outcome:
                          description: How it ended, as in the node's own resource.
                          type: string
                        endTime:
                          description: When the trial finished its clean-up.
                          format: date-time
                          type: string
                        unavailableSeconds:
                          type: number
                          description: For how long clients got no answer on this node, or a component with a leader
                            had none.
                        unmeasuredSeconds:
                          type: number
                          description: For how long nothing was measured, as while the node restarted.
                        checksRun:
                          type: integer
                          description: How many client checks compared the new server with the old one.
                        checksNotRun:
                          items:
                            type: string
                          type: array
                          description: The client checks that could not run, each with the cause.
                      required:
                      - id
                      - revision
                      - outcome
                      - endTime
                      type: object
                    lastFailedRevision:
                      type: integer
                      description: The last revision that failed on this node.
                    lastFailedReason:
                      description: 'How that revision failed. Known values: OperandFailedFallback, PreflightFailed,
                        InstallerFailed, FallbackFailed.'
                      type: string
                    lastFailedRevisionErrors:
                      items:
                        type: string
                      type: array
                      description: What went wrong, quoted from the server's log where possible.
                    lastFailedTime:
                      format: date-time
                      type: string
                      description: When that revision failed.
                    lastFallbackCount:
                      type: integer
                      description: How often this node fell back from that revision.
                  required:
                  - nodeName
                  type: object
                type: array
              warnings:
                description: What is legitimate but probably not meant in the configuration that any node runs.
                  Each is listed once; the nodes' own resources show where it applies.
                items:
                  description: Something about a configuration that is legitimate, but probably not meant. It stops
                    nothing.
                  properties:
                    reason:
                      description: What it is, as one word for programs.
                      type: string
                    message:
                      description: What follows from it, and how to fix it.
                      type: string
                  required:
                  - reason
                  - message
                  type: object
                type: array
              waiting:
                description: Since when the rollout has made no progress. Unset while it waits for nothing.
                properties:
                  state:
                    description: A digest of the rollout's state. A change of it counts as progress.
                    type: string
                  since:
                    description: When the digest last changed.
                    format: date-time
                    type: string
                required:
                - state
                - since
                type: object
              conditions:
                description: Available, Progressing and Degraded, and also Ready and Stalled for tools that use
                  kstatus.
                items:
                  description: One aspect of a resource's state.
                  properties:
                    type:
                      description: Which aspect.
                      type: string
                    status:
                      description: Whether it holds.
                      enum:
                      - 'True'
                      - 'False'
                      - Unknown
                      type: string
                    reason:
                      description: Why, as one word for programs.
                      type: string
                    message:
                      description: Why, for people.
                      type: string
                    lastTransitionTime:
                      description: When the status last changed.
                      format: date-time
                      type: string
                    observedGeneration:
                      minimum: 0
                      type: integer
                      description: The generation that it was derived from.
                  required:
                  - type
                  - status
                  - reason
                  - lastTransitionTime
                  type: object
                type: array
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys:
                - type
            type: object
            default:
              observedGeneration: -1
        type: object
        x-kubernetes-validations:
        - rule: self.metadata.name == 'cluster'
          message: metadata.name must be "cluster"
