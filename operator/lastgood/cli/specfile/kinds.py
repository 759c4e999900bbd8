"""Finding the components' configs among the objects of a file, with hints for misspelt kinds."""

import json
from collections.abc import Iterable, Sequence

from lastgood.api.base import API_VERSION, GROUP
from lastgood.api.components import COMPONENT_KINDS, ComponentKinds
from lastgood.api.crds import KINDS
from lastgood.api.maintenance import ControlPlaneMaintenance
from lastgood.api.version import ControlPlaneVersion
from lastgood.cli.specfile.document import LocatedValue, UnreadableDocument
from lastgood.cli.specfile.schema import closest_match

_CONFIG_KINDS = [component.config.__name__ for component in COMPONENT_KINDS.values()]
_SHARED_KINDS = [ControlPlaneVersion.__name__, ControlPlaneMaintenance.__name__]
_OWN_KINDS = [kind.model.__name__ for kind in KINDS]


def find_configs(objects: Sequence[LocatedValue], only: str | None) -> dict[ComponentKinds, LocatedValue]:
    """Return each component's config, or `only` that of the named component.

    Fail if there is none, and no object about the whole control plane either.
    """
    wanted = [each for each in COMPONENT_KINDS.values() if only in (None, each.name)]
    kinds = [each.config.__name__ for each in wanted]
    found = {each: config for each in wanted if (config := _sole(objects, each.config.__name__))}
    has_any = found or any(find_shared(objects, kind, only) for kind in _SHARED_KINDS)
    # Beside a config, a similar kind of another group is no mistake. KubeSchedulerConfiguration is one.
    _refuse_misspelt(
        filter(_is_of_own_group, objects) if has_any else objects, [*kinds, *([] if only else _SHARED_KINDS)]
    )
    if not has_any:
        raise UnreadableDocument(1, f"no document has {' or '.join(f'`kind: {kind}`' for kind in kinds)}")
    return found


def find_shared(objects: Sequence[LocatedValue], kind: str, only: str | None) -> LocatedValue | None:
    """Return the object of a kind that covers all components, unless `only` one component is asked for."""
    return None if only else _sole(objects, kind)


def _sole(objects: Sequence[LocatedValue], kind: str) -> LocatedValue | None:
    """Return the only object of this kind, or None."""
    found = [each for each in objects if each.data.get("kind") == kind]
    if not found:
        return None
    first = found[0]
    if len(found) > 1:
        where = f"line {first.line}" + (f" of {first.file}" if first.file else "")
        message = f"a second {kind}; a cluster has one, which begins on {where}"
        raise UnreadableDocument(found[1].line, message, found[1].file)
    if first.data.get("apiVersion") != API_VERSION:
        line = first.line_of(("apiVersion",))
        raise UnreadableDocument(line, f"apiVersion must be {API_VERSION}", first.file)
    return first


def _is_of_own_group(value: LocatedValue) -> bool:
    return str(value.data.get("apiVersion")).startswith(f"{GROUP}/")


def _refuse_misspelt(objects: Iterable[LocatedValue], wanted: Sequence[str]) -> None:
    """Fail if one of the objects was probably meant to be of a wanted kind."""
    for each in objects:
        typed = str(each.data.get("kind"))
        if (
            typed not in _OWN_KINDS
            and (meant := closest_match(typed, [*_CONFIG_KINDS, *_SHARED_KINDS])) in wanted
        ):
            raise UnreadableDocument(
                each.line_of(("kind",)),
                f'kind is {json.dumps(typed[:80])}; did you mean "{meant}"?',
                each.file,
            )
