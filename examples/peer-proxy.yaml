# Let a server that lacks a type pass requests for it on to a peer that has it, or else answer 503.
# Keep the guards on all the same. docs/guards.md lists the proxy's limits.
apiVersion: lastgood.dev/v1alpha1
kind: APIServerConfig
metadata:
  name: cluster
spec:
  args:
    feature-gates: UnknownVersionInteroperabilityProxy=true
    peer-ca-file: /etc/kubernetes/pki/ca.crt
  # A server finds only the peers that had the proxy on when it started. So once this has rolled out,
  # change the reason, and every server restarts once more.
  forceRedeploymentReason: peer proxy, first pass
