# A new key for service account tokens, step 3: the old key is no longer accepted.
# Replace every token first, as docs/keys.md describes. This step is then refused, since lastgood
# cannot see that: add the entry that the refusal names to acceptRisks.
apiVersion: lastgood.dev/v1alpha1
kind: APIServerConfig
metadata:
  name: cluster
spec:
  args:
    service-account-key-file: /etc/lastgood/sa.pub
    service-account-signing-key-file: /etc/lastgood/sa.key
  files:
    sa.pub:
      hostPath: /root/token-key/sa.pub
    sa.key:
      hostPath: /root/token-key/sa.key
