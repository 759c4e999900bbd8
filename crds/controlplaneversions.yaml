# Generated from the models by `make crds`. Do not edit.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: controlplaneversions.lastgood.dev
spec:
  group: lastgood.dev
  scope: Cluster
  names:
    kind: ControlPlaneVersion
    plural: controlplaneversions
    singular: controlplaneversion
    categories:
    - lastgood
  versions:
  - name: v1alpha1
    served: true
    storage: true
    subresources:
      status: {}
    additionalPrinterColumns:
    - name: Desired
      type: string
      jsonPath: .spec.version
    - name: Running
      type: string
      jsonPath: .status.version
    - name: Emulating
      type: string
      jsonPath: .status.emulatedVersion
    - name: Ready
      type: string
      jsonPath: .status.conditions[?(@.type=="Ready")].status
    - name: Reason
      type: string
      jsonPath: .status.conditions[?(@.type=="Ready")].reason
    - name: Age
      type: date
      jsonPath: .metadata.creationTimestamp
      priority: 1
    - name: Message
      type: string
      jsonPath: .status.conditions[?(@.type=="Ready")].message
      priority: 1
    schema:
      openAPIV3Schema:
        description: The version of Kubernetes that this cluster's control plane should run. There is at most one,
          named `cluster`. Without it, lastgood changes no version.
        properties:
          metadata:
            type: object
          spec:
            description: The version of kube-apiserver, kube-controller-manager and kube-scheduler.
            properties:
              version:
                description: The release to run, such as v1.34.3. A new minor version emulates the old one until
                  it is finalized. Until then, setting this back undoes the upgrade.
                maxLength: 16
                pattern: ^v?1\.(0|[1-9][0-9]{0,2})\.(0|[1-9][0-9]{0,2})$
                type: string
              finalize:
                maxLength: 16
                pattern: ^v?1\.(0|[1-9][0-9]{0,2})\.(0|[1-9][0-9]{0,2})$
                type: string
                description: Set this to the same release to end the emulation, which cannot be undone. It names
                  the release, so that it cannot carry over to the next upgrade.
              acceptRisks:
                description: Entries that overrule a refusal. Copy each from the refusal's message.
                items:
                  maxLength: 1024
                  type: string
                maxItems: 64
                type: array
              retry:
                description: Any text. Change it to try again a version that has failed.
                maxLength: 256
                type: string
            required:
            - version
            type: object
          status:
            description: The state of the upgrade.
            properties:
              observedGeneration:
                default: -1
                description: The generation that this status is about.
                type: integer
              version:
                description: The release that every instance runs. Empty while they differ.
                type: string
              emulatedVersion:
                description: The minor version that some instance still emulates.
                type: string
              rollbackVersion:
                description: The value of spec.version that undoes the upgrade. Empty if none does.
                type: string
              instances:
                description: One entry for each component on each control-plane node.
                items:
                  description: The version of one component on one node.
                  properties:
                    nodeName:
                      description: The name of the node.
                      type: string
                    component:
                      description: The name of the component.
                      type: string
                    version:
                      description: The release that it runs. Empty until its agent has reported that.
                      type: string
                    emulatedVersion:
                      description: The minor version that lastgood makes it emulate.
                      type: string
                  required:
                  - nodeName
                  - component
                  type: object
                type: array
              warnings:
                description: What to put right before finalizing.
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
              remainingSteps:
                description: What is left to do by hand after the upgrade, in order.
                items:
                  description: A part of an upgrade that is left to the admin.
                  properties:
                    name:
                      description: 'Which part: kubeadm, certificates, etcd or kubelets.'
                      type: string
                    message:
                      description: Where to run the commands, and what they do.
                      type: string
                    commands:
                      description: What to run, as root.
                      items:
                        type: string
                      type: array
                  required:
                  - name
                  - message
                  - commands
                  type: object
                type: array
              waiting:
                description: Since when the upgrade has made no progress. Unset while it waits for nothing.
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
                description: Ready, Progressing and Stalled.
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
        required:
        - spec
        type: object
        x-kubernetes-validations:
        - rule: self.metadata.name == 'cluster'
          message: metadata.name must be "cluster"
