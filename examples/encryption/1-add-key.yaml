# Encryption at rest, step 1: every server can read with key1, and still writes plain text.
# Run prepare.sh first, and copy its folder to /root/encryption on each control-plane node.
apiVersion: lastgood.dev/v1alpha1
kind: APIServerConfig
metadata:
  name: cluster
spec:
  args:
    encryption-provider-config: /etc/lastgood/encryption.yaml
  files:
    encryption.yaml:
      hostPath: /root/encryption/1-add-key.yaml
