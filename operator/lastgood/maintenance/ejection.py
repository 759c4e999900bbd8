"""What an eject hands back to kubeadm, and why it cannot begin."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

from lastgood.api.args import flag_name
from lastgood.api.components import API_SERVER
from lastgood.api.config import ComponentConfig
from lastgood.api.release import Release
from lastgood.common.text import sentences, some
from lastgood.maintenance.kubeadm_config import Instance, with_settings
from lastgood.manifest import yaml_io
from lastgood.manifest.ejected import PATCHES, Folders
from lastgood.manifest.overlay import Overlay, for_node
from lastgood.manifest.pod import Json, Manifest, UnsupportedManifest
from lastgood.manifest.program import Program
from lastgood.manifest.remainder import whole_command_patch
from lastgood.rollout.state import Fleet, Node

CONFIG_MAP = "the ConfigMap kube-system/kubeadm-config"


@dataclass(frozen=True)
class Ejection:
    """The command line, the operator and the agents all read this, and so work out the same settings."""

    fleets: Mapping[str, Fleet]
    """By component, with their revisions. A component that is not managed has no nodes."""
    programs: Mapping[str, Program]
    cluster_configuration: str
    """As the ConfigMap has it now."""

    @property
    def servers(self) -> Fleet:
        return self.fleets[API_SERVER.name]

    @property
    def folders(self) -> Folders:
        """Return the folders, which the chart makes the same on all nodes."""
        reports = (node.status.ejection for node in self.servers.nodes)
        return Folders(next((each.kubernetes_dir for each in reports if each), "/etc/kubernetes"))

    @cached_property
    def instances(self) -> dict[str, list[Instance]]:
        """Return what each node runs, for the components of which that is known on all nodes."""
        found = {
            name: [self._instance(fleet, node) for node in fleet.nodes] for name, fleet in self.fleets.items()
        }
        return {name: list(filter(None, each)) for name, each in found.items() if all(each)}

    @cached_property
    def present(self) -> Json:
        """Return kubeadm's ClusterConfiguration, or nothing if the cluster has none that can be read."""
        document = yaml_io.document(self.cluster_configuration.encode())
        return document if isinstance(document, dict) and "apiVersion" in document else {}

    @cached_property
    def wanted(self) -> Json:
        """Return the ClusterConfiguration with the settings, or nothing if the present one is malformed."""
        try:
            return with_settings(self.present, self.instances, self.folders)
        except (AttributeError, LookupError, TypeError, ValueError):
            return {}

    def refusal(self, configs: Mapping[str, ComponentConfig], desired_version: str) -> str:
        """Return why the eject cannot begin, or an empty string. Takes the ControlPlaneVersion's version."""
        return next(self._refusals(configs, Release.parse(desired_version)), "")

    def farewell(self) -> str:
        """Return what to tell the admin once every node has been verified."""
        folders, nodes = self.folders, self.servers.nodes
        patches = {name for node in nodes if node.status.ejection for name in node.status.ejection.patches}
        pinned = [name for name in self.fleets if whole_command_patch(name) in patches]
        return sentences(
            f"kubeadm renders the manifests that run on {some([node.name for node in nodes])}",
            f"Once lastgood is uninstalled, {folders.own} can be deleted",
            f"Keep {folders.ejected}, back it up, and copy it to a node before that joins",
            f"Give `kubeadm upgrade` the option `--patches {folders.ejected / PATCHES}` on each node, and "
            "put any other patches there too"
            if patches
            else "`kubeadm upgrade` needs no patches",
            f"A patch sets the whole command of {some(pinned)}, so later changes of kubeadm's flags or the "
            "ConfigMap's do not reach that"
            if pinned
            else "",
        )

    def _instance(self, fleet: Fleet, node: Node) -> Instance | None:
        status, program = node.status, self.programs[fleet.component.name]
        if not (status.base and status.current and (revision := fleet.find(status.current))):
            return None
        try:
            base = Manifest.parse(status.base.manifest.encode(), program)
        except UnsupportedManifest:
            return None
        snapshot = revision.spec.snapshot
        overlay = (
            Overlay() if status.overlay_missing else for_node(snapshot, status.current.overrides, program)
        )
        overrides = (snapshot.node_overrides[position] for position in status.current.overrides)
        overridden = {flag_name(name) for each in overrides for name in (*each.args, *each.remove_args)}
        return Instance(base, overlay, snapshot.cert_sans, overridden)

    def _refusals(self, configs: Mapping[str, ComponentConfig], desired: Release | None) -> Iterator[str]:
        for node in self.servers.nodes:
            if not node.status.ejection:
                yield f"the agent on {node.name} cannot eject: it has just started, or is of an older release"
            if not node.status.version:
                yield f"the tag of kube-apiserver's image on {node.name} names no release"
        if not self.wanted:
            yield (
                f"{CONFIG_MAP} holds no well-formed ClusterConfiguration. Restore it with "
                "`kubeadm init phase upload-config kubeadm --config FILE`"
            )
        yield from self._unfinished_upgrade(desired)
        for name, fleet in self.fleets.items():
            kind, command = fleet.component.config.__name__, fleet.component.command
            if name in configs and configs[name].spec.rollout.paused:
                yield f"the {kind} is paused, which forbids a restart. Run `{command('resume')}`"
            if name in configs and (
                bare := [each.name for each in fleet.nodes if each.status.overlay_missing]
            ):
                yield f"{name} runs without the {kind}'s settings on {some(bare)}; see `{command('status')}`"
            numbers = {node.current_number for node in fleet.nodes if node.status.current}
            if len(numbers) > 1 or any(node.running and node.running.is_of_revision for node in fleet.nodes):
                yield f"a rollout of {name} has not ended; see `{command('status')}`"

    def _unfinished_upgrade(self, desired: Release | None) -> Iterator[str]:
        reports = (node.status.version for fleet in self.fleets.values() for node in fleet.nodes)
        running = [each.running for each in reports if each]
        if emulating := next((each for each in running if each.emulated), None):
            yield (
                f"the upgrade to {emulating.binary} is not finalized. Run `lastgood upgrade --finalize`, or "
                "`lastgood upgrade --rollback`"
            )
        releases = sorted({each.release for each in running})
        if len(releases) > 1:
            yield f"the control plane runs {some(list(map(str, releases)))}. Finish that upgrade first"
        for release in releases:
            if desired not in (None, release):
                yield (
                    f"the ControlPlaneVersion asks for {desired}, and {release} runs. Finish that upgrade, "
                    f"or end it with `lastgood upgrade {release}`"
                )
            if (known := Release.parse(str(self.present.get("kubernetesVersion")))) not in (None, release):
                yield (
                    f"{CONFIG_MAP} has {known}, and {release} runs, so kubeadm would render another version. "
                    "Finish the upgrade with kubeadm; `lastgood upgrade` shows the commands"
                )
