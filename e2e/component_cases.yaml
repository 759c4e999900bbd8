# Twenty reported ways in which a controller manager or a scheduler looks healthy and does harm. The numbers
# are those of the table in docs/checks.md. `ends` is the reason of Stalled, and `says` is in its message.
# A case with `despite` is run again with its refusal accepted, to show that a check would catch it too.

- case: 1
  what: the workload controllers are not started
  spec: {args: {controllers: "*,bootstrapsigner,tokencleaner,-deployment,-replicaset"}}
  ends: OperandFailedFallback
  says: it does not run deployment-controller, replicaset-controller
- case: 2
  what: controllers drops the bootstrap signer
  spec: {args: {controllers: "*"}}
  ends: OperandFailedFallback
  says: it does not run bootstrap-signer-controller, token-cleaner-controller
- case: 3
  what: the node lifecycle controller is off
  spec: {args: {controllers: "*,bootstrapsigner,tokencleaner,-nodelifecycle"}}
  ends: OperandFailedFallback
  says: it does not run node-lifecycle-controller
- case: 4
  what: the token key is not the server's
  spec: {args: {service-account-private-key-file: /etc/kubernetes/pki/front-proxy-ca.key}}
  ends: Refused
  says: would sign tokens with a key that kube-apiserver on
  despite: failed the check that a token that it signs is accepted
- case: 5
  what: the token key differs on one node
  spec:
    nodeOverrides:
    - nodeSelector: {kubernetes.io/hostname: NODE}
      args: {service-account-private-key-file: /etc/kubernetes/pki/ca.key}
  ends: Refused
  says: would sign tokens with a key that kube-apiserver on
- case: 6
  what: the root CA is another
  spec: {args: {root-ca-file: /etc/kubernetes/pki/front-proxy-ca.crt}}
  ends: Refused
  says: --root-ca-file would not verify kube-apiserver on
- case: 7
  what: there is no signing pair
  spec: {removeArgs: [cluster-signing-cert-file, cluster-signing-key-file]}
  ends: Refused
  says: approved requests would never be signed
- case: 7
  what: the signing CA is one that the server does not trust
  spec:
    args:
      cluster-signing-cert-file: /etc/kubernetes/pki/front-proxy-ca.crt
      cluster-signing-key-file: /etc/kubernetes/pki/front-proxy-ca.key
  ends: Refused
  says: would sign client certificates with a CA that kube-apiserver on
  despite: failed the check that a certificate that it signs is accepted
- case: 8
  what: cluster-cidr excludes a node
  spec: {args: {cluster-cidr: 10.200.0.0/16}}
  ends: Refused
  says: --cluster-cidr=10.200.0.0/16 does not hold the podCIDR of NODE
  despite: is out the range of cluster cidr
- case: 9
  what: one node has a stray podCIDR
  objects:
  - {apiVersion: v1, kind: Node, metadata: {name: stray}, spec: {podCIDR: 172.31.0.0/24, unschedulable: true}}
  spec: {args: {v: 1}}
  ends: Refused
  says: does not hold the podCIDR of stray (172.31.0.0/24), so each new leader would exit, with the last known good
- case: 10
  what: the node mask leaves no ranges
  spec: {args: {node-cidr-mask-size: 16}}
  ends: Refused
  says: so the next one would get none
- case: 11
  what: the controllers do not use their service accounts
  spec: {args: {use-service-account-credentials: false}}
  ends: OperandFailedFallback
  says: failed the check that a Deployment yields a pod
- case: 12
  what: the grace period for nodes is 10 s
  spec: {args: {node-monitor-grace-period: 10s}}
  ends: Refused
  says: with --node-monitor-grace-period=10s, a node whose kubelet is late
- case: 13
  what: the threshold for finished pods is tiny
  spec: {args: {terminated-pod-gc-threshold: 1}}
  ends: Refused
  says: finished pods and their logs would be deleted
- case: 14
  what: leader election is off
  spec: {args: {leader-elect: false}}
  ends: Refused
  says: leader election would be off
- case: 14
  what: the Lease has another name
  of: scheduler
  config: {leaderElection: {resourceName: other}}
  ends: Refused
  says: it would compete for the Lease kube-system/other
- case: 15
  what: the renew deadline is too short
  spec: {args: {leader-elect-renew-deadline: 2s, leader-elect-retry-period: 1s}}
  ends: Refused
  says: with a renew deadline of 2 s
# Case 16 is a warning, and has a test of its own.
- case: 17
  what: a gate is on without its API
  of: scheduler
  spec: {args: {feature-gates: DRADeviceTaints=true}}
  ends: Refused
  says: it would turn on DRADeviceTaints before every kube-apiserver has
  despite: DeviceTaintRule
- case: 18
  what: no profile serves default-scheduler
  of: scheduler
  config: {profiles: [{schedulerName: other}]}
  ends: Refused
  says: no profile would serve the scheduler name default-scheduler
- case: 19
  what: an extender cannot be reached
  of: scheduler
  config: {extenders: [{urlPrefix: "http://127.0.0.1:1", filterVerb: filter}]}
  ends: OperandFailedFallback
  says: "failed the check that a pod of default-scheduler is bound: Post \"http://127.0.0.1:1/filter\""
- case: 20
  what: the scheduler's credentials are rejected
  of: scheduler
  spec:
    args: {kubeconfig: /etc/lastgood/other.conf}
    files: {other.conf: {hostPath: /etc/kubernetes/controller-manager.conf}}
  ends: Refused
  says: with its new kubeconfig it could never lead
  despite: forbidden
