# Flags of kube-apiserver that the CIS benchmark asks for and kubeadm does not set. control-plane/cis.yaml also has
# audit logging, the controller manager and the scheduler, and docs/cis.md goes through every check.
# Left out: anonymous-auth=false, which fails kubeadm's probes, and kubelet-certificate-authority, which
# needs kubelet certificates that the cluster's CA has signed. AlwaysPullImages needs a registry for every pod.
apiVersion: lastgood.dev/v1alpha1
kind: APIServerConfig
metadata:
  name: cluster
spec:
  args:
    profiling: false
    enable-admission-plugins: DenyServiceExternalIPs  # joins kubeadm's NodeRestriction
    service-account-lookup: true
    service-account-extend-token-expiration: false
    tls-min-version: VersionTLS12
    tls-cipher-suites:
    - TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256
    - TLS_ECDHE_ECDSA_WITH_AES_256_GCM_SHA384
    - TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256
    - TLS_ECDHE_RSA_WITH_AES_256_GCM_SHA384
