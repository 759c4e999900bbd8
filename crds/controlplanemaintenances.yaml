# Generated from the models by `make crds`. Do not edit.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: controlplanemaintenances.lastgood.dev
spec:
  group: lastgood.dev
  scope: Cluster
  names:
    kind: ControlPlaneMaintenance
    plural: controlplanemaintenances
    singular: controlplanemaintenance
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
      type: string
      jsonPath: .status.conditions[?(@.type=="Ready")].status
    - name: Reason
      type: string
      jsonPath: .status.conditions[?(@.type=="Ready")].reason
    - name: Since
      type: date
      jsonPath: .status.conditions[?(@.type=="Progressing")].lastTransitionTime
    - name: Message
      type: string
      jsonPath: .status.conditions[?(@.type=="Ready")].message
      priority: 1
    schema:
      openAPIV3Schema:
        description: The latest request to renew certificates, restart components or eject. There is at most one,
          named `cluster`. `lastgood certs renew`, `lastgood restart`, `lastgood eject` and automatic renewal write
          it.
        properties:
          metadata:
            type: object
          spec:
            description: What to do once. Every change of the spec is a new request.
            properties:
              renewCertificates:
                default: false
                description: Renew kubeadm's certificates, and restart what does not load the new ones by itself.
                type: boolean
              onlyIfDue:
                default: false
                description: Renew only on nodes where a certificate is due, and never to an earlier expiry.
                type: boolean
              restart:
                description: The components to restart in any case, with nothing changed.
                items:
                  enum:
                  - kube-apiserver
                  - kube-controller-manager
                  - kube-scheduler
                  type: string
                maxItems: 3
                type: array
              nodes:
                description: The nodes to do it on. Empty means all control-plane nodes.
                items:
                  maxLength: 253
                  pattern: ^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$
                  type: string
                maxItems: 64
                type: array
              eject:
                default: false
                description: Hand everything back to kubeadm, on all nodes; the fields above are then ignored. Unless
                  that fails, lastgood rolls nothing out and renews nothing until this object is deleted.
                type: boolean
              acceptRisks:
                description: Entries that overrule the refusal of a restart. Copy each from the refusal's message.
                items:
                  maxLength: 1024
                  type: string
                maxItems: 64
                type: array
              reason:
                description: Any text. Change it to do the same again.
                maxLength: 1024
                type: string
            type: object
          status:
            description: The state of the latest request.
            properties:
              observedGeneration:
                default: -1
                description: The generation that this status is about.
                type: integer
              tasks:
                description: The steps, in order. A node that joins later gets none.
                items:
                  description: One step of the request, on one node.
                  properties:
                    nodeName:
                      description: The name of the node. Empty for the update of kubeadm's configuration.
                      type: string
                    operation:
                      type: string
                      description: 'What is done. Known values: Renew, Restart, Copy, Move, Upload, Verify.'
                    component:
                      description: The component that is restarted.
                      type: string
                    state:
                      type: string
                      default: Pending
                      description: 'How it stands. Known values: Pending, Done, Skipped, Failed.'
                    message:
                      description: How it ended.
                      type: string
                  required:
                  - nodeName
                  - operation
                  type: object
                type: array
              waiting:
                description: Since when the present task has made no progress. Unset once the request has ended.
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
                description: Ready, Progressing and Stalled. A stalled request has ended, and nothing more is done
                  for it.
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
