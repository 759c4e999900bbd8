"""kube-controller-manager or kube-scheduler on a kind cluster: its config, its processes and its Lease."""

from dataclasses import dataclass
from typing import Any

from lastgood.api.base import API_VERSION, SINGLETON, Condition
from lastgood.api.components import ComponentKinds
from lastgood.api.config import ComponentConfig, ConfigStatus
from lastgood.api.node import ComponentNode
from testbed.cluster import API, SHORT_SOAK, Cluster, Spec, condition, ended
from testbed.node import MANIFESTS, STORE, Node, Process
from testbed.shell import wait_for

_QUICKEST = {"preflight": False, "soakSeconds": 0}


@dataclass(frozen=True)
class Component:
    cluster: Cluster
    kinds: ComponentKinds

    @property
    def name(self) -> str:
        return self.kinds.name

    @property
    def live_manifest(self) -> str:
        return f"{MANIFESTS}/{self.name}.yaml"

    @property
    def store(self) -> str:
        return f"{STORE}/{self.name}"

    def config_object(self, spec: Spec) -> dict[str, Any]:
        """Return the config with this spec. The soak is short unless the spec sets one."""
        whole = {**spec, "rollout": SHORT_SOAK | spec.get("rollout", {})}
        kind = self.kinds.config.__name__
        return {"apiVersion": API_VERSION, "kind": kind, "metadata": {"name": SINGLETON}, "spec": whole}

    def configure(self, spec: Spec) -> None:
        self.cluster.apply(self.config_object(spec))

    def config(self) -> ComponentConfig:
        return ComponentConfig.model_validate(
            self.cluster.read(f"{self._path(self.kinds.config)}/{SINGLETON}")
        )

    def is_managed(self) -> bool:
        return bool(self.cluster.read(self._path(self.kinds.config))["items"])

    def nodes(self) -> list[ComponentNode]:
        return list(
            map(ComponentNode.model_validate, self.cluster.read(self._path(self.kinds.node))["items"])
        )

    def settle(self, timeout: float | None = None) -> ConfigStatus:
        """Wait for Ready or Stalled, and return the status."""
        timeout = timeout or 120 + 120 * len(self.cluster.control_planes)
        return wait_for(f"{self.name} to be Ready or Stalled", lambda: ended(self.config()), timeout)

    def roll_out(self, spec: Spec) -> ConfigStatus:
        """Apply a spec, assert that it ends Ready, and return the status."""
        self.configure(spec)
        status = self.settle()
        assert condition(status, "Ready").status == "True", condition(status, "Stalled").message
        return status

    def stall(self, spec: Spec) -> Condition:
        """Apply a spec, assert that it ends Stalled, and return that condition."""
        self.configure(spec)
        status = self.settle()
        assert condition(status, "Ready").status != "True", "the spec was rolled out"
        return condition(status, "Stalled")

    def release(self) -> None:
        """Take the overlay off and delete the config, if there is one."""
        if self.is_managed():
            self.roll_out({"rollout": _QUICKEST})
            self.cluster.kubectl("delete", self.kinds.config.__name__, SINGLETON)
            wait_for("the node resources to go", lambda: not self.nodes())

    def process(self, node: Node) -> Process | None:
        """Return the real instance's process on a node, never a pre-flight's."""
        preflights = node.processes(f"[^ ]*{self.name} .*--authentication-skip-lookup=true.*")
        return next((each for each in node.processes(f"[^ ]*{self.name} .*") if each not in preflights), None)

    def processes(self) -> dict[str, Process | None]:
        """Return each node's process. Two equal results mean that none restarted in between."""
        return {node.name: self.process(node) for node in self.cluster.control_planes}

    def args(self, node: Node) -> list[str]:
        process = wait_for(f"{self.name} to run on {node.name}", lambda: self.process(node))
        return node.read(f"/proc/{process.pid}/cmdline").split("\0")[1:-1]

    def lease(self) -> dict[str, Any]:
        path = f"/apis/coordination.k8s.io/v1/namespaces/kube-system/leases/{self.name}"
        return dict(self.cluster.read(path)["spec"])

    def await_leader(self) -> str:
        """Wait until an instance renews the Lease, and return the name of its node."""
        before = self.lease()

        def renewing() -> str:
            lease = self.lease()
            return str(lease.get("holderIdentity", "")).rpartition("_")[0] if lease != before else ""

        return wait_for(f"a leader of {self.name}", renewing, 180)

    @staticmethod
    def _path(kind: type) -> str:
        return f"{API}/{kind.__name__.lower()}s"
