# Let people log in through an OpenID Connect provider. Put in your own issuer and client ID.
# `lastgood status` warns if the server cannot reach the issuer. A wrong audience shows only at a login.
apiVersion: lastgood.dev/v1alpha1
kind: APIServerConfig
metadata:
  name: cluster
spec:
  args:
    authentication-config: /etc/lastgood/authentication.yaml
  # The server refuses to start with both this file and any of these.
  removeArgs: [oidc-issuer-url, oidc-client-id, oidc-username-claim, oidc-groups-claim]
  files:
    authentication.yaml:
      content: |
        apiVersion: apiserver.config.k8s.io/v1beta1
        kind: AuthenticationConfiguration
        jwt:
        - issuer:
            url: https://login.example.com
            audiences: [kubernetes]
          claimMappings:
            username: {claim: email, prefix: "oidc:"}
            groups: {claim: groups, prefix: "oidc:"}
