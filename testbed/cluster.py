"""lastgood on a kind cluster: install it, give it a spec, and wait for the outcome."""

import json
import os
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any

from lastgood.api.base import API_VERSION, SINGLETON, Condition
from lastgood.api.config import APIServerConfig, ComponentConfig, ConfigStatus
from lastgood.api.coverage import CoverageStatus, DiscoveryCoverage
from lastgood.api.node import APIServerNode
from lastgood.api.version import VersionStatus
from testbed import image
from testbed.kind import KindCluster, Shape
from testbed.node import Node, Process
from testbed.shell import PROJECT, wait_for

API = f"/apis/{API_VERSION}"
NAMESPACE = "lastgood-system"
KEEP = "LASTGOOD_E2E_KEEP"
SHORT_SOAK = {"soakSeconds": 1}
QUICK = {"preflight": False, "drainSeconds": 0}
QUICKEST = QUICK | {"soakSeconds": 0}

Spec = Mapping[str, Any]


def condition(status: ConfigStatus | VersionStatus, kind: str) -> Condition:
    return next(found for found in status.conditions if found.type == kind)


def ended(config: ComponentConfig, above: int = 0) -> ConfigStatus | None:
    """Return the status if it is Ready or Stalled for the current spec and a revision above `above`."""
    status = config.status
    current = status.observed_generation == config.metadata.generation
    decided = any(c.type in ("Ready", "Stalled") and c.status == "True" for c in status.conditions)
    return status if current and decided and status.latest_available_revision > above else None


def config_object(spec: Spec) -> dict[str, Any]:
    """Return the APIServerConfig with this spec. The soak is short unless the spec sets one."""
    whole = {**spec, "rollout": SHORT_SOAK | spec.get("rollout", {})}
    metadata = {"name": SINGLETON}
    return {"apiVersion": API_VERSION, "kind": "APIServerConfig", "metadata": metadata, "spec": whole}


class Cluster(KindCluster):
    spoiled = False
    """A test sets this if `reset` cannot undo what it did. The next test then gets a new cluster."""

    _values: Spec | None = None

    def start(self, reuse: bool = False) -> None:
        """Create the cluster, and load the image of this working tree into it."""
        with ThreadPoolExecutor(1) as thread:
            built = thread.submit(image.build)
            if not (reuse and self.exists()):
                self.create()
        self.load(built.result())

    @property
    def image(self) -> str:
        """Return the name of lastgood's image. Every node has it, so test pods use it for Python and nft."""
        return image.build()

    def install(self, values: Spec | None = None, helm: str | None = None) -> None:
        """Install or upgrade the chart with these values, and wait until every agent has reported."""
        self.install_chart(values or {}, helm)
        if (values or {}).get("rollout", {}).get("enabled", True):
            self.await_agents()

    def await_agents(self) -> None:
        """Wait until the agent on every control-plane node has adopted its server."""
        # Helm 3 does not wait for a DaemonSet's last pod.
        self.kubectl("rollout", "status", "daemonset/lastgood-agent", f"--namespace={NAMESPACE}")
        wait_for("every agent to report", self._all_reported)

    def install_chart(self, values: Spec, helm: str | None = None) -> None:
        """Install or upgrade the chart, without waiting for the agents to report."""
        repository, tag = self.image.split(":")
        self.helm(
            *("upgrade", "--install", "lastgood", PROJECT / "charts/lastgood", "--wait", "--timeout=3m"),
            *(f"--namespace={NAMESPACE}", "--create-namespace", "--values=-"),
            f"--set-string=image.repository={repository},image.tag={tag}",
            stdin=json.dumps(values),
            version=helm,
        )
        self._values = values

    def _all_reported(self) -> bool:
        reported = {node.metadata.name for node in self.server_nodes() if node.status.current}
        return reported == {node.name for node in self.control_planes}

    def uninstall(self, helm: str | None = None) -> None:
        self._values = None
        self.helm("uninstall", "lastgood", f"--namespace={NAMESPACE}", "--wait", version=helm)
        # After an API restart the garbage collector's watches take seconds to resume. If a Deployment is
        # deleted and made again meanwhile, it never sees the deletion, and the old pod keeps its ports.
        wait_for("the pods to go", lambda: not self.read(f"/api/v1/namespaces/{NAMESPACE}/pods")["items"])

    def reset(self) -> None:
        """Restore the chart's default values and an empty spec, and wait for Ready."""
        if self._values != {}:
            self.install()
        self.roll_out({"rollout": QUICKEST})

    def configure(self, spec: Spec) -> None:
        """Replace the whole spec, without waiting for the rollout."""
        self.apply(config_object(spec))

    def config(self) -> APIServerConfig:
        return APIServerConfig.model_validate(self.read(f"{API}/apiserverconfigs/{SINGLETON}"))

    def server_nodes(self) -> list[APIServerNode]:
        return [APIServerNode.model_validate(item) for item in self.read(f"{API}/apiservernodes")["items"]]

    def server_node(self, node: Node) -> APIServerNode:
        return APIServerNode.model_validate(self.read(f"{API}/apiservernodes/{node.name}"))

    def coverage(self) -> CoverageStatus:
        return DiscoveryCoverage.model_validate(self.read(f"{API}/discoverycoverages/{SINGLETON}")).status

    def guards_are_down(self) -> bool:
        guards = self.coverage().guards
        return not guards.namespaces.up and not guards.garbage_collector.up

    def settle(self, above: int = 0, timeout: float | None = None) -> ConfigStatus:
        """Wait for Ready or Stalled, and return the status.

        A change to a referenced ConfigMap or Secret leaves the generation as it is. After one, pass the last
        revision's number as `above`, or the old status is returned.
        """
        timeout = timeout or 120 + 120 * len(self.control_planes)
        return wait_for("Ready or Stalled", lambda: ended(self.config(), above), timeout)

    def roll_out(self, spec: Spec, timeout: float | None = None) -> ConfigStatus:
        """Apply a spec, assert that it ends Ready, and return the status."""
        self.configure(spec)
        status = self.settle(timeout=timeout)
        assert condition(status, "Ready").status == "True", condition(status, "Stalled").message
        return status

    def stall(self, spec: Spec, timeout: float | None = None) -> ConfigStatus:
        """Apply a spec, assert that it ends Stalled, and return the status."""
        self.configure(spec)
        status = self.settle(timeout=timeout)
        assert condition(status, "Ready").status != "True", "the spec was rolled out"
        return status

    def servers(self) -> dict[str, Process | None]:
        """Return each node's real kube-apiserver. Two equal results mean that none restarted in between."""
        return {node.name: node.server() for node in self.control_planes}

    def restarts(self, component: str) -> dict[str, int]:
        """Return, by node, the restart count of a component's pod, such as kube-scheduler's."""
        pods = self.get("pods", "--namespace=kube-system", f"--selector=component={component}")["items"]
        return {
            pod["spec"]["nodeName"]: sum(
                c["restartCount"] for c in pod["status"].get("containerStatuses", [])
            )
            for pod in pods
        }

    def exempt_storage_from_pod_security(self) -> None:
        """Label the storage provisioner's namespace, as an admin would. Only kind's own node image has it."""
        storage = "--selector=kubernetes.io/metadata.name=local-path-storage"
        self.kubectl("label", "namespaces", storage, "pod-security.kubernetes.io/enforce=privileged")

    def await_deleted_namespaces(self, timeout: float) -> None:
        """Wait until no namespace is terminating."""

        def are_gone() -> bool:
            namespaces = self.read("/api/v1/namespaces")["items"]
            return not any("deletionTimestamp" in each["metadata"] for each in namespaces)

        wait_for("deleted namespaces to go", are_gone, timeout)

    def events(self) -> list[dict[str, Any]]:
        """Return the events about lastgood's resources."""
        selector = f"--field-selector=involvedObject.apiVersion={API_VERSION}"
        return list(self.get("events", "--namespace=default", selector)["items"])


@contextmanager
def running(shape: Shape, name: str | None = None) -> Iterator[Cluster]:
    """Yield a cluster with the image loaded and nothing installed, and delete it afterwards.

    With LASTGOOD_E2E_KEEP=1, an existing cluster is reused as it is, and kept.
    """
    keep = bool(os.environ.get(KEEP))
    cluster = Cluster(shape, name)
    try:
        cluster.start(reuse=keep)
        yield cluster
    finally:
        if cluster.spoiled or not keep:
            cluster.delete()
