image:
  repository: lastgood
  # Empty means the chart's appVersion.
  tag: ""
  # Pins the image: sha256:... The tag is then only for people.
  digest: ""
  # For the operator and the agent. The monitor uses the copy that the agent pulled.
  pullPolicy: IfNotPresent
  # Names of Secrets in the release's namespace. From Kubernetes 1.35 on, the monitor needs the node's own
  # credentials instead: see docs/install.md.
  pullSecrets: []

# For every object of the release, and its pods.
commonLabels: {}

# Of the operator, the agent and the monitor: text or json.
logFormat: text

crds:
  # Install and upgrade the CRDs with the release. They and their objects stay after an uninstall.
  install: true

rollout:
  # false installs coverage and its guards alone: no agent and no access to any node, on any cluster.
  enabled: true

guards:
  # Keep the clean-up controllers from destroying data while the API servers disagree about a type.
  enabled: true
  # The garbage collector remembers a wrong verdict, so its guard lifts only after a restart. Let lastgood do that.
  restartControllerManager: true

gate:
  # Keep clients away from an API server that is starting, until it is ready.
  enabled: true

certificates:
  # Renew kubeadm's certificates when they are due, as `lastgood certs renew` does.
  autoRenew: false
  # A certificate is due this many days before it expires, or in the last third of its life if that is later.
  renewBeforeDays: 30

metrics:
  # Where the operator serves /metrics, with no authentication and on its node's network. Empty turns it off.
  bindAddress: 127.0.0.1
  # Both need the Prometheus Operator's CRDs. Their labels are for its selectors.
  serviceMonitor: {enabled: false, labels: {}}
  alerts: {enabled: false, labels: {}}
  # A ConfigMap with a Grafana dashboard. The label is the one that Grafana's sidecar looks for.
  dashboard: {enabled: false, labels: {grafana_dashboard: "1"}}

# What becomes of a managed component's manifest that someone else wrote: an upgrade, or a hand edit.
drift:
  # It becomes the base once it has been ready for this long.
  readySeconds: 60
  # One that is not ready is left alone for this long. Keep it above kubeadm's upgrade timeout, five minutes.
  rollbackSeconds: 360
  # After that, set it aside and restore the last known good one.
  restore: true

# Each must be free on every control-plane node.
ports:
  standIn: 6444
  preflight: 6445
  operatorHealth: 10271
  agentHealth: 10272
  metrics: 10273

operator:
  # Beside the built-in ones. The agent tolerates every taint.
  tolerations: []
  resources:
    requests: {cpu: 10m, memory: 128Mi}

agent:
  kubernetesDir: /etc/kubernetes
  # The path of kube-apiserver's manifest, if it is not manifests/kube-apiserver.yaml in that folder.
  # Those of the controller manager and the scheduler must be beside it.
  manifest: ""
  kubeletDir: /var/lib/kubelet
  podLogsDir: /var/log/pods
  # What the agent may read on the node. It must cover every hostPath file of the spec, and the
  # certificates, keys and kubeconfigs that the control plane and the kubelet use.
  readableHostPaths: ["/"]
  resources:
    requests: {cpu: 10m, memory: 128Mi}
