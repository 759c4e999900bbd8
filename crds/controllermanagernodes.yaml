# Generated from the models by `make crds`. Do not edit.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: controllermanagernodes.lastgood.dev
spec:
  group: lastgood.dev
  scope: Cluster
  names:
    kind: ControllerManagerNode
    plural: controllermanagernodes
    singular: controllermanagernode
    categories:
    - lastgood
  versions:
  - name: v1alpha1
    served: true
    storage: true
    subresources:
      status: {}
    additionalPrinterColumns:
    - name: Ready
      type: boolean
      jsonPath: .status.ready
    - name: Current
      type: integer
      jsonPath: .status.current.number
    - name: Trial
      type: integer
      jsonPath: .status.trial.revision.number
    - name: Step
      type: string
      jsonPath: .status.trial.step
    - name: Outcome
      type: string
      jsonPath: .status.trial.outcome
    - name: Age
      type: date
      jsonPath: .metadata.creationTimestamp
    - name: Address
      type: string
      jsonPath: .status.address
      priority: 1
    - name: Heartbeat
      type: date
      jsonPath: .status.lastHeartbeatTime
      priority: 1
    - name: Hold
      type: string
      jsonPath: .status.hold
      priority: 1
    schema:
      openAPIV3Schema:
        description: One node's kube-controller-manager. It exists while there is a ControllerManagerConfig.
        properties:
          metadata:
            type: object
          spec:
            description: What the operator asks of this node.
            properties:
              target:
                description: The latest request.
                properties:
                  id:
                    description: Unique to this request. The trial gets the same id.
                    type: string
                  after:
                    description: The id of the node's last trial when the request was made.
                    type: string
                  revision:
                    description: What to install.
                    properties:
                      number:
                        description: The revision's number.
                        type: integer
                      digest:
                        description: The revision's digest.
                        type: string
                      overrides:
                        description: The positions in nodeOverrides that match this node.
                        items:
                          type: integer
                        type: array
                    required:
                    - number
                    - digest
                    type: object
                  attempt:
                    default: 1
                    description: Counts up while trials of this revision are inconclusive, or are refused for a
                      cause on the node.
                    type: integer
                  proven:
                    default: false
                    description: Every node ran this revision before. Of the rules only key safety applies, and
                      the client checks run only on a base that someone else has just written.
                    type: boolean
                  options:
                    description: How to try it.
                    properties:
                      startupTimeoutSeconds:
                        default: 120
                        description: How long a new instance may take to start, to get ready, and as a leader to
                          pass its checks.
                        maximum: 1800
                        minimum: 10
                        type: integer
                      soakSeconds:
                        default: 10
                        description: How long a new instance must stay ready before its revision becomes the last
                          known good one.
                        maximum: 3600
                        minimum: 0
                        type: integer
                      drainSeconds:
                        default: 6
                        description: How long the old server may take, at most, to finish its requests after it
                          has closed its port.
                        maximum: 120
                        minimum: 0
                        type: integer
                      standIn:
                        enum:
                        - Auto
                        - Always
                        - Never
                        type: string
                        default: Auto
                        description: Whether a temporary second server, the stand-in, answers clients during the
                          restart. Auto restarts without one if memory is short or connections cannot be steered
                          to it. Always refuses the trial in those cases.
                      preflight:
                        default: true
                        description: Whether to test the new configuration first, in a second instance that can
                          change nothing.
                        type: boolean
                    type: object
                  acceptRisks:
                    description: The refusals that the admin has overruled.
                    items:
                      type: string
                    type: array
                  checks:
                    items:
                      description: A request that a new server must answer as expected, or its trial falls back.
                      properties:
                        name:
                          description: Names the check in messages and in acceptRisks.
                          maxLength: 63
                          type: string
                          x-kubernetes-validations:
                          - message: must be up to 63 lower-case letters, digits and dashes, such as sso-login
                            rule: self.matches(r'^([a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?)$')
                        as:
                          description: Who sends the request. Set exactly one field. Without this, the request is
                            anonymous.
                          properties:
                            tokenSecretKeyRef:
                              description: A bearer token.
                              properties:
                                name:
                                  description: 'The Secret''s name. It must have the label `lastgood.dev/checks:
                                    "true"`.'
                                  maxLength: 253
                                  pattern: ^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$
                                  type: string
                                key:
                                  description: The key that holds the value.
                                  pattern: ^[A-Za-z0-9_.-]{1,253}$
                                  type: string
                              required:
                              - name
                              - key
                              type: object
                            clientCredentials:
                              description: A token from an OAuth 2.0 login with the client-credentials grant.
                              properties:
                                tokenURL:
                                  description: The token endpoint. Its certificate is verified, and no redirect
                                    is followed.
                                  maxLength: 1024
                                  type: string
                                  x-kubernetes-validations:
                                  - message: must be an HTTPS address such as https://sso.example/token, with no
                                      user, password, space or "#"
                                    rule: self.matches(r'^(https://([A-Za-z0-9][A-Za-z0-9.-]*|\[[0-9A-Fa-f:.]+\])(:[0-9]{1,5})?(/[!$-~]*)?)$')
                                clientID:
                                  description: The client's id.
                                  maxLength: 256
                                  type: string
                                  x-kubernetes-validations:
                                  - message: must be a name on one line, with no space at either end
                                    rule: self.matches(r'^([^\x00-\x20\x7f]([^\x00-\x1f\x7f]*[^\x00-\x20\x7f])?)$')
                                secretKeyRef:
                                  description: The client's secret.
                                  properties:
                                    name:
                                      description: 'The Secret''s name. It must have the label `lastgood.dev/checks:
                                        "true"`.'
                                      maxLength: 253
                                      pattern: ^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$
                                      type: string
                                    key:
                                      description: The key that holds the value.
                                      pattern: ^[A-Za-z0-9_.-]{1,253}$
                                      type: string
                                  required:
                                  - name
                                  - key
                                  type: object
                              required:
                              - tokenURL
                              - clientID
                              - secretKeyRef
                              type: object
                            impersonate:
                              description: A user whom the node's admin.conf impersonates. This tests authorization
                                and admission only.
                              properties:
                                user:
                                  description: The user's name, with any prefix.
                                  maxLength: 256
                                  type: string
                                  x-kubernetes-validations:
                                  - message: must be a name on one line, with no space at either end
                                    rule: self.matches(r'^([^\x00-\x20\x7f]([^\x00-\x1f\x7f]*[^\x00-\x20\x7f])?)$')
                                groups:
                                  description: The user's groups.
                                  items:
                                    maxLength: 256
                                    type: string
                                    x-kubernetes-validations:
                                    - message: must be a name on one line, with no space at either end
                                      rule: self.matches(r'^([^\x00-\x20\x7f]([^\x00-\x1f\x7f]*[^\x00-\x20\x7f])?)$')
                                  maxItems: 32
                                  type: array
                              required:
                              - user
                              type: object
                          type: object
                          x-kubernetes-validations:
                          - message: give exactly one of tokenSecretKeyRef, clientCredentials and impersonate; to
                              be anonymous, leave out as
                            rule: '[has(self.tokenSecretKeyRef), has(self.clientCredentials), has(self.impersonate)].exists_one(given,
                              given)'
                        request:
                          description: What to send.
                          properties:
                            method:
                              default: GET
                              description: GET, POST, PUT or PATCH. A write is always a dry run.
                              maxLength: 16
                              type: string
                              x-kubernetes-validations:
                              - message: must be GET, POST, PUT or PATCH, in capitals. A check cannot delete; read
                                  or patch the object instead
                                rule: self in ["GET", "POST", "PUT", "PATCH"]
                            path:
                              description: The path, with any query. No watch, exec, attach, port-forward or proxy.
                              maxLength: 1024
                              type: string
                              x-kubernetes-validations:
                              - message: must be a plain path such as /api/v1/namespaces/shop/pods, with no host,
                                  "//", "..", "%" or space
                                rule: self.matches(r'^((/|(/\.?[A-Za-z0-9_:@~+=,-][A-Za-z0-9_:@~+=,.-]*)+/?)(\?[^\n]*)?)$')
                              - message: 'may have only these in its query, with spaces written as %20: labelSelector,
                                  fieldSelector, limit, resourceVersion, resourceVersionMatch, fieldManager, fieldValidation,
                                  timeout, container, tailLines, limitBytes, verbose, exclude and dryRun=All. A
                                  check cannot watch or follow; remove the rest'
                                rule: self.matches(r'^([^?]*(\?(dryRun=All|(labelSelector|fieldSelector|limit|resourceVersion|resourceVersionMatch|fieldManager|fieldValidation|timeout|container|tailLines|limitBytes|verbose|exclude)(=[A-Za-z0-9_.,:=!()/+~%-]*)?)(&(dryRun=All|(labelSelector|fieldSelector|limit|resourceVersion|resourceVersionMatch|fieldManager|fieldValidation|timeout|container|tailLines|limitBytes|verbose|exclude)(=[A-Za-z0-9_.,:=!()/+~%-]*)?))*)?)$')
                              - message: cannot be a watch, exec, attach, port-forward or proxy; get or list the
                                  object instead
                                rule: '!self.matches(r''(?i)^/(api|apis/[^/?]+)/[^/?]+/(watch|proxy|(namespaces/[^/?]+/)?[^/?]+/[^/?]+/(exec|attach|portforward|proxy))([/?]|$)'')'
                            body:
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                              description: The object of a POST or PUT, or the JSON merge patch of a PATCH.
                          required:
                          - path
                          type: object
                          x-kubernetes-validations:
                          - message: POST, PUT and PATCH need a body, and no other method takes one; add or remove
                              body
                            rule: has(self.body) == (has(self.method) && self.method in ['POST', 'PUT', 'PATCH'])
                          - message: a write must go to a resource below /api/v1/ or /apis/GROUP/VERSION/; nothing
                              else has a dry run
                            rule: '!has(self.body) || self.path.matches(r''^/(api/v1|apis/[a-z0-9.-]+/[a-z0-9]+)/[a-z]'')'
                        expect:
                          description: What the new server must answer, whatever the old one did. Without this,
                            the same status as before.
                          properties:
                            status:
                              maximum: 599
                              minimum: 200
                              type: integer
                              description: The HTTP status.
                            user:
                              maxLength: 256
                              type: string
                              x-kubernetes-validations:
                              - message: must be a name on one line, with no space at either end
                                rule: self.matches(r'^([^\x00-\x20\x7f]([^\x00-\x1f\x7f]*[^\x00-\x20\x7f])?)$')
                              description: The name that the server must know the client by, with any prefix.
                          type: object
                          x-kubernetes-validations:
                          - message: give status, user or both; to expect the same status as before the change,
                              leave out expect
                            rule: has(self.status) || has(self.user)
                      required:
                      - name
                      - request
                      type: object
                      x-kubernetes-validations:
                      - message: an anonymous client cannot ask who it is; add as, or remove expect.user
                        rule: has(self.__as__) || !has(self.expect) || !has(self.expect.user)
                    maxItems: 32
                    type: array
                    x-kubernetes-validations:
                    - message: two checks have the same name; rename one
                      rule: self.all(one, self.exists_one(other, other.name == one.name))
                    description: The admin's own checks, if there are any. An older agent ignores them.
                  version:
                    description: Set if the node is to try another version of Kubernetes, with the revision that
                      it runs.
                    properties:
                      before:
                        description: What the instance runs, and falls back to.
                        properties:
                          binary:
                            description: The release in its image's tag, such as v1.34.3.
                            type: string
                          emulated:
                            description: The minor version that lastgood makes it emulate, such as 1.33. Empty if
                              there is none.
                            type: string
                        required:
                        - binary
                        type: object
                      after:
                        description: What it tries. If the two are equal, the trial restarts nothing, and only ends
                          probation.
                        properties:
                          binary:
                            description: The release in its image's tag, such as v1.34.3.
                            type: string
                          emulated:
                            description: The minor version that lastgood makes it emulate, such as 1.33. Empty if
                              there is none.
                            type: string
                        required:
                        - binary
                        type: object
                      terms:
                        description: A digest of the spec's version, acceptRisks and retry. A failure counts until
                          it changes.
                        type: string
                      generation:
                        default: 0
                        description: The generation of the ControlPlaneVersion that asked for it.
                        type: integer
                    required:
                    - before
                    - after
                    - terms
                    type: object
                  task:
                    description: Set if the node is to renew its certificates, restart the revision that it runs,
                      or eject it.
                    properties:
                      id:
                        description: Identifies the request, and the task in it.
                        type: string
                      operation:
                        enum:
                        - Renew
                        - Restart
                        - Copy
                        - Move
                        - Upload
                        - Verify
                        type: string
                        description: What to do.
                      due:
                        description: The certificates for whose sake it renews. If there are any, no certificate
                          is replaced by one that expires earlier, and none at all unless these would last longer.
                        items:
                          type: string
                        type: array
                    required:
                    - id
                    - operation
                    type: object
                required:
                - id
                - revision
                type: object
              revisionHistoryLimit:
                default: 10
                description: How many revisions to keep on disk, beside those still in use.
                type: integer
              upgradeCheck:
                description: A version to check for all of the node's components. Only an APIServerNode has it.
                properties:
                  version:
                    description: What they are to run.
                    properties:
                      binary:
                        description: The release in its image's tag, such as v1.34.3.
                        type: string
                      emulated:
                        description: The minor version that lastgood makes it emulate, such as 1.33. Empty if there
                          is none.
                        type: string
                    required:
                    - binary
                    type: object
                  terms:
                    description: Identifies the generation of the ControlPlaneVersion that asked for it.
                    type: string
                  attempt:
                    default: 1
                    description: Counts up each time that the same check is asked for.
                    type: integer
                  acceptRisks:
                    description: The refusals that the admin has overruled.
                    items:
                      type: string
                    type: array
                required:
                - version
                - terms
                type: object
            type: object
          status:
            description: What this node's agent reports.
            properties:
              lastHeartbeatTime:
                format: date-time
                type: string
                description: When the agent last reported.
              address:
                description: The server's own address and port.
                type: string
              ready:
                default: false
                description: Whether the real server is ready. A stand-in does not count.
                type: boolean
              current:
                description: The last known good revision.
                properties:
                  number:
                    description: The revision's number.
                    type: integer
                  digest:
                    description: The revision's digest.
                    type: string
                  overrides:
                    description: The positions in nodeOverrides that match this node.
                    items:
                      type: integer
                    type: array
                required:
                - number
                - digest
                type: object
              overlayMissing:
                default: false
                description: Someone replaced the manifest with one that lacks the current revision, which needs
                  a new trial.
                type: boolean
              highestRevision:
                default: 0
                description: The highest number that this node has seen.
                type: integer
              hold:
                description: Why this node cannot start a trial now; empty if it can.
                type: string
              restartRisks:
                description: 'Why the server would not start again: a file that it needs is gone, or would not survive
                  a reboot.'
                items:
                  type: string
                type: array
              warnings:
                description: What is legitimate but probably not meant in the current revision, as this node runs
                  it.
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
              clients:
                description: How real clients fare with the current revision. Unset if they are not watched.
                properties:
                  compared:
                    default: false
                    description: Whether the first comparison with their earlier traffic is over, or failed. The
                      next node waits.
                    type: boolean
                  lockOut:
                    description: Set while some seem to be locked out. The revision then goes to no further node.
                    properties:
                      message:
                        description: What they lost, and what to do.
                        type: string
                      risk:
                        description: The entry of acceptRisks that lets the rollout go on.
                        type: string
                    required:
                    - message
                    - risk
                    type: object
                type: object
              restoredByHand:
                default: false
                description: Whether an admin restored the current revision on the node, and no trial has replaced
                  it since.
                type: boolean
              trial:
                description: The running trial, or else the last one.
                properties:
                  id:
                    description: The id of the target; a new one if the node began it by itself, to fix a server
                      that is down.
                    type: string
                  revision:
                    description: The revision on trial.
                    properties:
                      number:
                        description: The revision's number.
                        type: integer
                      digest:
                        description: The revision's digest.
                        type: string
                      overrides:
                        description: The positions in nodeOverrides that match this node.
                        items:
                          type: integer
                        type: array
                    required:
                    - number
                    - digest
                    type: object
                  version:
                    description: Set if another version of Kubernetes is on trial. Its failure is not the revision's.
                    properties:
                      before:
                        description: What the instance runs, and falls back to.
                        properties:
                          binary:
                            description: The release in its image's tag, such as v1.34.3.
                            type: string
                          emulated:
                            description: The minor version that lastgood makes it emulate, such as 1.33. Empty if
                              there is none.
                            type: string
                        required:
                        - binary
                        type: object
                      after:
                        description: What it tries. If the two are equal, the trial restarts nothing, and only ends
                          probation.
                        properties:
                          binary:
                            description: The release in its image's tag, such as v1.34.3.
                            type: string
                          emulated:
                            description: The minor version that lastgood makes it emulate, such as 1.33. Empty if
                              there is none.
                            type: string
                        required:
                        - binary
                        type: object
                      terms:
                        description: A digest of the spec's version, acceptRisks and retry. A failure counts until
                          it changes.
                        type: string
                      generation:
                        default: 0
                        description: The generation of the ControlPlaneVersion that asked for it.
                        type: integer
                    required:
                    - before
                    - after
                    - terms
                    type: object
                  task:
                    description: Set if it is a task of a maintenance, such as a restart. Its failure is not the
                      revision's.
                    properties:
                      id:
                        description: Identifies the request, and the task in it.
                        type: string
                      operation:
                        type: string
                        description: 'What to do. Known values: Renew, Restart, Copy, Move, Upload, Verify.'
                      due:
                        description: The certificates for whose sake it renews. If there are any, no certificate
                          is replaced by one that expires earlier, and none at all unless these would last longer.
                        items:
                          type: string
                        type: array
                    required:
                    - id
                    - operation
                    type: object
                  step:
                    type: string
                    description: 'The step being taken. Every trial is at Preflight until its monitor runs, also
                      with the pre-flight off. Done means that the trial has also cleaned up. Known values: Preflight,
                      StandIn, Swap, Judge, Promote, FallBack, Verify, CleanUp, Done.'
                  outcome:
                    type: string
                    description: 'How it ended. Known values: Promoted, Unchanged, Refused, Failed, Inconclusive,
                      Superseded.'
                  message:
                    description: Why it ended so.
                    type: string
                  standIn:
                    description: Whether a stand-in answered during the swap, and why not if none did.
                    type: string
                  standInUsed:
                    type: boolean
                    description: Whether new connections were steered to a stand-in. An older agent leaves it unset.
                  retriable:
                    default: false
                    description: Whether it was refused for a cause on the node, and may pass later with the same
                      spec.
                    type: boolean
                  waitsFor:
                    items:
                      type: string
                    type: array
                    description: The components that must change first, if it was refused for no other cause.
                  availability:
                    description: Whether the API kept answering. Unset if the trial needed no monitor.
                    properties:
                      unavailableSeconds:
                        default: 0
                        description: For how long clients got no answer, or a component with a leader had none.
                        type: number
                      unmeasuredSeconds:
                        default: 0
                        description: For how long nothing was measured, as while the node restarted.
                        type: number
                    type: object
                  checks:
                    description: Which client checks ran. Unset until the new server has faced them.
                    properties:
                      ran:
                        default: 0
                        description: How many checks compared the new server's answer with the old server's.
                        type: integer
                      notRun:
                        description: The checks that could not, which stop no change.
                        items:
                          description: A client check that could not judge the revision.
                          properties:
                            check:
                              description: Which check.
                              type: string
                            message:
                              description: Why it could not.
                              type: string
                          required:
                          - check
                          - message
                          type: object
                        type: array
                      declared:
                        items:
                          type: string
                        type: array
                        description: The target's checks that this report covers, run or not. An older agent leaves
                          it unset.
                    type: object
                  startTime:
                    description: When it began.
                    format: date-time
                    type: string
                  stepTime:
                    description: When the current step began.
                    format: date-time
                    type: string
                required:
                - id
                - revision
                - step
                - startTime
                - stepTime
                type: object
              lastFailure:
                description: The last revision that failed here. It stays after a later success.
                properties:
                  revision:
                    description: The revision.
                    properties:
                      number:
                        description: The revision's number.
                        type: integer
                      digest:
                        description: The revision's digest.
                        type: string
                      overrides:
                        description: The positions in nodeOverrides that match this node.
                        items:
                          type: integer
                        type: array
                    required:
                    - number
                    - digest
                    type: object
                  reason:
                    description: 'How it failed. Known values: OperandFailedFallback, PreflightFailed, InstallerFailed,
                      FallbackFailed.'
                    type: string
                  errors:
                    description: What went wrong, in the server's own words where it left any.
                    items:
                      type: string
                    type: array
                  time:
                    description: When it failed.
                    format: date-time
                    type: string
                  fallbackCount:
                    default: 0
                    description: How often the node fell back from it.
                    type: integer
                  risk:
                    type: string
                    description: The entry of acceptRisks that lets the revision be tried again; empty if none does.
                      An older agent leaves it unset.
                required:
                - revision
                - reason
                - errors
                - time
                type: object
              drift:
                description: The latest change to the live manifest that lastgood did not make.
                properties:
                  state:
                    type: string
                    description: 'Waiting until its author has finished; then Adopted as the base, or SetAside if
                      it stays broken. Known values: Waiting, Adopted, SetAside.'
                  since:
                    description: When it was noticed.
                    format: date-time
                    type: string
                  changes:
                    description: How it differs from the last known good manifest.
                    items:
                      type: string
                    type: array
                  message:
                    description: What becomes of it, and why.
                    type: string
                required:
                - state
                - since
                - message
                type: object
              keys:
                description: What key safety needs to know of this node.
                properties:
                  running:
                    description: The keys of the last known good configuration.
                    properties:
                      writes:
                        description: What it encrypts, signs and issues with.
                        items:
                          type: string
                        type: array
                      reads:
                        description: What it can decrypt and accepts.
                        items:
                          type: string
                        type: array
                    type: object
                  ledger:
                    description: Every write key of every revision that began a trial, failed ones too. Never pruned.
                    items:
                      type: string
                    type: array
                type: object
              shared:
                description: What the other components must agree with. An older agent leaves it unset.
                properties:
                  featureGates:
                    additionalProperties:
                      type: boolean
                    description: The gates that its flags name.
                    type: object
                  serviceRanges:
                    description: The ranges of the Services' addresses.
                    items:
                      type: string
                    type: array
                  tokenKeys:
                    description: Fingerprints of the token keys that a server accepts, or that a controller manager
                      signs with.
                    items:
                      type: string
                    type: array
                  clientCAs:
                    description: Fingerprints of the CAs whose clients a server accepts, or with which a controller
                      manager signs.
                    items:
                      type: string
                    type: array
                  serverCAs:
                    description: Fingerprints of the CAs behind a server's certificate, or that a controller manager
                      gives to pods.
                    items:
                      type: string
                    type: array
                type: object
              leader:
                description: Set while this node's controller manager or scheduler is the leader, outside a trial.
                properties:
                  image:
                    description: The image that it runs.
                    type: string
                  controllers:
                    items:
                      type: string
                    type: array
                    description: The controllers that a controller manager has started.
                required:
                - image
                type: object
              version:
                description: The version of Kubernetes. Unset if the image's tag names none, or the agent is older.
                properties:
                  running:
                    description: The version of the last known good manifest.
                    properties:
                      binary:
                        description: The release in its image's tag, such as v1.34.3.
                        type: string
                      emulated:
                        description: The minor version that lastgood makes it emulate, such as 1.33. Empty if there
                          is none.
                        type: string
                    required:
                    - binary
                    type: object
                  manifest:
                    description: Identifies that manifest. A check is valid only for the manifest that it was made
                      from.
                    type: string
                  earlier:
                    description: The releases that lastgood upgraded it from, and whose manifests the node keeps.
                      Newest first.
                    items:
                      type: string
                    type: array
                  finalizeBegun:
                    default: false
                    description: Whether this binary has been started without emulation, even if that trial failed.
                    type: boolean
                  fallback:
                    description: The other version that it falls back to, if it keeps crashing during probation.
                    properties:
                      binary:
                        description: The release in its image's tag, such as v1.34.3.
                        type: string
                      emulated:
                        description: The minor version that lastgood makes it emulate, such as 1.33. Empty if there
                          is none.
                        type: string
                    required:
                    - binary
                    type: object
                  failure:
                    description: The last trial of another version that did not pass.
                    properties:
                      change:
                        description: What was tried.
                        properties:
                          before:
                            description: What the instance runs, and falls back to.
                            properties:
                              binary:
                                description: The release in its image's tag, such as v1.34.3.
                                type: string
                              emulated:
                                description: The minor version that lastgood makes it emulate, such as 1.33. Empty
                                  if there is none.
                                type: string
                            required:
                            - binary
                            type: object
                          after:
                            description: What it tries. If the two are equal, the trial restarts nothing, and only
                              ends probation.
                            properties:
                              binary:
                                description: The release in its image's tag, such as v1.34.3.
                                type: string
                              emulated:
                                description: The minor version that lastgood makes it emulate, such as 1.33. Empty
                                  if there is none.
                                type: string
                            required:
                            - binary
                            type: object
                          terms:
                            description: A digest of the spec's version, acceptRisks and retry. A failure counts
                              until it changes.
                            type: string
                          generation:
                            default: 0
                            description: The generation of the ControlPlaneVersion that asked for it.
                            type: integer
                        required:
                        - before
                        - after
                        - terms
                        type: object
                      reason:
                        description: 'How it failed. Unset if it was refused. Known values: OperandFailedFallback,
                          PreflightFailed, InstallerFailed, FallbackFailed.'
                        type: string
                      message:
                        description: What went wrong.
                        type: string
                    required:
                    - change
                    - message
                    type: object
                required:
                - running
                - manifest
                type: object
              upgradeCheck:
                description: The answer to the latest check of a version that has ended.
                properties:
                  request:
                    description: What was asked.
                    properties:
                      version:
                        description: What they are to run.
                        properties:
                          binary:
                            description: The release in its image's tag, such as v1.34.3.
                            type: string
                          emulated:
                            description: The minor version that lastgood makes it emulate, such as 1.33. Empty if
                              there is none.
                            type: string
                        required:
                        - binary
                        type: object
                      terms:
                        description: Identifies the generation of the ControlPlaneVersion that asked for it.
                        type: string
                      attempt:
                        default: 1
                        description: Counts up each time that the same check is asked for.
                        type: integer
                      acceptRisks:
                        description: The refusals that the admin has overruled.
                        items:
                          type: string
                        type: array
                    required:
                    - version
                    - terms
                    type: object
                  time:
                    description: When the check ended.
                    format: date-time
                    type: string
                  manifests:
                    additionalProperties:
                      type: string
                    description: The manifest of each component that was checked.
                    type: object
                  problems:
                    description: Why the node cannot take the version, each with the fix. Empty if it can.
                    items:
                      type: string
                    type: array
                  cannotEmulate:
                    description: Why emulation is not supported with this node's configuration. It was then checked
                      without.
                    type: string
                  warnings:
                    description: What finalizing would take away from clients.
                    items:
                      description: Something about a configuration that is legitimate, but probably not meant. It
                        stops nothing.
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
                required:
                - request
                - time
                type: object
              base:
                description: For `lastgood diff` without access to the node. An older agent leaves it unset.
                properties:
                  manifest:
                    description: The base in YAML, without annotations, the values of variables, and whatever else
                      could be secret.
                    type: string
                  fileDigests:
                    additionalProperties:
                      type: string
                    description: The SHA-256 digest of each of the revision's files that is not secret.
                    type: object
                required:
                - manifest
                type: object
              ejection:
                description: Only an APIServerNode has it. An older agent leaves it unset.
                properties:
                  kubernetesDir:
                    description: The folder that holds `lastgood/`, and gets `ejected/`.
                    type: string
                  patches:
                    description: The files in `ejected/patches/`.
                    items:
                      type: string
                    type: array
                  dependents:
                    description: The components whose manifests mount something from `lastgood/`.
                    items:
                      type: string
                    type: array
                required:
                - kubernetesDir
                type: object
            type: object
        type: object
