# A new issuer of service account tokens, step 3: the old issuer is no longer accepted.
# Replace every token first, as docs/keys.md describes. This step is then refused, since lastgood
# cannot see that: add the entry that the refusal names to acceptRisks.
apiVersion: lastgood.dev/v1alpha1
kind: APIServerConfig
metadata:
  name: cluster
spec:
  args:
    service-account-issuer:
    - https://issuer.example.com
