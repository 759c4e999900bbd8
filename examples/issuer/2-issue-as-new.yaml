# A new issuer of service account tokens, step 2: new tokens name it.
apiVersion: lastgood.dev/v1alpha1
kind: APIServerConfig
metadata:
  name: cluster
spec:
  args:
    service-account-issuer:
    - https://issuer.example.com
    - https://kubernetes.default.svc.cluster.local
