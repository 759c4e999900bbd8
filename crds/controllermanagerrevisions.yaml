# Generated from the models by `make crds`. Do not edit.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: controllermanagerrevisions.lastgood.dev
spec:
  group: lastgood.dev
  scope: Cluster
  names:
    kind: ControllerManagerRevision
    plural: controllermanagerrevisions
    singular: controllermanagerrevision
    categories:
    - lastgood
  versions:
  - name: v1alpha1
    served: true
    storage: true
    subresources:
      status: {}
    additionalPrinterColumns:
    - name: Verdict
      type: string
      jsonPath: .status.verdict
    - name: Failure
      type: string
      jsonPath: .status.reason
    - name: Age
      type: date
      jsonPath: .metadata.creationTimestamp
    - name: Reason
      type: string
      jsonPath: .spec.reason
      priority: 1
    - name: Digest
      type: string
      jsonPath: .spec.digest
      priority: 1
    - name: Message
      type: string
      jsonPath: .status.message
      priority: 1
    schema:
      openAPIV3Schema:
        description: A numbered, immutable snapshot of the ControllerManagerConfig. The operator creates it.
        properties:
          metadata:
            type: object
          spec:
            description: What a revision holds. It never changes.
            properties:
              number:
                description: The revision's number. Numbers count up from 1, and a new one is above any that a node
                  has seen.
                minimum: 1
                type: integer
              digest:
                description: Identifies the snapshot together with the content of its files.
                type: string
              reason:
                description: How it differs from the revision before.
                type: string
              snapshot:
                description: The settings and the list of files, taken from the config.
                properties:
                  args:
                    additionalProperties:
                      x-kubernetes-preserve-unknown-fields: true
                      nullable: true
                    description: Flags, as `name` or `--name`, applied on top of each node's own manifest. A value
                      is a string, boolean or integer; a list repeats the flag. feature-gates, runtime-config and
                      enable-admission-plugins are merged with the manifest's values, unless removeArgs names them
                      too.
                    maxProperties: 256
                    type: object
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
                          description: An absolute path. A read-only path must exist. A missing writable path is
                            created as a folder.
                          maxLength: 4095
                          type: string
                          x-kubernetes-validations:
                          - message: must be an absolute path with no ".." in it
                            rule: self.startsWith('/') && !self.matches(r'/\.\.(/|$)|\x00')
                        readOnly:
                          default: true
                          description: Set to false for a place that the server writes to, such as the folder of
                            an audit log.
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
                  resources:
                    description: Requests and limits of the server's container.
                    properties:
                      requests:
                        additionalProperties:
                          minimum: 0
                          pattern: ^([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$
                          x-kubernetes-int-or-string: true
                        description: 'What the node reserves for the server, for example `memory: 2Gi`. Quote a
                          decimal: `cpu: "0.5"`.'
                        maxProperties: 16
                        type: object
                        x-kubernetes-validations:
                        - message: a key is not a resource; use a name such as cpu or memory
                          messageExpression: '''"%s" is not a resource; use a name such as cpu or memory''.format([self.filter(key,
                            !(key.matches(r''^(cpu|memory|ephemeral-storage|hugepages-[0-9A-Za-z]+|[a-z0-9.-]+/[A-Za-z0-9_.-]+)$'')))[0]])'
                          rule: self.all(key, key.matches(r'^(cpu|memory|ephemeral-storage|hugepages-[0-9A-Za-z]+|[a-z0-9.-]+/[A-Za-z0-9_.-]+)$'))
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
                          description: Flags to remove, whether the node's own manifest, spec.args or an earlier
                            override sets them.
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
                      description: A file of a revision, without its content.
                      properties:
                        hostPath:
                          maxLength: 4095
                          type: string
                          x-kubernetes-validations:
                          - message: must be an absolute path with no ".." in it
                            rule: self.startsWith('/') && !self.matches(r'/\.\.(/|$)|\x00')
                          description: The file to copy on each node. If unset, the content is in the revision's
                            Secret.
                        secret:
                          default: false
                          description: Whether the content must be kept out of messages.
                          type: boolean
                      type: object
                    description: The files under /etc/lastgood, by name.
                    maxProperties: 64
                    type: object
                    x-kubernetes-validations:
                    - message: a key is not a file name; write name or folder/name in letters, digits, dashes, underscores
                        and dots, with no dot first. The limit is 253 characters, or 3 folders of 40 and a name
                        of 100
                      messageExpression: '''"%s" is not a file name; write name or folder/name in letters, digits,
                        dashes, underscores and dots, with no dot first. The limit is 253 characters, or 3 folders
                        of 40 and a name of 100''.format([self.filter(key, !(key.matches(r''^([A-Za-z0-9_-][A-Za-z0-9_.-]{0,252}|([A-Za-z0-9_-][A-Za-z0-9_.-]{0,39}/){1,3}[A-Za-z0-9_-][A-Za-z0-9_.-]{0,99})$'')))[0]])'
                      rule: self.all(key, key.matches(r'^([A-Za-z0-9_-][A-Za-z0-9_.-]{0,252}|([A-Za-z0-9_-][A-Za-z0-9_.-]{0,39}/){1,3}[A-Za-z0-9_-][A-Za-z0-9_.-]{0,99})$'))
                    - message: a key is both a file and the folder of another file; rename one of them
                      messageExpression: '''"%s" is both a file and the folder of another file; rename one of them''.format([self.filter(key,
                        !(!self.exists(other, other.startsWith(key + ''/''))))[0]])'
                      rule: self.all(key, !self.exists(other, other.startsWith(key + '/')))
                type: object
            required:
            - number
            - digest
            - reason
            type: object
            x-kubernetes-validations:
            - message: a revision is immutable; change the config
              rule: self == oldSelf
          status:
            description: The outcome of a revision's rollout.
            properties:
              verdict:
                type: string
                description: 'Complete once every node has run it. Failed once it has failed on a node; it is then
                  tried again only if its risk is accepted, or the node withdraws the failure. Known values: Complete,
                  Failed.'
              reason:
                description: 'How it failed. Known values: OperandFailedFallback, PreflightFailed, InstallerFailed,
                  FallbackFailed.'
                type: string
              refusal:
                description: The last refusal of a node to try this revision. Set only while there is no verdict.
                properties:
                  node:
                    description: The node that refused.
                    type: string
                  trial:
                    description: The id of the trial that was refused.
                    type: string
                  terms:
                    description: A digest of spec.rollout, spec.acceptRisks and the nodes' keys at the time of the
                      refusal. The revision is tried again when it changes.
                    type: string
                  retriable:
                    default: false
                    description: Whether the cause is on the node and not in the spec. If so, the node is asked
                      again periodically.
                    type: boolean
                  waitsFor:
                    items:
                      type: string
                    type: array
                    description: The components that must change first, if nothing else speaks against the revision.
                required:
                - node
                - trial
                - terms
                type: object
              message:
                description: Where and why it failed or was refused.
                type: string
              leftByHand:
                default: false
                description: Whether an admin replaced this revision on a node by manually restoring an earlier
                  one. If so, no node is rolled back to it.
                type: boolean
            type: object
        required:
        - spec
        type: object
