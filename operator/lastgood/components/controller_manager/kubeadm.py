"""What kubeadm would write into kube-controller-manager's manifest."""

from lastgood.components.common import kubeadm
from lastgood.components.common.kubeadm import ClusterConfiguration, ExpectedPod, Probe
from lastgood.manifest.pod import Manifest

_KUBECONFIG = "/etc/kubernetes/controller-manager.conf"
_FLEX_VOLUMES = "/usr/libexec/kubernetes/kubelet-plugins/volume/exec"
_PLAIN = {"controllers": "*,bootstrapsigner,tokencleaner", "use-service-account-credentials": "true"}
_CERTIFICATES = {
    "client-ca-file": "ca.crt",
    "requestheader-client-ca-file": "front-proxy-ca.crt",
    "root-ca-file": "ca.crt",
    "service-account-private-key-file": "sa.key",
}
_SIGNER = {"cluster-signing-cert-file": "ca.crt", "cluster-signing-key-file": "ca.key"}


def expected_pod(cluster: ClusterConfiguration, running: Manifest) -> ExpectedPod:
    """Return what kubeadm would write on the node where this controller manager runs."""
    section = cluster.section("controllerManager")
    flags = kubeadm.leader_flags(_KUBECONFIG) | _PLAIN | cluster.in_certificates_dir(_CERTIFICATES)
    flags |= _signer(cluster, running) | _ranges(cluster)
    flags["cluster-name"] = cluster.document.get("clusterName") or "kubernetes"
    return ExpectedPod(
        flags=section.flags(flags),
        mounts=section.mounts(
            read_only=[*kubeadm.SYSTEM_CERTIFICATES, cluster.certificates_dir, _KUBECONFIG],
            writable=section.extra_args.get("flex-volume-plugin-dir", [_FLEX_VOLUMES])[-1:],
        ),
        env=section.env,
        requests={"cpu": "200m"},
        probes={"livenessProbe": Probe("/healthz", 10, 15, 8), "readinessProbe": None},
        node_address=kubeadm.host_address(running),
    )


def _signer(cluster: ClusterConfiguration, running: Manifest) -> dict[str, str]:
    """Return the flags of the CA that signs CSRs. kubeadm leaves them empty if the CA is external.

    The configuration does not say so: kubeadm sees that the node lacks ca.key. So the empty flags themselves
    are taken as the sign.
    """
    if any(running.written_flags.get(flag) == [""] for flag in _SIGNER):
        return dict.fromkeys(_SIGNER, "")
    return cluster.in_certificates_dir(_SIGNER)


def _ranges(cluster: ClusterConfiguration) -> dict[str, str]:
    """Return the flags that give each node a part of the pods' range, if the cluster has one."""
    if not (pod_subnet := cluster.part("networking").get("podSubnet")):
        return {}
    return {
        "allocate-node-cidrs": "true",
        "cluster-cidr": pod_subnet,
        "service-cluster-ip-range": cluster.service_subnet,
    }
