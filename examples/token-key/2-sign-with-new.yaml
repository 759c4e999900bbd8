# A new key for service account tokens, step 2: new tokens are signed with it.
apiVersion: lastgood.dev/v1alpha1
kind: APIServerConfig
metadata:
  name: cluster
spec:
  args:
    service-account-key-file: [/etc/kubernetes/pki/sa.pub, /etc/lastgood/sa.pub]
    service-account-signing-key-file: /etc/lastgood/sa.key
  files:
    sa.pub:
      hostPath: /root/token-key/sa.pub
    sa.key:
      hostPath: /root/token-key/sa.key
