# kubeadm's two authorizers, moved into a file to which webhooks can be added.
apiVersion: lastgood.dev/v1alpha1
kind: APIServerConfig
metadata:
  name: cluster
spec:
  args:
    authorization-config: /etc/lastgood/authorization.yaml
  # The server refuses to start with both.
  removeArgs: [authorization-mode]
  files:
    authorization.yaml:
      content: |
        apiVersion: apiserver.config.k8s.io/v1beta1
        kind: AuthorizationConfiguration
        authorizers:
        - {type: Node, name: node}
        - {type: RBAC, name: rbac}
