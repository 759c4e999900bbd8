# A new issuer of service account tokens, step 1: every server accepts both. The first one issues,
# and here that is kubeadm's default.
apiVersion: lastgood.dev/v1alpha1
kind: APIServerConfig
metadata:
  name: cluster
spec:
  args:
    service-account-issuer:
    - https://kubernetes.default.svc.cluster.local
    - https://issuer.example.com
