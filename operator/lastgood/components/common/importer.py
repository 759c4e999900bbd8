"""Builds a spec from the hand edits in a component's pods: how they differ from what kubeadm would write.

The spec only restates what already runs, so applying it restarts nothing. An edit that a spec cannot express
without changing some pod is left out, and reported as skipped.
"""

import posixpath
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

from lastgood.api.args import Flags
from lastgood.api.components import COMPONENT_KINDS
from lastgood.components.common.kubeadm import ClusterConfiguration, Expectation, ExpectedPod, Probe
from lastgood.manifest.command import escape, expand
from lastgood.manifest.overlay import entries
from lastgood.manifest.pod import Json, Manifest

K = TypeVar("K")
T = TypeVar("T")

_PROXY_VARIABLES = ("http_proxy", "https_proxy", "no_proxy", "all_proxy")
_NOT_NODE_SPECIFIC = {"", "0.0.0.0", "::", "127.0.0.1", "::1"}
# Fields of the pod that admins add, and what the API fills in where they have not.
_POD_FIELDS: Json = {
    "dnsConfig": None,
    "dnsPolicy": "ClusterFirst",
    "hostAliases": None,
    "terminationGracePeriodSeconds": 30,
}


class RunningPod(NamedTuple):
    node: str
    selector: dict[str, str]
    manifest: Manifest


class ImportedSpec(NamedTuple):
    spec: Json
    skipped: list[str]


class _Flag(NamedTuple):
    values: list[str]
    removed: bool


@dataclass
class _Edits:
    """How one node's manifest differs from what kubeadm would write."""

    flags: dict[str, _Flag] = field(default_factory=dict)
    node_specific: set[str] = field(default_factory=set)
    """The flags whose value contains this node's own address."""
    mounts: dict[str, bool] = field(default_factory=dict)
    env: dict[str, str] = field(default_factory=dict)
    amounts: dict[tuple[str, str], str] = field(default_factory=dict)
    skipped: list[str] = field(default_factory=list)


def import_spec(
    pods: Sequence[RunningPod], cluster: ClusterConfiguration, expect: Expectation
) -> ImportedSpec:
    """Return a spec with the edits that all nodes share, and node overrides for the flags that differ."""
    edits = [_edits(pod.manifest, expect(cluster, pod.manifest), cluster.version) for pod in pods]
    # A flag with a node's address is never shared, even with one node: the next to join would get it too.
    flags = _shared(
        [{n: flag for n, flag in each.flags.items() if n not in each.node_specific} for each in edits]
    )
    mounts, env = _shared([each.mounts for each in edits]), _shared([each.env for each in edits])
    amounts = _shared([each.amounts for each in edits])
    resources: Json = {}
    for (kind, name), amount in amounts.items():
        resources.setdefault(kind, {})[name] = amount
    overrides, skipped = [], []
    for pod, own in zip(pods, edits, strict=True):
        if rest := _args({name: flag for name, flag in own.flags.items() if name not in flags}):
            overrides.append({"name": pod.node[:63], "nodeSelector": pod.selector} | rest)
        uneven = [
            *(f"the mount {path}" for path in own.mounts if path not in mounts),
            *(f"the variable {name}" for name in own.env if name not in env),
            *(f"resources.{'.'.join(key)}" for key in own.amounts if key not in amounts),
        ]
        own.skipped += [f"{what} is not the same on every node, and only flags can differ" for what in uneven]
        skipped += [f"{pod.node}: {line}" for line in own.skipped]
    spec = _args(flags) | {
        "hostMounts": [{"path": path, "readOnly": read_only} for path, read_only in sorted(mounts.items())],
        "env": env,
        "resources": resources,
        "nodeOverrides": overrides,
    }
    return ImportedSpec({key: value for key, value in spec.items() if value}, skipped)


def _shared(each: Sequence[Mapping[K, T]]) -> dict[K, T]:
    """Return the entries that are the same in every mapping."""
    return {key: value for key, value in each[0].items() if all(other.get(key) == value for other in each)}


def _args(flags: Mapping[str, _Flag]) -> Json:
    ordered = sorted(flags.items())
    parts = {
        "args": {name: values[0] if len(values) == 1 else values for name, (values, _) in ordered if values},
        "removeArgs": [name for name, flag in ordered if flag.removed],
    }
    return {key: value for key, value in parts.items() if value}


def _edits(manifest: Manifest, expected: ExpectedPod, version: str) -> _Edits:
    edits = _Edits()
    _note_flags(edits, manifest.written_flags, expected.flags, manifest.program.merged_flags)
    own = {expected.node_address, manifest.value("advertise-address"), manifest.bind_address}
    edits.node_specific = {
        name for name, flag in edits.flags.items() if _mentions_address(flag, own - _NOT_NODE_SPECIFIC)
    }
    _note_mounts(edits, manifest, expected)
    _note_env(edits, manifest.container.get("env") or [], expected.env)
    resources = manifest.container.get("resources") or {}
    limits = resources.get("limits") or {}
    edits.amounts = {("limits", name): str(amount) for name, amount in limits.items()} | {
        ("requests", name): str(amount)
        for name, amount in (resources.get("requests") or {}).items()
        # The API fills in a request that the manifest lacks with the limit.
        if amount != expected.requests.get(name, limits.get(name))
    }
    edits.skipped += _other_changes(manifest, expected, version)
    return edits


def _mentions_address(flag: _Flag, addresses: set[str]) -> bool:
    """Return whether a value of the flag contains one of these addresses."""
    patterns = (rf"(?<![\w.]){re.escape(address)}(?![\w.])" for address in addresses)
    return any(re.search(pattern, value) for pattern in patterns for value in flag.values)


def _literal(written: str) -> str | None:
    """Return the text that lastgood would escape to exactly this value, or None if there is no such text."""
    text = expand(written, {})
    return text if escape(text) == written else None


def _note_flags(edits: _Edits, running: Flags, usual: Flags, merged: Sequence[str]) -> None:
    for name in sorted(running.keys() | usual.keys()):
        has, had = running.get(name, []), usual.get(name, [])
        texts = [text for value in has if (text := _literal(value)) is not None]
        if entries(has) == entries(had) if name in merged else has == had:
            continue
        if len(texts) < len(has):
            edits.skipped.append(
                f"--{name} has a $ that the kubelet may expand, and a spec's values are literal"
            )
        elif name not in merged:
            edits.flags[name] = _Flag(texts, removed=not has)
        elif entries(had).keys() - entries(has).keys():
            edits.flags[name] = _Flag(texts, removed=True)  # or kubeadm's entries would be merged back in
        else:
            own = [entry for key, entry in entries(texts).items() if entries(had).get(key) != entry]
            edits.flags[name] = _Flag([",".join(own)], removed=False)


def _note_mounts(edits: _Edits, manifest: Manifest, expected: ExpectedPod) -> None:
    sources, usual = manifest.mounts(), expected.mounts
    for mount in manifest.container.get("volumeMounts") or []:
        path, read_only = posixpath.normpath(mount["mountPath"]), bool(mount.get("readOnly"))
        source = sources.get(mount["mountPath"])
        if usual.get(path) == (source or "", read_only):
            continue
        if source != path:
            what = source or f"the volume {mount['name']}"
            edits.skipped.append(
                f"{what} is mounted at {path}, and hostMounts shows a node's path only under its own name; "
                "bring its files in through spec.files and change the flags that name them, or "
                f"{COMPONENT_KINDS[manifest.program.name].instance} will lack them after the next upgrade"
            )
        elif options := sorted(mount.keys() - {"name", "mountPath", "readOnly"}):
            edits.skipped.append(f"the mount {path} has {', '.join(options)}, which hostMounts lacks")
        else:
            edits.mounts[path] = read_only


def _note_env(edits: _Edits, variables: list[Json], usual: list[Json]) -> None:
    for variable in (each for each in variables if each not in usual):
        name, text = variable["name"], _literal(variable.get("value", ""))
        if name.lower() in _PROXY_VARIABLES:
            edits.skipped.append(
                f"the variable {name} is left to kubeadm, which copies it from its own environment"
            )
        elif text is None or "value" not in variable:
            edits.skipped.append(f"the variable {name} has no literal value")
        else:
            edits.env[name] = text


def _other_changes(manifest: Manifest, expected: ExpectedPod, version: str) -> Iterator[str]:
    """Yield a description of each edit that a spec has no field for."""
    for other in (*manifest.spec["containers"], *(manifest.spec.get("initContainers") or [])):
        if other is not manifest.container:
            yield f"the pod has another container, {other['name']}"
    for name, usual in expected.probes.items():
        if _probe(manifest.container.get(name)) != usual:
            yield f"the {name} is not kubeadm's"
    for name, filled_in in _POD_FIELDS.items():
        if manifest.spec.get(name, filled_in) != filled_in:
            yield f"the pod sets {name}"
    if "securityContext" in manifest.container:
        yield "the container has a securityContext"
    if not manifest.image.endswith(f":{version.replace('+', '_')}"):
        yield f"the image {manifest.image} is not that of kubeadm's version, {version}"


def _probe(written: Json | None) -> Probe | None:
    """Return the fields of a probe that kubeadm chooses, or None if there is no probe."""
    if not written:
        return None
    numbers = (written.get(key, 0) for key in ("periodSeconds", "timeoutSeconds", "failureThreshold"))
    return Probe((written.get("httpGet") or {}).get("path", ""), *numbers)
