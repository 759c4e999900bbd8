"""Predicts which types a change of flags may add or remove.

The guards go up for these types before the first server restarts. The prediction may include too many. It
does not simply include all, since that would stop all garbage collection during the rollout.
"""

from collections.abc import Iterable
from typing import NamedTuple

from lastgood.api.args import Flags
from lastgood.coverage.discovery import ServedType, built_in
from lastgood.manifest.overlay import entries

_RUNTIME_CONFIG = "runtime-config"
_LEVELS = ("api/all", "api/ga", "api/beta", "api/alpha")
_GATING_FLAGS = (
    "feature-gates",
    "emulated-version",
    "emulation-forward-compatible",
    "min-compatibility-version",
    "runtime-config-emulation-forward-compatible",
)
# No feature gate or emulated version has added or removed a type of these since Kubernetes 1.23.
_UNGATED = frozenset(
    {"v1", "apps/v1", "autoscaling/v1", "autoscaling/v2", "batch/v1", "policy/v1"}
    | {f"{name}.k8s.io/v1" for name in ("apiextensions", "apiregistration", "discovery", "events")}
    | {"rbac.authorization.k8s.io/v1"}
)


class Forecast(NamedTuple):
    types: frozenset[ServedType]  # served now, and may go
    group_versions: frozenset[str]  # may gain types that no server serves yet


def may_change_types(running: Flags, target: Flags) -> bool:
    """Return whether the flags differ in any that affects which types are served."""
    return any(running.get(flag) != target.get(flag) for flag in (_RUNTIME_CONFIG, *_GATING_FLAGS))


def forecast(running: Flags, target: Flags, known: Iterable[ServedType]) -> Forecast:
    """Return the types that may appear or disappear when `target` replaces `running`.

    Both are the flags of an overlay. A flag with no values is one that the overlay removes from the base.
    """
    own = [each for each in known if built_in(each.group_version)]
    before, after = (entries(flags.get(_RUNTIME_CONFIG, [])) for flags in (running, target))
    keys = {key for key in before.keys() | after.keys() if before.get(key) != after.get(key)}
    # What the base's own runtime-config said is not known here. Usually it turned on an alpha or beta API.
    base_changes = (running.get(_RUNTIME_CONFIG) == []) != (target.get(_RUNTIME_CONFIG) == [])
    types: set[ServedType] = set()
    if base_changes or any(running.get(flag) != target.get(flag) for flag in _GATING_FLAGS):
        types.update(each for each in own if each.group_version not in _UNGATED)
    group_versions = set()
    for key in keys:
        named = [each for each in own if _covers(key, each)]
        if key in _LEVELS and not any(_turns_off(side.get(key, "")) for side in (before, after)):
            named = [each for each in named if _level(each) != "ga"]  # the others are on anyway
        types.update(named)
        if not named and key not in _LEVELS:
            group_versions.add(_split(key)[0])
    return Forecast(frozenset(types), frozenset(group_versions))


def _split(key: str) -> tuple[str, str]:
    """Return the group/version and resource in a key of --runtime-config. Core has three spellings."""
    if key in ("v1", "api/v1"):
        return "v1", ""
    group, version, resource, *_ = [*key.split("/"), "", ""]
    if group == "v1":
        return "v1", version
    if (group, version) == ("api", "v1"):
        return "v1", resource
    return f"{group}/{version}".removeprefix("/"), resource


def _covers(key: str, each: ServedType) -> bool:
    """Return whether this key of --runtime-config applies to the type."""
    return key in ("api/all", f"api/{_level(each)}") or _split(key) in ((each.group_version, ""), each.key)


def _level(each: ServedType) -> str:
    return next((level for level in ("alpha", "beta") if level in each.version), "ga")


def _turns_off(entry: str) -> bool:
    return entry.partition("=")[2].strip().lower() in ("false", "f", "0")
