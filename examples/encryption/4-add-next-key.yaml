# Rotating the key, step 1: every server can read with key2, and still writes with key1.
apiVersion: lastgood.dev/v1alpha1
kind: APIServerConfig
metadata:
  name: cluster
spec:
  args:
    encryption-provider-config: /etc/lastgood/encryption.yaml
  files:
    encryption.yaml:
      hostPath: /root/encryption/4-add-next-key.yaml
