"""kubeadm's ClusterConfiguration, v1beta3 or v1beta4, and the pod that kubeadm would write from it.

Each component has a `kubeadm.py` of its own, whose `expected_pod` knows kubeadm's defaults for it.
"""

import posixpath
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from lastgood.api.args import Flags, flag_name
from lastgood.manifest.pod import Json, Manifest

# kubeadm mounts each of these that exists on the node.
SYSTEM_CERTIFICATES = (
    "/etc/ssl/certs",
    "/etc/pki",
    "/etc/pki/ca-trust",
    "/etc/pki/tls/certs",
    "/etc/ca-certificates",
    "/usr/share/ca-certificates",
    "/usr/local/share/ca-certificates",
)


class Probe(NamedTuple):
    path: str
    period_seconds: int
    timeout_seconds: int
    failure_threshold: int


class Mount(NamedTuple):
    host_path: str
    read_only: bool


@dataclass(frozen=True)
class ExpectedPod:
    """What kubeadm would write into one node's manifest."""

    flags: Flags
    mounts: Mapping[str, Mount]
    """By the path in the container."""
    env: list[Json]
    requests: Mapping[str, str]
    probes: Mapping[str, Probe | None]
    """None where kubeadm writes none. The startup probe is left out, as it follows a timeout of its own."""
    node_address: str
    """The node's own address, or empty if it is not known."""


@dataclass(frozen=True)
class Section:
    """The part of the configuration that is about one program, such as `apiServer`."""

    document: Json

    @property
    def extra_args(self) -> Flags:
        given = self.document.get("extraArgs") or []
        pairs = given.items() if isinstance(given, dict) else ((arg["name"], arg["value"]) for arg in given)
        flags: Flags = {}
        for name, value in pairs:
            flags.setdefault(flag_name(name), []).append(str(value))
        return flags

    @property
    def env(self) -> list[Json]:
        return list(self.document.get("extraEnvs") or [])

    def flags(self, defaults: Mapping[str, str]) -> Flags:
        """Return kubeadm's default flags, with `extraArgs` in place of those of the same name."""
        return {name: [value] for name, value in defaults.items()} | self.extra_args

    def mounts(self, read_only: Iterable[str], writable: Iterable[str] = ()) -> dict[str, Mount]:
        """Return the mounts of these paths and of `extraVolumes`, by the path in the container."""
        mounts = [(path, path, True) for path in read_only] + [(path, path, False) for path in writable]
        mounts += [
            (volume["mountPath"], volume["hostPath"], bool(volume.get("readOnly")))
            for volume in self.document.get("extraVolumes") or []
        ]
        return {posixpath.normpath(path): Mount(posixpath.normpath(host), ro) for path, host, ro in mounts}


@dataclass(frozen=True)
class ClusterConfiguration:
    document: Json

    def part(self, name: str) -> Json:
        return self.document.get(name) or {}

    def section(self, name: str) -> Section:
        return Section(self.part(name))

    @property
    def version(self) -> str:
        return str(self.document.get("kubernetesVersion", ""))

    @property
    def minor_version(self) -> int:
        """Return the 34 of v1.34.3, or 0 if the version has no such form."""
        return int(match[1]) if (match := re.match(r"v?1\.([0-9]+)", self.version)) else 0

    @property
    def service_subnet(self) -> str:
        return str(self.part("networking").get("serviceSubnet") or "10.96.0.0/12")

    @property
    def certificates_dir(self) -> str:
        return str(self.document.get("certificatesDir", "/etc/kubernetes/pki"))

    def in_certificates_dir(self, files: Mapping[str, str]) -> dict[str, str]:
        """Return these flags with the full path of each one's file."""
        return {flag: posixpath.join(self.certificates_dir, file) for flag, file in files.items()}


Expectation = Callable[[ClusterConfiguration, Manifest], ExpectedPod]
"""Returns what kubeadm would write on the node where this manifest runs."""


def leader_flags(kubeconfig: str) -> dict[str, str]:
    """Return the flags that kubeadm gives to both kube-controller-manager and kube-scheduler."""
    return {
        "authentication-kubeconfig": kubeconfig,
        "authorization-kubeconfig": kubeconfig,
        "bind-address": "127.0.0.1",
        "kubeconfig": kubeconfig,
        "leader-elect": "true",
    }


def host_address(mirror_pod: Manifest) -> str:
    """Return the address of the node that runs a pod, or "" if its kubelet has yet to report one."""
    return str((mirror_pod.document.get("status") or {}).get("hostIP", ""))
