# Generated from the models by `make crds`. Do not edit.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: discoverycoverages.lastgood.dev
spec:
  group: lastgood.dev
  scope: Cluster
  names:
    kind: DiscoveryCoverage
    plural: discoverycoverages
    singular: discoverycoverage
    categories:
    - lastgood
  versions:
  - name: v1alpha1
    served: true
    storage: true
    subresources:
      status: {}
    additionalPrinterColumns:
    - name: Consistent
      type: string
      jsonPath: .status.conditions[?(@.type=="Consistent")].status
    - name: Reason
      type: string
      jsonPath: .status.conditions[?(@.type=="Consistent")].reason
    - name: Age
      type: date
      jsonPath: .metadata.creationTimestamp
    - name: Message
      type: string
      jsonPath: .status.conditions[?(@.type=="Consistent")].message
      priority: 1
    - name: Namespace-Guard
      type: boolean
      jsonPath: .status.guards.namespaces.up
      priority: 1
    - name: GC-Guard
      type: boolean
      jsonPath: .status.guards.garbageCollector.up
      priority: 1
    schema:
      openAPIV3Schema:
        description: Which API servers serve which group/versions and resources. The operator writes it.
        properties:
          metadata:
            type: object
          status:
            description: What each API server's discovery reports, and where they differ.
            properties:
              servers:
                description: Every known API server.
                items:
                  description: One API server, as the operator last saw it.
                  properties:
                    name:
                      description: The name of its node, or its address if the node is unknown.
                      type: string
                    address:
                      description: The host and port at which the operator reads it.
                      type: string
                    version:
                      description: Its Kubernetes version.
                      type: string
                    ready:
                      default: false
                      description: Whether it is ready. While it is not, the types that it last served are still
                        reported.
                      type: boolean
                    lastObservedTime:
                      format: date-time
                      type: string
                      description: When its set of types was last read. Unset if it never was.
                    message:
                      description: Why its set of types cannot be read now; empty if it can.
                      type: string
                  required:
                  - name
                  - address
                  type: object
                type: array
              groupVersions:
                description: Every group/version that some server serves.
                items:
                  description: One version of an API group.
                  properties:
                    groupVersion:
                      description: 'As in apiVersion: the core group is "v1".'
                      type: string
                    servedBy:
                      description: The servers that serve any of its resources.
                      items:
                        type: string
                      type: array
                    resources:
                      description: The resources that any server serves in it. status.gaps lists those that some
                        server lacks.
                      items:
                        description: One type of a group/version.
                        properties:
                          name:
                            description: Its plural name, as in a URL.
                            type: string
                          kind:
                            description: Its kind.
                            type: string
                          namespaced:
                            description: Whether its objects live in namespaces.
                            type: boolean
                          verbs:
                            description: The API verbs that it supports.
                            items:
                              type: string
                            type: array
                        required:
                        - name
                        - kind
                        - namespaced
                        type: object
                      type: array
                  required:
                  - groupVersion
                  - servedBy
                  type: object
                type: array
              gaps:
                description: The types that some servers serve and others do not.
                items:
                  description: A type that some servers serve and others do not.
                  properties:
                    groupVersion:
                      description: The type's group/version; "*" if gaps were merged to save space.
                      type: string
                    resource:
                      description: The type's plural name; "*" if gaps were merged to save space.
                      type: string
                    servedBy:
                      description: The servers that serve it.
                      items:
                        type: string
                      type: array
                    missingOn:
                      description: The servers that answer 404 for it.
                      items:
                        type: string
                      type: array
                    unknownOn:
                      description: The servers for which it is unknown whether they serve it.
                      items:
                        type: string
                      type: array
                    since:
                      description: When the gap was first seen.
                      format: date-time
                      type: string
                  required:
                  - groupVersion
                  - resource
                  - servedBy
                  - missingOn
                  - since
                  type: object
                type: array
              stale:
                description: The aggregated APIs that do not answer.
                items:
                  description: An aggregated API that does not answer.
                  properties:
                    groupVersion:
                      description: Its group/version.
                      type: string
                    servers:
                      description: The servers that cannot reach it.
                      items:
                        type: string
                      type: array
                    since:
                      description: When it was first seen not to answer.
                      format: date-time
                      type: string
                    apiService:
                      description: The APIService to fix or delete.
                      type: string
                    heldNamespaces:
                      description: The first few namespaces that stay Terminating because of it.
                      items:
                        type: string
                      type: array
                    heldNamespaceCount:
                      default: 0
                      description: How many namespaces stay Terminating because of it.
                      type: integer
                  required:
                  - groupVersion
                  - servers
                  - since
                  type: object
                type: array
              guards:
                description: The state of the guards, which keep kube-controller-manager from acting on a false
                  404.
                properties:
                  namespaces:
                    description: Keeps a namespace from being removed while it holds objects of a type that only
                      some servers serve.
                    properties:
                      up:
                        default: false
                        description: Whether the guard is active.
                        type: boolean
                      message:
                        description: Why the guard is in this state, and what it waits for.
                        type: string
                      types:
                        description: The first few types that it guards.
                        items:
                          type: string
                        type: array
                    type: object
                  garbageCollector:
                    description: Keeps the garbage collector from deleting objects whose owner's type is, or was,
                      served by only some servers.
                    properties:
                      up:
                        default: false
                        description: Whether the guard is active.
                        type: boolean
                      message:
                        description: Why the guard is in this state, and what it waits for.
                        type: string
                      types:
                        description: The first few types that it guards.
                        items:
                          type: string
                        type: array
                    type: object
                type: object
              abridged:
                description: What was left out to keep this object small; empty if nothing was.
                type: string
              conditions:
                description: 'Consistent: True, False while there is a gap, or Unknown while a server cannot be
                  read.'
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
        type: object
        x-kubernetes-validations:
        - rule: self.metadata.name == 'cluster'
          message: metadata.name must be "cluster"
