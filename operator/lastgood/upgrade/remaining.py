"""What an admin has left to do after lastgood has upgraded the three components."""

from lastgood.api.release import Release
from lastgood.api.version import RemainingStep

_SKIP = "--skip-phases control-plane"


def remaining_steps(release: Release, patches: str, *, nodes: int) -> list[RemainingStep]:
    """Return the steps in order, for a control plane of this many nodes. `patches` is lastgood's folder."""
    single = nodes == 1
    where = "On the control-plane node" if single else "On each control-plane node, one at a time"
    outage = (
        "With a single node that is an outage of about a minute, which lastgood does not cover"
        if single
        else "lastgood does not cover that, so wait until the node is ready again before the next"
    )
    others = RemainingStep(
        name="kubeadm",
        message="On each other control-plane node. It restarts no component.",
        commands=[f"kubeadm upgrade node {_SKIP} --patches {patches}"],
    )
    return [
        RemainingStep(
            name="kubeadm",
            message=f"{where if single else 'On one control-plane node'}. It upgrades kubeadm's "
            "configuration and the add-ons, and restarts no component.",
            commands=[f"kubeadm upgrade apply {release} {_SKIP} --patches {patches}"],
        ),
        *([] if single else [others]),
        RemainingStep(
            name="certificates",
            message=f"{where}. Nothing so far has renewed a certificate. The controller manager and "
            "the scheduler use theirs only after a restart, and copies of admin.conf need refreshing.",
            commands=["kubeadm certs renew all"],
        ),
        RemainingStep(
            name="etcd",
            message=f"{where}, unless etcd is external. It restarts etcd, and then the three "
            f"components. {outage}. After it, lastgood can no longer roll a patch upgrade back.",
            commands=[f"kubeadm upgrade node phase control-plane --patches {patches}"],
        ),
        RemainingStep(
            name="kubelets",
            message=f"On every node, one at a time, after you have drained it and installed kubeadm and the "
            f"kubelet {release}.",
            commands=["kubeadm upgrade node phase kubelet-config", "systemctl restart kubelet"],
        ),
    ]
