"""Describes how a revision differs from the one before. It gives names, and never values or file contents."""

from collections.abc import Iterator, Mapping

from lastgood.common.text import some
from lastgood.rollout.resolve import Input


def describe(old: Input, new: Input) -> str:
    before, after = _parts(old), _parts(new)
    return some(list(_differences(before, after))) or "the same input as the revision before"


def _differences(before: Mapping[str, object], after: Mapping[str, object]) -> Iterator[str]:
    for name, value in after.items():
        if name not in before:
            yield f"added {name}"
        elif value != before[name]:
            yield f"changed {name}"
    yield from (f"removed {name}" for name in before if name not in after)


def _parts(source: Input) -> dict[str, object]:
    """Return each setting and file of an input, keyed by the name to show for it."""
    snapshot = source.snapshot
    parts: dict[str, object] = {f"--{name}": value for name, value in snapshot.args.items()}
    parts |= {f"removeArgs entry {name}": True for name in snapshot.remove_args}
    parts |= {f"file {name}": (file, source.contents.get(name)) for name, file in snapshot.files.items()}
    parts |= {f"mount {mount.path}": mount for mount in snapshot.host_mounts}
    parts |= {f"env {name}": value for name, value in snapshot.env.items()}
    parts |= {f"{name} request": amount for name, amount in snapshot.resources.requests.items()}
    parts |= {f"{name} limit": amount for name, amount in snapshot.resources.limits.items()}
    parts |= {f"certSANs entry {name}": True for name in snapshot.cert_sans}
    if snapshot.node_overrides:
        parts["nodeOverrides"] = snapshot.node_overrides
    if snapshot.force_redeployment_reason:
        parts["forceRedeploymentReason"] = snapshot.force_redeployment_reason
    return parts
