# Rotating the key, step 2: new and changed Secrets are encrypted with key2.
apiVersion: lastgood.dev/v1alpha1
kind: APIServerConfig
metadata:
  name: cluster
spec:
  args:
    encryption-provider-config: /etc/lastgood/encryption.yaml
  files:
    encryption.yaml:
      hostPath: /root/encryption/5-write-with-next-key.yaml
