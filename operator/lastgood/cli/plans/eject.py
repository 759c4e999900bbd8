"""The plan that `lastgood eject` shows before it asks. Pure."""

from collections.abc import Iterator, Mapping

from lastgood.api.config import ComponentConfig
from lastgood.common.text import some
from lastgood.maintenance.ejection import CONFIG_MAP, Ejection
from lastgood.manifest import yaml_io
from lastgood.manifest.overlay import Overlay
from lastgood.manifest.preview import hunks
from lastgood.manifest.redact import without_users


def restarted(ejection: Ejection) -> list[str]:
    """Return the components whose overlay mounts something from lastgood's folder."""

    def mounts_own(overlay: Overlay) -> bool:
        paths = (mount.path for mount in overlay.host_mounts)
        return bool(overlay.files) or any(ejection.folders.after_eject(path) != path for path in paths)

    return [name for name, found in ejection.instances.items() if any(mounts_own(i.overlay) for i in found)]


def config_changes(ejection: Ejection) -> list[str]:
    return list(map(without_users, hunks(yaml_io.dump(ejection.present), yaml_io.dump(ejection.wanted))))


def eject_plan(ejection: Ejection) -> list[str]:
    names, changes, folders = restarted(ejection), config_changes(ejection), ejection.folders
    restarts = f"Restart {' and '.join(names)} from the copies, by one trial at a time."
    return [
        f"This hands what runs on {some([node.name for node in ejection.servers.nodes])} back to kubeadm:",
        f"  1. Copy the components' files and the keys to {folders.ejected}. Write patches there for what",
        "     step 3 cannot hold, such as resources, one node's flags, and hand edits.",
        f"  2. {restarts if names else 'Restart nothing, as no spec has files.'}",
        f"  3. Change {CONFIG_MAP}:" if changes else f"  3. Leave {CONFIG_MAP} as it is.",
        *(f"       {line}" for line in changes),
        "  4. Check that each node's kubeadm renders the manifests that run.",
        "From then on lastgood rolls nothing out, and renews nothing.",
    ]


def doubts(ejection: Ejection, configs: Mapping[str, ComponentConfig]) -> Iterator[str]:
    """Yield each way in which what is handed back may differ from the spec, or from the plan."""
    for name, fleet in ejection.fleets.items():
        if name in configs and fleet.revisions and not all(node.runs(fleet.latest) for node in fleet.nodes):
            yield f"revision {fleet.latest.spec.number} of {name} does not run, and is not handed back"
        if not fleet.nodes and len(fleet.revisions) > 1:
            yield (
                f"{name} has no config, so the plan does not show what it has kept of one. That is handed "
                "back too, with a restart if it has files"
            )
