"""Deciding which checks to repeat, when one file changes components that must change in a certain order.

A feature gate goes on in kube-apiserver before it does in the scheduler. So against what runs today, the
scheduler's check is refused. If the file's APIServerConfig has passed, the scheduler is checked again as if
that had been rolled out, since the operator would wait for it too.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from lastgood.api.components import ComponentKinds
from lastgood.api.inquiry import CheckResult, Finding
from lastgood.api.node import SharedSettings

Shared = Mapping[str, dict[str, SharedSettings]]
"""The settings that components must agree on, by component name and then by node."""


@dataclass(frozen=True)
class NodeCheck:
    """The check of one component on one node."""

    component: ComponentKinds
    node: str
    result: CheckResult | None
    """None if the node could not be asked."""
    error: str = ""
    """Why the node could not be asked."""
    after: tuple[str, ...] = ()
    """The components whose new specs were taken as rolled out."""

    @property
    def passed(self) -> bool:
        return self.result is not None and self.result.finding in (Finding.PASSED, Finding.UNCHANGED)


def passed_settings(checks: Sequence[NodeCheck]) -> Shared:
    """Return the settings that each component would have, if its checks have passed on every node."""
    settings: dict[str, dict[str, SharedSettings]] = {}
    unproven = set()
    for check in checks:
        if check.passed and check.result and check.result.shared:
            settings.setdefault(check.component.name, {})[check.node] = check.result.shared
        else:
            unproven.add(check.component.name)
    return {name: by_node for name, by_node in settings.items() if name not in unproven}


def repeat_after(check: NodeCheck, passed: Shared) -> tuple[str, ...]:
    """Return the components to take as rolled out when the check is repeated; none if it is final.

    Each repetition takes more components than the last, so the repetitions end.
    """
    awaited = (check.result.waits_for or []) if check.result else []
    new = [name for name in awaited if name in passed and name not in check.after]
    return (*check.after, *new) if new else ()
