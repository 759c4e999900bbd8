# Written by the release itself, through tests/compat/pin.py. Never edit it.
a bootstrap token, reading discovery,: AuthorizationLost
a client that expects 10.96.0.1: ServingCertificateRejected
a client that expects 127.0.0.2: ServingCertificateRejected
a client that expects kubernetes.default.svc: ServingCertificateRejected
a fresh service account token, reading a namespace,: AuthorizationLost
a service account token from before the change, listing ClusterRoles,: AccessOpened
a service account token from before the change, listing Secrets in kube-system,: AccessOpened
a service account token from before the change, reading a namespace,: AuthorizationLost
a token that nobody issued, reading discovery,: AccessOpened
admin.conf, calling the kubelet through the server,: KubeletUnreachable
admin.conf, creating a pod like lastgood's agent in lastgood-system as a dry run,: PodsRefused
admin.conf, creating a privileged host-network pod in kube-system as a dry run,: PodsRefused
admin.conf, creating an ordinary pod in default as a dry run,: PodsRefused
admin.conf, reading a namespace,: AuthorizationLost
an anonymous client, asking for /livez at 127.0.0.2,: ProbesFail
an anonymous client, asking for /readyz at 127.0.0.2,: ProbesFail
an anonymous client, listing ClusterRoles,: AccessOpened
an anonymous client, listing Secrets in kube-system,: AccessOpened
an anonymous client, listing pods,: AccessOpened
kube-controller-manager, listing Secrets,: SecretsUnreadable
kube-controller-manager, listing nodes,: AuthorizationLost
kube-controller-manager, listing one of the deployments.apps,: TypeUnreadable
kube-controller-manager, reading discovery,: TypeUnreadable
kube-controller-manager, reading its lease,: AuthorizationLost
kube-controller-manager, requesting a token,: AuthorizationLost
kube-scheduler, listing Secrets in kube-system,: AccessOpened
kube-scheduler, listing nodes,: AuthorizationLost
kube-scheduler, reading its lease,: AuthorizationLost
one of 24 reads at once: BurstRefused
one of 24 writes at once: BurstRefused
the kubelet, creating a mirror pod in kube-system as a dry run,: PodsRefused
the kubelet, giving its Node a label that NodeRestriction reserves, as a dry run,: AccessOpened
the kubelet, listing ClusterRoles,: AccessOpened
the kubelet, listing Secrets in kube-system,: AccessOpened
the kubelet, listing its pods,: AuthorizationLost
the kubelet, reading its Node,: AuthorizationLost
the kubelet, reporting its status as a dry run,: AuthorizationLost
the kubelet, reviewing a token,: AuthorizationLost
the kubelet, reviewing access,: AuthorizationLost
