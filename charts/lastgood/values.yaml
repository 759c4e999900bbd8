image:
  repository: lastgood
  # Empty means the chart's appVersion.
  tag: ""
  # For the operator and the agent. The monitor uses the copy that the agent pulled.
  pullPolicy: IfNotPresent
  # Names of Secrets in the release's namespace.
  pullSecrets: []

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

# Each must be free on every control-plane node.
ports:
  standIn: 6444
  preflight: 6445
  operatorHealth: 10271
  agentHealth: 10272

operator:
  resources:
    requests: {cpu: 10m, memory: 128Mi}

agent:
  kubernetesDir: /etc/kubernetes
  kubeletDir: /var/lib/kubelet
  podLogsDir: /var/log/pods
  # What the agent may read on the node. It must cover every hostPath file of the spec, and the
  # certificates, keys and kubeconfigs that the API server and the kubelet use.
  readableHostPaths: ["/"]
  resources:
    requests: {cpu: 10m, memory: 96Mi}
