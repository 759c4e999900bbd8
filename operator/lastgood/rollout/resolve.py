"""Resolves a spec, and the ConfigMaps and Secrets that it refers to, into the input of a revision.

The input is normalised, so that specs that mean the same have the same digest and create no new revision.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

from lastgood.api import args
from lastgood.api.config import ConfigSpec, FileSource
from lastgood.api.revision import RevisionFile, Snapshot
from lastgood.api.settings import Args, HostMount, NodeOverride, Resources
from lastgood.common.text import some
from lastgood.manifest import server_names
from lastgood.rollout import validation

# What one Secret can hold.
MAX_FILES_BYTES = 1024 * 1024


class Source(NamedTuple):
    """A ConfigMap or Secret in lastgood's namespace, from which a file is taken."""

    kind: Literal["ConfigMap", "Secret"]
    name: str


@dataclass(frozen=True)
class Input:
    """Everything that makes up a revision: its settings, and the contents of its files."""

    snapshot: Snapshot
    contents: Mapping[str, bytes] = field(default_factory=dict, repr=False)

    @cached_property
    def digest(self) -> str:
        return self.snapshot.digest(self.contents)


@dataclass(frozen=True)
class Invalid:
    """Why no revision can be created from a spec."""

    message: str


def sources(spec: ConfigSpec) -> set[Source]:
    """Return the ConfigMaps and Secrets that the spec refers to."""
    return {reference[0] for file in spec.files.values() if (reference := reference_of(file))}


def resolve(spec: ConfigSpec, found: Mapping[Source, Mapping[str, bytes]], namespace: str) -> Input | Invalid:
    """Return the input for the spec, or what is wrong with it. `found` has the data of existing sources."""
    problems = list(validation.problems(spec))
    contents = {name: file.content.encode() for name, file in spec.files.items() if file.content is not None}
    for name, file in spec.files.items():
        if reference := reference_of(file):
            source, key = reference
            where = f'{validation.field("spec.files", name)} refers to {source.kind} "{source.name}"'
            if source not in found:
                problems.append(f"{where}, which is not in namespace {namespace}; create it there")
            elif key not in found[source]:
                keys = some(sorted(found[source])) or "none"
                problems.append(f'{where}, which has no key "{key}"; add it, or use one that it has ({keys})')
            else:
                contents[name] = found[source][key]
    if (size := sum(map(len, contents.values()))) > MAX_FILES_BYTES:
        largest = max(contents, key=lambda name: len(contents[name]))
        problems.append(
            f"spec.files come to {size} bytes, and the limit is 1 MiB ({MAX_FILES_BYTES}) in all; "
            f'shorten the largest, "{largest}", or put it on the nodes and use spec.hostMounts'
        )
    return Invalid(some(problems, ". ")) if problems else Input(_snapshot(spec), contents)


def reference_of(file: FileSource) -> tuple[Source, str] | None:
    if ref := file.config_map_key_ref:
        return Source("ConfigMap", ref.name), ref.key
    if ref := file.secret_key_ref:
        return Source("Secret", ref.name), ref.key
    return None


def _snapshot(spec: ConfigSpec) -> Snapshot:
    mounts = [HostMount(path=_path(mount.path), read_only=mount.read_only) for mount in spec.host_mounts]
    return Snapshot(
        args=_args(spec.args),
        remove_args=_names(spec.remove_args),
        host_mounts=sorted(mounts, key=lambda mount: mount.path),
        env={name: args.text(value) for name, value in spec.env.items()},
        resources=Resources(requests=_texts(spec.resources.requests), limits=_texts(spec.resources.limits)),
        node_overrides=[
            NodeOverride(
                name=override.name,
                node_selector=override.node_selector,
                args=_args(override.args),
                remove_args=_names(override.remove_args),
            )
            for override in spec.node_overrides
        ],
        cert_sans=sorted(set(map(server_names.normal, spec.cert_sans))),
        force_redeployment_reason=spec.force_redeployment_reason,
        files={
            name: RevisionFile(
                host_path=file.host_path and _path(file.host_path),
                secret=bool(file.host_path or file.secret_key_ref),
            )
            for name, file in spec.files.items()
        },
    )


def _args(typed: Args) -> Args:
    return {name: values[0] if len(values) == 1 else values for name, values in args.flags(typed).items()}


def _names(typed: Sequence[str]) -> list[str]:
    return sorted(set(map(args.flag_name, typed)))


def _texts(amounts: Mapping[str, int | str]) -> dict[str, int | str]:
    return {name: str(amount) for name, amount in amounts.items()}


def _path(typed: str) -> str:
    return str(validation.clean_path(typed))
