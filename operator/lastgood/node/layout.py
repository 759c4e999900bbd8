"""Where things are on a node. The agent and the monitor see these folders at the node's own paths."""

from datetime import datetime
from pathlib import Path
from typing import Self

from pydantic import Field

from lastgood.api.base import Model
from lastgood.api.components import API_SERVER, COMPONENT_KINDS
from lastgood.common.environment import variable_of
from lastgood.manifest.trial_pods import TrialPod


class NodeLayout(Model):
    """The paths and ports of a node. The monitor gets each field as a variable, so none can be renamed."""

    node_name: str
    component: str = API_SERVER.name
    """The program whose manifest this is. A monitor that an earlier release started has no such variable."""
    kubernetes_dir: Path = Path("/etc/kubernetes")
    manifest: Path | None = None
    """The component's manifest, if it is not where kubeadm writes it."""
    kubelet_dir: Path = Path("/var/lib/kubelet")
    pod_logs_dir: Path = Path("/var/log/pods")
    stand_in_port: int = Field(default=6444, ge=1, le=65535)
    preflight_port: int = Field(default=6445, ge=1, le=65535)

    def environment(self) -> dict[str, str]:
        """Return the environment variables that give the monitor this same layout."""
        return {variable_of(name): str(value) for name, value in self if value}

    def of_component(self, name: str) -> Self:
        """Return the layout of another component on the same node. Their manifests share one folder."""
        if name == self.component:
            return self
        return self.changed(component=name, manifest=self.manifests / f"{name}.yaml")

    @property
    def manifests(self) -> Path:
        return self.live.parent

    @property
    def live(self) -> Path:
        """Return the path of the manifest that the kubelet runs."""
        return self.manifest or self.kubernetes_dir / f"manifests/{self.component}.yaml"

    def trial_pod(self, kind: TrialPod) -> Path:
        suffix = "" if self.component == API_SERVER.name else f"-{self.component}"
        return self.manifests / f"{kind}{suffix}.yaml"

    @property
    def other_monitors(self) -> dict[str, Path]:
        """Return where each other component's monitor has its manifest during a trial."""
        others = (name for name in COMPONENT_KINDS if name != self.component)
        return {name: self.of_component(name).trial_pod(TrialPod.MONITOR) for name in others}

    @property
    def root(self) -> Path:
        """Return lastgood's folder on the node."""
        return self.kubernetes_dir / "lastgood"

    @property
    def home(self) -> Path:
        """Return the component's own folder. kube-apiserver's is lastgood's folder itself."""
        return self.root if self.component == API_SERVER.name else self.root / self.component

    @property
    def patches(self) -> Path:
        """Return the folder of all components' patches, since kubeadm takes only one."""
        return self.root / "patches"

    @property
    def unmanaged_note(self) -> Path:
        """Return the file that says that the component's config has been deleted."""
        return self.home / "unmanaged"

    @property
    def last_known_good(self) -> Path:
        return self.home / "last-known-good"

    def aside(self, when: datetime, suffix: str = "") -> Path:
        """Return the path at which to keep a file or folder that is set aside at this time."""
        return self.home / "set-aside" / f"{when:%Y%m%dT%H%M%SZ}{suffix}"

    @property
    def monitor_config(self) -> Path:
        return self.home / "briefing.json"

    @property
    def heartbeat(self) -> Path:
        return self.home / "heartbeat.json"

    @property
    def restore_note(self) -> Path:
        """Return the file that names the revision folder which an admin has restored."""
        return self.home / "restored-by-hand"

    @property
    def kubelet_pods(self) -> Path:
        return self.kubelet_dir / "pods"
