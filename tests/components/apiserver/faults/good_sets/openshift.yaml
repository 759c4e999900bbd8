# OpenShift's defaults, by Red Hat:
#   https://github.com/openshift/cluster-kube-apiserver-operator/blob/ed836a1f5ab8/bindata/assets/config/defaultconfig.yaml
# Its operator fills in the audit policy and the Pod Security levels, so those here are our own.
# Left out:
# - The admission plugins of *.openshift.io, which only OpenShift's build of the server has.
# - etcd-prefix=kubernetes.io, under which an existing cluster is empty.
# - kubelet-certificate-authority: kubeadm's kubelets sign their own serving certificates.
# - OpenShift's own certificates and keys, and the names in its front proxy's certificates.
args:
  admission-control-config-file: /etc/lastgood/admission.yaml
  allow-privileged: true
  anonymous-auth: true
  audit-log-format: json
  audit-log-maxbackup: 10
  audit-log-maxsize: 200
  audit-log-path: /var/log/kube-apiserver/audit.log
  audit-policy-file: /etc/lastgood/audit.yaml
  enable-admission-plugins:
  - CertificateApproval
  - CertificateSigning
  - CertificateSubjectRestriction
  - DefaultIngressClass
  - DefaultStorageClass
  - DefaultTolerationSeconds
  - LimitRanger
  - MutatingAdmissionWebhook
  - NamespaceLifecycle
  - NodeRestriction
  - OwnerReferencesPermissionEnforcement
  - PersistentVolumeClaimResize
  - PodNodeSelector
  - PodTolerationRestriction
  - Priority
  - ResourceQuota
  - RuntimeClass
  - ServiceAccount
  - StorageObjectInUseProtection
  - TaintNodesByCondition
  - ValidatingAdmissionWebhook
  - ValidatingAdmissionPolicy
  enable-aggregator-routing: true
  enable-logs-handler: false
  endpoint-reconciler-type: lease
  etcd-healthcheck-timeout: 9s
  etcd-readycheck-timeout: 9s
  event-ttl: 3h
  goaway-chance: "0.001"
  http2-max-streams-per-connection: 2000
  kubelet-preferred-address-types: InternalIP
  kubelet-read-only-port: 0
  kubernetes-service-node-port: 0
  max-mutating-requests-inflight: 1000
  max-requests-inflight: 3000
  min-request-timeout: 3600
  requestheader-extra-headers-prefix: X-Remote-Extra-
  requestheader-group-headers: X-Remote-Group
  requestheader-username-headers: X-Remote-User
  service-account-lookup: true
  service-node-port-range: 30000-32767
  shutdown-delay-duration: 70s
  shutdown-send-retry-after: true
  storage-backend: etcd3
  storage-media-type: application/vnd.kubernetes.protobuf
  strict-transport-security-directives: max-age=31536000,includeSubDomains,preload
hostMounts: [{path: /var/log/kube-apiserver, readOnly: false}]
files:
  admission.yaml:
    content: |
      apiVersion: apiserver.config.k8s.io/v1
      kind: AdmissionConfiguration
      plugins:
      - name: PodSecurity
        configuration:
          apiVersion: pod-security.admission.config.k8s.io/v1
          kind: PodSecurityConfiguration
          defaults: {enforce: privileged, audit: restricted, warn: restricted}
          exemptions: {usernames: ["system:serviceaccount:openshift-infra:build-controller"]}
  audit.yaml:
    content: |
      apiVersion: audit.k8s.io/v1
      kind: Policy
      rules: [{level: Metadata}]
