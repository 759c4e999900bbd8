"""Has the node's own kubeadm render the manifests of a new version."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from lastgood.api.release import Release
from lastgood.host import disk
from lastgood.manifest.patches import is_lastgoods
from lastgood.manifest.pod import Json, Manifest, UnsupportedManifest
from lastgood.node.kubeadm.configuration import KubeadmFailed, cluster_configuration, configuration
from lastgood.node.kubeadm.jobs import Jobs
from lastgood.node.kubeadm.program import OUTPUT, WORK
from lastgood.node.kubeadm.run import KubeadmResult, run_kubeadm

_CONFIG, _PATCHES = "kubeadm.yaml", "patches"
_RENDER = ("init", "phase", "control-plane", "all", f"--config={WORK / _CONFIG}", "--dry-run")


@dataclass(frozen=True)
class Renderer:
    jobs: Jobs

    @property
    def patches(self) -> Path:
        return self.jobs.layout.patches

    def render(self, release: Release, cluster: str, bases: Mapping[str, Manifest]) -> dict[str, Manifest]:
        """Return each component's manifest for this release, or raise KubeadmFailed.

        `cluster` is kubeadm's ClusterConfiguration, and `bases` are the present ones, by component.
        """
        layout = self.jobs.layout
        server = bases[layout.component]
        wanted = cluster_configuration(cluster) | {"kubernetesVersion": str(release)}
        patches = {"patches": {"directory": str(WORK / _PATCHES)}}
        with self.jobs.folder("kubeadm") as folder:
            disk.write(folder / _CONFIG, configuration(wanted, layout.node_name, server, patches))
            (folder / OUTPUT).mkdir()
            self._copy_patches(folder / _PATCHES)
            _require_success(run_kubeadm(self.jobs, folder, [_RENDER], proxy_variables(server)), release)
            return {name: _read(folder / OUTPUT, base) for name, base in bases.items()}

    def _copy_patches(self, destination: Path) -> None:
        """Copy the admin's own patches. lastgood's would put the overlay into the base."""
        destination.mkdir()
        for patch in self.patches.glob("*"):
            if patch.is_symlink() and not patch.exists():
                raise KubeadmFailed(f"{patch} is a symlink that the agent cannot follow; put the file there")
            if patch.is_file() and not is_lastgoods(patch.name):
                disk.write(destination / patch.name, patch.read_bytes())


def proxy_variables(server: Manifest) -> list[Json]:
    """Return the server's proxy variables. kubeadm copies them into a manifest from its own environment."""
    variables = server.container.get("env") or []
    return [each for each in variables if each["name"].lower().endswith("_proxy") and each.get("value")]


def _require_success(result: KubeadmResult, release: Release) -> None:
    """Raise KubeadmFailed unless kubeadm has succeeded, and is of that release or a later patch of it."""
    if not (found := Release.parse(result.version)):
        raise KubeadmFailed(f"{result.not_found}. Install kubeadm {release} on the node")
    if found.minor != release.minor or found < release:
        raise KubeadmFailed(f"its kubeadm is {found}. Install kubeadm {release} on the node")
    if result.error:
        raise KubeadmFailed(
            f"kubeadm cannot render the manifests: {result.complaint}. Correct the ConfigMap "
            "kube-system/kubeadm-config, or your patches"
        )


def _read(output: Path, present: Manifest) -> Manifest:
    name = f"{present.program.name}.yaml"
    try:
        # Some versions of kubeadm write into a new folder within the one that they are given.
        return Manifest.parse(next(output.rglob(name)).read_bytes(), present.program)
    except StopIteration:
        raise KubeadmFailed(f"kubeadm wrote no {name}") from None
    except UnsupportedManifest as error:
        raise KubeadmFailed(f"kubeadm's {name} {error}. Correct your patches") from None
