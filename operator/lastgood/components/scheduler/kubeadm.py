"""What kubeadm would write into kube-scheduler's manifest."""

from lastgood.components.common import kubeadm
from lastgood.components.common.kubeadm import ClusterConfiguration, ExpectedPod, Probe
from lastgood.manifest.pod import Manifest

_KUBECONFIG = "/etc/kubernetes/scheduler.conf"
_PROBES = {"livenessProbe": Probe("/livez", 10, 15, 8), "readinessProbe": Probe("/readyz", 1, 15, 3)}
_PROBES_BEFORE_1_32 = {"livenessProbe": Probe("/healthz", 10, 15, 8), "readinessProbe": None}


def expected_pod(cluster: ClusterConfiguration, running: Manifest) -> ExpectedPod:
    """Return what kubeadm would write on the node where this scheduler runs."""
    section = cluster.section("scheduler")
    return ExpectedPod(
        flags=section.flags(kubeadm.leader_flags(_KUBECONFIG)),
        mounts=section.mounts(read_only=[_KUBECONFIG]),
        env=section.env,
        requests={"cpu": "100m"},
        probes=_PROBES if cluster.minor_version >= 32 else _PROBES_BEFORE_1_32,
        node_address=kubeadm.host_address(running),
    )
