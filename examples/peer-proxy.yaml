# Let a server that lacks a type pass requests for it on to a peer that has it, or else answer 503.
# Discovery is not merged before Kubernetes 1.36, so keep the guards on. docs/guards.md lists the limits.
apiVersion: lastgood.dev/v1alpha1
kind: APIServerConfig
metadata:
  name: cluster
spec:
  args:
    feature-gates: UnknownVersionInteroperabilityProxy=true
    # Each server tells its peers its own --advertise-address and --secure-port.
    peer-ca-file: /etc/kubernetes/pki/ca.crt
