"""Where things are on a node. The agent and the monitor see these folders at the node's own paths."""

import os
from datetime import datetime
from pathlib import Path
from typing import Self

from pydantic import Field

from lastgood.api.base import Model
from lastgood.manifest.trial_pods import TrialPod

_PREFIX = "LASTGOOD_"


class NodeLayout(Model):
    node_name: str
    kubernetes_dir: Path = Path("/etc/kubernetes")
    manifest: Path | None = None
    """kube-apiserver's, if it is not where kubeadm writes it."""
    kubelet_dir: Path = Path("/var/lib/kubelet")
    pod_logs_dir: Path = Path("/var/log/pods")
    stand_in_port: int = Field(default=6444, ge=1, le=65535)
    preflight_port: int = Field(default=6445, ge=1, le=65535)

    @classmethod
    def from_environment(cls) -> Self:
        found = {name: os.environ.get(_PREFIX + name.upper()) for name in cls.model_fields}
        return cls.model_validate({name: value for name, value in found.items() if value})

    def environment(self) -> dict[str, str]:
        """What the monitor needs to find the same places."""
        return {_PREFIX + name.upper(): str(value) for name, value in self if value}

    @property
    def manifests(self) -> Path:
        return self.live.parent

    @property
    def live(self) -> Path:
        return self.manifest or self.kubernetes_dir / "manifests/kube-apiserver.yaml"

    def trial_pod(self, kind: TrialPod) -> Path:
        return self.manifests / f"{kind}.yaml"

    @property
    def home(self) -> Path:
        return self.kubernetes_dir / "lastgood"

    @property
    def last_known_good(self) -> Path:
        return self.home / "last-known-good"

    def aside(self, when: datetime, suffix: str = "") -> Path:
        """Where to keep what is put out of use at that time."""
        return self.home / "set-aside" / f"{when:%Y%m%dT%H%M%SZ}{suffix}"

    @property
    def monitor_config(self) -> Path:
        return self.home / "briefing.json"

    @property
    def heartbeat(self) -> Path:
        return self.home / "heartbeat.json"

    @property
    def restore_note(self) -> Path:
        """Names the revision's folder that an admin has restored."""
        return self.home / "restored-by-hand"

    @property
    def kubelet_pods(self) -> Path:
        return self.kubelet_dir / "pods"
