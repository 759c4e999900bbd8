# A new key for service account tokens, step 1: every server accepts both, and signs with the old one.
# Make it once, and copy both files to /root/token-key on each control-plane node:
#   openssl genrsa -out sa.key 2048 && openssl rsa -in sa.key -pubout -out sa.pub
apiVersion: lastgood.dev/v1alpha1
kind: APIServerConfig
metadata:
  name: cluster
spec:
  args:
    service-account-key-file: [/etc/kubernetes/pki/sa.pub, /etc/lastgood/sa.pub]
  files:
    sa.pub:
      hostPath: /root/token-key/sa.pub
