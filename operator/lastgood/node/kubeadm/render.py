"""Has the node's own kubeadm render the manifests, without writing them to their folder."""

from collections.abc import Mapping, Sequence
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

    def render(
        self,
        release: Release,
        cluster: str,
        present: Mapping[str, Manifest],
        patches: Mapping[str, bytes],
        env: Sequence[Json],
    ) -> dict[str, Manifest]:
        """Return each component's manifest for this release, or raise KubeadmFailed.

        `cluster` is kubeadm's ClusterConfiguration, `present` has a manifest of each component, and `env` is
        kubeadm's own environment.
        """
        layout = self.jobs.layout
        wanted = cluster_configuration(cluster) | {"kubernetesVersion": str(release)}
        more = {"patches": {"directory": str(WORK / _PATCHES)}}
        with self.jobs.folder("kubeadm") as folder:
            disk.write(
                folder / _CONFIG, configuration(wanted, layout.node_name, present[layout.component], more)
            )
            (folder / OUTPUT).mkdir()
            (folder / _PATCHES).mkdir()
            disk.fill_tree(folder / _PATCHES, patches)
            _require_success(run_kubeadm(self.jobs, folder, [_RENDER], env), release)
            return {name: _read(folder / OUTPUT, each) for name, each in present.items()}

    def own_patches(self) -> dict[str, bytes]:
        """Return the admin's own patches. lastgood's would put the overlay into the base."""
        found = {}
        for patch in self.patches.glob("*"):
            if patch.is_symlink() and not patch.exists():
                raise KubeadmFailed(f"{patch} is a symlink that the agent cannot follow; put the file there")
            if patch.is_file() and not is_lastgoods(patch.name):
                found[patch.name] = patch.read_bytes()
        return found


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
