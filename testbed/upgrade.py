"""An upgrade of Kubernetes on a kind cluster: the new binaries, the ControlPlaneVersion, and what runs."""

from pathlib import Path
from tempfile import TemporaryDirectory

from lastgood.api.base import API_VERSION, SINGLETON, Condition
from lastgood.api.components import COMPONENT_KINDS
from lastgood.api.version import ControlPlaneVersion
from testbed.cluster import API, Cluster, Spec, condition
from testbed.component import Component
from testbed.kind import Shape
from testbed.node import Node, Process
from testbed.shell import run, wait_for
from tools.binaries import KUBERNETES

OLD, NEW = "v1.33.4", f"v{KUBERNETES}"


def bring_new_version(node: Node) -> None:
    """Copy the new kubeadm to the node. In the lab, which cannot pull, copy the new images too."""
    source = run("docker", "create", Shape(version=KUBERNETES).node_image).strip()

    def copy(path: str) -> None:
        with TemporaryDirectory() as folder:
            run("docker", "cp", f"{source}:{path}", Path(folder, "file"))
            run("docker", "cp", Path(folder, "file"), f"{node.name}:{path}")

    try:
        copy(kubeadm_path(node))
        if node.exists("/kind/images.tar"):
            copy("/kind/images.tar")
            node.run("ctr", "--namespace=k8s.io", "images", "import", "/kind/images.tar")
    finally:
        run("docker", "rm", source)


def kubeadm_path(node: Node) -> str:
    return node.sh("type -ap kubeadm").split()[-1]  # in the lab, a script comes first


def request_version(cluster: Cluster, spec: Spec) -> None:
    metadata = {"name": SINGLETON}
    cluster.apply(
        {"apiVersion": API_VERSION, "kind": "ControlPlaneVersion", "metadata": metadata, "spec": spec}
    )


def desired_version(cluster: Cluster) -> ControlPlaneVersion:
    return ControlPlaneVersion.model_validate(cluster.read(f"{API}/controlplaneversions/{SINGLETON}"))


def await_outcome(cluster: Cluster) -> Condition:
    """Wait until the ControlPlaneVersion is Ready or Stalled, and return that condition."""

    def outcome() -> Condition | None:
        found = desired_version(cluster)
        if found.status.observed_generation != found.metadata.generation:
            return None
        both = (condition(found.status, name) for name in ("Ready", "Stalled"))
        return next((each for each in both if each.status == "True"), None)

    return wait_for("the upgrade to be Ready or Stalled", outcome, upgrade_seconds(cluster))


def upgrade_seconds(cluster: Cluster) -> int:
    """Return how long to wait for a trial of every instance, and for their way back."""
    return 600 * len(cluster.control_planes)


def processes(cluster: Cluster) -> dict[tuple[str, str], Process | None]:
    """Return each instance's process. Two equal results mean that none restarted in between."""
    return {
        (kinds.name, node.name): Component(cluster, kinds).process(node)
        if kinds.elects_leader
        else node.server()
        for kinds in COMPONENT_KINDS.values()
        for node in cluster.control_planes
    }


def running_versions(cluster: Cluster) -> set[tuple[str, str]]:
    """Return the version of each running binary, with the value of its --emulated-version."""
    nodes, found = {node.name: node for node in cluster.control_planes}, set()
    for (component, name), process in processes(cluster).items():
        assert process, f"{component} does not run on {name}"
        words = nodes[name].read(f"/proc/{process.pid}/cmdline").split("\0")
        emulated = [word.partition("=")[2] for word in words if word.startswith("--emulated-version=")]
        binary = nodes[name].run(f"/proc/{process.pid}/exe", "--version").split()[-1]
        found.add((binary, ",".join(emulated)))
    return found
