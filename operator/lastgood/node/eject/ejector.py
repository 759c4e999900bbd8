"""Copies what the manifests need out of lastgood's folder, and proves that kubeadm would render them."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from lastgood.api.node import EjectionReport
from lastgood.api.settings import FILES_MOUNT
from lastgood.common.text import sentences, some
from lastgood.host import disk
from lastgood.host.files import HostFiles
from lastgood.manifest.ejected import KEYS, PATCHES, Folders, files_source, handed_back, mounts_own_folder
from lastgood.manifest.pod import Json, Manifest, UnsupportedManifest
from lastgood.manifest.remainder import INFIX, patches_for, remainder
from lastgood.manifest.versions import release_of
from lastgood.node.eject import install
from lastgood.node.eject.dependence import uses_by_others, uses_of_folder
from lastgood.node.kubeadm.jobs import Job, Jobs
from lastgood.node.kubeadm.render import Renderer
from lastgood.node.store.revisions import RevisionStore

Tree = dict[str, bytes]

_SECONDS = 60


class CannotEject(Exception):
    """The message names the cause and the fix. No manifest has been touched."""


@dataclass(frozen=True)
class Ejector:
    """`copy` and `verify` take kubeadm's ClusterConfiguration, and raise CannotEject or KubeadmFailed."""

    stores: Mapping[str, RevisionStore]
    """By component."""
    host: HostFiles
    jobs: Jobs

    def report(self) -> EjectionReport:
        patches = self.host.names_in(str(self._folders.ejected / PATCHES))
        dependents = []
        for name, store in self.stores.items():
            with suppress(UnsupportedManifest, OSError):
                dependents += [name] if mounts_own_folder(store.live(), self._folders) else []
        return EjectionReport(
            kubernetes_dir=self._folders.kubernetes_dir, patches=patches, dependents=dependents
        )

    def copy(self, cluster: str) -> str:
        """Write the ejected folder, once kubeadm has shown that it would render the same with it."""
        live = self._live()
        wanted = {name: handed_back(each, self._folders) for name, each in live.items()}
        trees = self._trees(live)
        self._require_independent(wanted, trees)
        earlier = {name: content for name, content in self._ejected(PATCHES).items() if INFIX not in name}
        patches = earlier | Renderer(self.jobs).own_patches()
        rendered = self._render(cluster, wanted, patches)
        if left := list(_remainders(rendered, wanted)):
            for name, each in wanted.items():
                patches |= patches_for(rendered[name], each)
            self._require_same(cluster, wanted, patches)
        self._install(
            trees | {PATCHES: patches}, shared=[name for name, each in live.items() if not each.runs_as_root]
        )
        return sentences(
            f"The copies are in {self._folders.ejected}",
            f"Its patches hold what the ConfigMap does not: {'; '.join(left)}" if left else "",
        )

    def verify(self, cluster: str) -> str:
        """Check the manifests that run, with the patches and keys that are in the ejected folder."""
        live = self._live()
        trees = self._trees(live)
        self._require_independent(live, trees)
        for name, tree in trees.items():
            if self._ejected(name) != tree:
                raise CannotEject(f"{self._folders.ejected / name} is not complete. Eject again")
        self._require_same(cluster, live, self._ejected(PATCHES))
        return "kubeadm renders the manifests that run"

    @property
    def _folders(self) -> Folders:
        return Folders(str(self.jobs.layout.kubernetes_dir))

    def _trees(self, live: Mapping[str, Manifest]) -> dict[str, Tree]:
        """Return the keys and each component's files, as the ejected folder must hold them."""
        trees = {KEYS: self._ejected(KEYS) | disk.read_tree(self.jobs.layout.root / KEYS)}
        for name, manifest in live.items():
            store = self.stores[name]
            if source := files_source(manifest):
                trees[name] = disk.read_tree(Path(source))
            elif manifest.mounts().get(FILES_MOUNT) == str(self._folders.ejected / name):
                # It has moved before. What was edited since stays, and what was deleted comes back.
                trees[name] = (store.good().files if store.has_good() else {}) | self._ejected(name)
            if trees.get(name) == {}:
                raise CannotEject(f"the files that {name} mounts at {FILES_MOUNT} are gone. Restore them")
        return trees

    def _ejected(self, name: str) -> Tree:
        return self.host.read_tree(str(self._folders.ejected / name))

    def _live(self) -> dict[str, Manifest]:
        found = {}
        for name, store in self.stores.items():
            try:
                found[name] = store.live()
            except UnsupportedManifest as error:
                raise CannotEject(f"the manifest of {name} {error}") from None
        return found

    def _require_independent(self, manifests: Mapping[str, Manifest], trees: Mapping[str, Tree]) -> None:
        layout = self.jobs.layout
        uses = list(uses_by_others(layout, [layout.of_component(name) for name in manifests]))
        for name, manifest in manifests.items():
            uses += uses_of_folder(layout, self.host, manifest, trees.get(name, {}))
        if uses:
            raise CannotEject(
                f"{some(uses, '; ')}, which would go with lastgood's folder. Move that elsewhere, and "
                "eject again"
            )

    def _render(self, cluster: str, wanted: Mapping[str, Manifest], patches: Tree) -> dict[str, Manifest]:
        server = self.jobs.layout.component
        if not (release := release_of(wanted[server])):
            raise CannotEject(f"the tag of the image {wanted[server].image} names no release")
        # kubeadm copies proxy variables from its environment, but whoever runs it later may not have them.
        return Renderer(self.jobs).render(release, cluster, wanted, patches, env=())

    def _require_same(self, cluster: str, wanted: Mapping[str, Manifest], patches: Tree) -> None:
        if left := list(_remainders(self._render(cluster, wanted, patches), wanted)):
            raise CannotEject(
                f"kubeadm would not render what runs. Against its manifests, {'; '.join(left)}. Make the "
                "ConfigMap kube-system/kubeadm-config, your own patches and the manifests agree on that, and "
                "eject again"
            )

    def _install(self, trees: Mapping[str, Tree], shared: list[str]) -> None:
        """Have a pod write the folders. Those in `shared` are for a component that is not root."""
        destination = self._folders.ejected
        with self.jobs.folder("eject") as work:
            for name, tree in trees.items():
                (folder := work / install.STAGED / name).mkdir(mode=0o700, parents=True)
                disk.fill_tree(folder, tree)
                if name in shared:
                    disk.share(folder)
            mounts: list[tuple[Path, Json]] = [
                (work, {"mountPath": str(install.WORK)}),
                (Path(destination), {"mountPath": str(install.DESTINATION)}),
            ]
            try:
                error = self.jobs.run(work, Job(install.__name__, [], mounts, _SECONDS)).decode()
            except TimeoutError as timeout:
                error = str(timeout)
        if error:
            raise CannotEject(f"{destination} cannot be written: {error}")
        if any(self._ejected(name) != tree for name, tree in trees.items()):
            raise CannotEject(
                f"the agent cannot read the copies back. Add {destination} to the chart's "
                "agent.readableHostPaths"
            )


def _remainders(rendered: Mapping[str, Manifest], wanted: Mapping[str, Manifest]) -> Iterator[str]:
    for name, each in wanted.items():
        if left := remainder(rendered[name], each):
            yield f"{name} has {some(left)}"
