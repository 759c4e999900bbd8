# Turn on MutatingAdmissionPolicy in Kubernetes 1.34. Without its API, the gate leaves the server unready.
apiVersion: lastgood.dev/v1alpha1
kind: APIServerConfig
metadata:
  name: cluster
spec:
  args:
    feature-gates: MutatingAdmissionPolicy=true
    runtime-config: admissionregistration.k8s.io/v1beta1=true
