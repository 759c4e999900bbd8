"""Renders a manifest by applying a revision's overlay to a node's base."""

from collections.abc import Iterable, Sequence
from pathlib import PurePosixPath

from pydantic import Field

from lastgood.api import args
from lastgood.api.args import Flags
from lastgood.api.base import GROUP, Model
from lastgood.api.revision import Snapshot
from lastgood.api.settings import FILES_MOUNT, HostMount, Resources
from lastgood.manifest.command import escape
from lastgood.manifest.pod import Manifest, put
from lastgood.manifest.program import Program

REVISION_ANNOTATION = f"{GROUP}/revision"  # the folder that a manifest was rendered into
FORCE_ANNOTATION = f"{GROUP}/force-redeployment-reason"
WRITE_ANNOTATION = f"{GROUP}/write"  # unique to each write, which makes it a new pod to the kubelet
VOLUME_PREFIX = "lastgood-"
FILES_VOLUME = f"{VOLUME_PREFIX}files"
HOST_VOLUME_PREFIX = f"{VOLUME_PREFIX}host-"


class Overlay(Model):
    """What a revision lays over one node's base."""

    flags: Flags = Field(default_factory=dict)
    removed: list[str] = Field(default_factory=list)
    files: list[str] = Field(default_factory=list)
    host_mounts: list[HostMount] = Field(default_factory=list)
    env: dict[str, str] = Field(default_factory=dict)
    resources: Resources = Resources()
    force: str = ""

    @property
    def written_flags(self) -> Flags:
        """Return the flags escaped for a manifest, so that the kubelet expands nothing in them."""
        return {name: [escape(value) for value in values] for name, values in self.flags.items()}


def for_node(snapshot: Snapshot, overrides: Sequence[int], program: Program) -> Overlay:
    """Return a revision's overlay for one node, with the overrides at these positions applied in order."""
    flags = args.flags(snapshot.args)
    removed = set(map(args.flag_name, snapshot.remove_args))
    for override in (snapshot.node_overrides[position] for position in overrides):
        gone = set(map(args.flag_name, override.remove_args))
        flags = {name: values for name, values in flags.items() if name not in gone}
        removed |= gone
        for name, values in args.flags(override.args).items():
            flags[name] = _merge(flags.get(name, []), values) if name in program.merged_flags else values
    return Overlay(
        flags=flags,
        removed=sorted(removed),
        files=sorted(snapshot.files),
        host_mounts=snapshot.host_mounts,
        env={name: args.text(value) for name, value in snapshot.env.items()},
        resources=snapshot.resources,
        force=snapshot.force_redeployment_reason,
    )


def entries(values: Iterable[str]) -> dict[str, str]:
    """Return the entries of a merged flag by key. For example, `A=true,B` has the keys A and B."""
    items = (item.strip() for value in values for item in value.split(","))
    return {item.partition("=")[0].strip(): item for item in items if item}


def joined(items: Iterable[str]) -> list[str]:
    """Return these entries as one comma-separated flag value, or as no value if there are none."""
    value = ",".join(items)
    return [value] if value else []


def _merge(under: list[str], over: list[str]) -> list[str]:
    merged = entries(under) | entries(over)
    return under if merged == entries(under) else joined(merged.values())


def render(base: Manifest, overlay: Overlay, home: PurePosixPath) -> Manifest:
    """Return the base with the overlay applied. `home` is the revision's folder on the node."""
    manifest = base.copy()
    if overlay == Overlay():
        return manifest
    _apply_flags(manifest, overlay)
    _apply_env(manifest, overlay.env)
    _apply_resources(manifest, overlay.resources)
    if overlay.files:
        files = {"path": str(home / "files"), "type": "Directory"}
        manifest.mount(FILES_VOLUME, files, FILES_MOUNT, read_only=True)
    for number, mount in enumerate(overlay.host_mounts):
        name = f"{HOST_VOLUME_PREFIX}{number}"
        manifest.mount(name, {"path": mount.path}, mount.path, read_only=mount.read_only)
    manifest.annotate(FORCE_ANNOTATION, overlay.force or None)
    manifest.annotate(REVISION_ANNOTATION, home.name)
    move_probes(manifest, base.secure_port)
    if "bind-address" in overlay.flags:
        _probe_loopback(manifest)
    return manifest


def _apply_flags(manifest: Manifest, overlay: Overlay) -> None:
    kept = {name: values for name, values in manifest.written_flags.items() if name not in overlay.removed}
    changes: Flags = {name: [] for name in overlay.removed}
    for name, values in overlay.written_flags.items():
        changes[name] = (
            _merge(kept.get(name, []), values) if name in manifest.program.merged_flags else values
        )
    manifest.set_flags(changes)


def _apply_env(manifest: Manifest, env: dict[str, str]) -> None:
    variables = {variable["name"]: variable for variable in manifest.container.get("env") or []}
    for name, value in sorted(env.items()):
        variables[name] = {"name": name}
        put(variables[name], "value", escape(value))  # kubeadm leaves an empty one out, too
    put(manifest.container, "env", list(variables.values()))


def _apply_resources(manifest: Manifest, resources: Resources) -> None:
    for kind, amounts in resources.wire().items():
        if amounts:
            present = manifest.container.get("resources") or {}
            manifest.container["resources"] = present | {kind: (present.get(kind) or {}) | amounts}


def move_probes(manifest: Manifest, old_port: str) -> None:
    """Point the probes and ports at the new secure port, or the kubelet would kill a healthy server."""
    new_port = manifest.secure_port
    if new_port == old_port or not new_port.isdecimal():
        return
    for place in manifest.http_probes + (manifest.container.get("ports") or []):
        for key in ("port", "containerPort", "hostPort"):
            if str(place.get(key)) == old_port:
                place[key] = int(new_port)


def _probe_loopback(manifest: Manifest) -> None:
    """Keep the probes answered on a loopback address. If they name no host, the kubelet asks the node's."""
    if manifest.bind_address in ("127.0.0.1", "::1"):
        for probe in manifest.http_probes:
            probe["host"] = probe.get("host") or manifest.bind_address
