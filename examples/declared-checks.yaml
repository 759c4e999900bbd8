# Add an OpenID Connect provider, and fall back unless a real login works. Put in your own issuer and names.
# First create the Secret:
#   kubectl -n lastgood-system create secret generic probe --from-file=secret=client-secret.txt
#   kubectl -n lastgood-system label secret probe lastgood.dev/checks=true
apiVersion: lastgood.dev/v1alpha1
kind: APIServerConfig
metadata:
  name: cluster
spec:
  args:
    oidc-issuer-url: https://sso.example
    oidc-client-id: kubernetes
    oidc-username-prefix: "sso:"
  checks:
  - name: sso-login
    as:
      clientCredentials:
        tokenURL: https://sso.example/token
        clientID: probe
        secretKeyRef: {name: probe, key: secret}
    request: {path: /api}
    expect: {status: 200, user: "sso:probe"}
  # A write is always a dry run. Without `expect`, the status must be the same as before the change.
  - name: developers-create-pods
    as:
      impersonate: {user: "sso:pat", groups: [developers]}
    request:
      method: POST
      path: /api/v1/namespaces/shop/pods
      body:
        metadata: {generateName: check-}
        spec:
          containers: [{name: web, image: registry.example/shop/web}]
  # Without `as`, the request is anonymous. `kubeadm join` needs this one.
  - name: cluster-info
    request: {path: /api/v1/namespaces/kube-public/configmaps/cluster-info}
