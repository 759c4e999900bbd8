# Encryption at rest, step 2: new and changed Secrets are encrypted with key1.
apiVersion: lastgood.dev/v1alpha1
kind: APIServerConfig
metadata:
  name: cluster
spec:
  args:
    encryption-provider-config: /etc/lastgood/encryption.yaml
  files:
    encryption.yaml:
      hostPath: /root/encryption/2-write-with-key.yaml
