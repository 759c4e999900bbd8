# Rotating the key, step 3: key1 is dropped. Keep a copy for as long as any etcd backup needs it.
# Run `kubectl get secrets -A -o json | kubectl replace -f -` first. This step is then refused,
# since lastgood cannot see that: add the entry that the refusal names to acceptRisks.
apiVersion: lastgood.dev/v1alpha1
kind: APIServerConfig
metadata:
  name: cluster
spec:
  args:
    encryption-provider-config: /etc/lastgood/encryption.yaml
  files:
    encryption.yaml:
      hostPath: /root/encryption/6-retire-first-key.yaml
