"""Has the node's own kubeadm render the manifests of a new version, in a short-lived static pod."""

import re
import uuid
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import yaml

from lastgood.api.base import Model
from lastgood.api.inquiry import CHECK_POD
from lastgood.api.release import Release
from lastgood.host import disk
from lastgood.host.clock import Clock
from lastgood.manifest import yaml_io
from lastgood.manifest.patches import is_lastgoods
from lastgood.manifest.pod import Json, Manifest, UnsupportedManifest
from lastgood.node.layout import NodeLayout
from lastgood.node.store.dry_run_dirs import DryRunDirs
from lastgood.node.trial.preflight_pod import START_SECONDS
from lastgood.node.upgrade import run_kubeadm
from lastgood.node.upgrade.run_kubeadm import CONFIG, HOST, OUTPUT, PATCHES, RESULT, SEARCH_PATH, WORK

_ENDPOINT_ANNOTATION = "kubeadm.kubernetes.io/kube-apiserver.advertise-address.endpoint"
_NOISE = re.compile(r"[IW]\d{4} |To see the stack trace")


class CannotRender(Exception):
    """kubeadm gave no manifests. The message names the cause and the fix."""


class _Result(Model):
    version: str = ""
    error: str = ""


@dataclass(frozen=True)
class Kubeadm:
    layout: NodeLayout
    image: str
    """lastgood's own image."""
    clock: Clock

    def render(self, release: Release, cluster: str, bases: Mapping[str, Manifest]) -> dict[str, Manifest]:
        """Return each component's manifest for this release, or raise CannotRender.

        `cluster` is kubeadm's ClusterConfiguration, and `bases` are the present ones, by component.
        """
        server, run_id = bases[self.layout.component], f"kubeadm-{uuid.uuid4().hex[:6]}"
        dirs = DryRunDirs(self.layout)
        with dirs.temporary(run_id) as folder:
            disk.write(folder / CONFIG, configuration(cluster, release, self.layout.node_name, server))
            (folder / OUTPUT).mkdir()
            self._copy_patches(folder / PATCHES)
            disk.write(dirs.manifest(run_id), yaml_io.dump(pod(run_id, self.image, folder, server)))
            seconds = START_SECONDS + 2 * run_kubeadm.KUBEADM_SECONDS
            if not any((folder / RESULT).exists() for _ in self.clock.ticks(seconds)):
                raise CannotRender(
                    f"the pod that runs kubeadm did not end in {seconds} s; see the kubelet's log"
                )
            _require_success(_Result.model_validate_json((folder / RESULT).read_bytes()), release)
            return {name: _read(folder / OUTPUT, base) for name, base in bases.items()}

    def _copy_patches(self, destination: Path) -> None:
        """Copy the admin's own patches. lastgood's would put the overlay into the base."""
        destination.mkdir()
        for patch in self.layout.patches.glob("*"):
            if patch.is_symlink() and not patch.exists():
                raise CannotRender(f"{patch} is a symlink that the agent cannot follow; put the file there")
            if patch.is_file() and not is_lastgoods(patch.name):
                disk.write(destination / patch.name, patch.read_bytes())


def configuration(cluster: str, release: Release, node_name: str, server: Manifest) -> bytes:
    """Return kubeadm's configuration for one node, which keeps the address and port of its server."""
    try:
        document = yaml.safe_load(cluster) | {"kubernetesVersion": str(release)}
        api_version = document["apiVersion"]
    except (yaml.YAMLError, TypeError, KeyError):
        raise CannotRender(
            "the ConfigMap kube-system/kubeadm-config holds no ClusterConfiguration, so kubeadm cannot "
            "render the manifests. Restore it with `kubeadm init phase upload-config kubeadm --config FILE`"
        ) from None
    # `kubeadm upgrade` reads this annotation too. The flags may differ from it, by extraArgs or a patch.
    host, _, port = server.annotations.get(_ENDPOINT_ANNOTATION, "").rpartition(":")
    if not port.isdecimal():
        host, port = server.address.host, server.secure_port
    node = {
        "apiVersion": api_version,
        "kind": "InitConfiguration",
        "localAPIEndpoint": {"advertiseAddress": host.strip("[]"), "bindPort": int(port)},
        # No runtime is called, but without a socket kubeadm searches for one, and fails if it finds two.
        "nodeRegistration": {"name": node_name, "criSocket": "unix:///dev/null"},
        "patches": {"directory": str(WORK / PATCHES)},
    }
    return yaml.safe_dump_all([node, document]).encode()


def pod(run_id: str, image: str, folder: Path, server: Manifest) -> Json:
    """Return the pod. It gets the server's proxy variables, which kubeadm copies from its own environment."""
    variables = server.container.get("env") or []
    container = {
        "name": "kubeadm",
        "image": image,
        "imagePullPolicy": "IfNotPresent",
        "command": ["python3", "-m", run_kubeadm.__name__],
        "env": [each for each in variables if each["name"].lower().endswith("_proxy") and each.get("value")],
        "securityContext": {
            "runAsUser": 0,
            "allowPrivilegeEscalation": False,
            "readOnlyRootFilesystem": True,
            "capabilities": {"drop": ["ALL"], "add": ["SYS_CHROOT", "DAC_OVERRIDE"]},
        },
        "volumeMounts": [
            {"name": "root", "mountPath": HOST, "readOnly": True, "recursiveReadOnly": "IfPossible"},
            {"name": "work", "mountPath": f"{HOST}{WORK}"},
        ],
    }
    labels = {"app.kubernetes.io/name": CHECK_POD}
    return {
        "apiVersion": "v1",
        "kind": "Pod",
        "metadata": {"name": f"{CHECK_POD}-{run_id}", "namespace": "kube-system", "labels": labels},
        "spec": {
            "containers": [container],
            "hostNetwork": True,  # kubeadm looks at the node's routes
            "restartPolicy": "Never",
            "terminationGracePeriodSeconds": 1,
            "securityContext": {
                "seccompProfile": {"type": "RuntimeDefault"},
                "seLinuxOptions": {"type": "spc_t"},
            },
            "volumes": [
                {"name": "root", "hostPath": {"path": "/"}},
                {"name": "work", "hostPath": {"path": str(folder)}},
            ],
        },
    }


def _require_success(result: _Result, release: Release) -> None:
    """Raise CannotRender unless kubeadm has succeeded, and is of that release or a later patch of it."""
    if not (found := Release.parse(result.version)):
        why = f" ({result.error})" if result.error else ""
        raise CannotRender(f"no kubeadm runs from {SEARCH_PATH}{why}. Install kubeadm {release} on the node")
    if found.minor != release.minor or found < release:
        raise CannotRender(f"its kubeadm is {found}. Install kubeadm {release} on the node")
    if result.error:
        said = " ".join(line for line in result.error.splitlines() if not _NOISE.match(line))
        raise CannotRender(
            f"kubeadm cannot render the manifests: {said[-500:]}. Correct the ConfigMap "
            "kube-system/kubeadm-config, or your patches"
        )


def _read(output: Path, present: Manifest) -> Manifest:
    name = f"{present.program.name}.yaml"
    try:
        # Some versions of kubeadm write into a new folder within the one that they are given.
        return Manifest.parse(next(output.rglob(name)).read_bytes(), present.program)
    except StopIteration:
        raise CannotRender(f"kubeadm wrote no {name}") from None
    except UnsupportedManifest as error:
        raise CannotRender(f"kubeadm's {name} {error}. Correct your patches") from None
