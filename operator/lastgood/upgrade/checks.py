"""Has every node check a version before the first instance moves to it."""

from collections.abc import Sequence

from lastgood.api.node_version import ComponentVersion, UpgradeCheck, UpgradeCheckResult
from lastgood.api.revision import digest_of
from lastgood.common.text import sentences, some
from lastgood.rollout.advance import pause_after_refusals
from lastgood.rollout.state import Node
from lastgood.rollout.steps import Phase, Reason
from lastgood.upgrade.state import Instance, Upgrade
from lastgood.upgrade.steps import AskToCheck, Decision, UpgradeReason, from_node, stall

_DEADLINE_SECONDS = 900  # a node may wait five minutes for an image
_REFRESH_SECONDS = 300
_ASKED_AGAIN = (
    "The check is repeated when a config changes, and otherwise after 1 minute at first and every 10 minutes "
    "in the end. The upgrade goes on once it passes"
)


def checked_goal(
    upgrade: Upgrade, goal: ComponentVersion, behind: Sequence[Instance]
) -> ComponentVersion | Decision:
    """Return the version that the instances may move to, or a decision if they may not yet.

    That is the goal, unless emulation is not supported and the admin has allowed finalizing.
    """
    names = {each.node.name for each in behind}
    nodes = [node for node in upgrade.fleets[0].nodes if node.name in names]
    answers = {node.name: _valid_result(upgrade, goal, node, behind) for node in nodes}
    results = {name: result for name, result in answers.items() if result}
    unanswered = [node for node in nodes if node.name not in results]
    asking = [
        AskToCheck(node, _next_request(upgrade, goal, node))
        for node in unanswered
        if not _is_checking(upgrade, goal, node)
    ]
    if unanswered:
        message = f"checking {goal} on {some([node.name for node in unanswered])}"
        return Decision(Phase.PROGRESSING, UpgradeReason.CHECKING, message, asking, _DEADLINE_SECONDS)
    if refusing := [node for node in nodes if results[node.name].problems]:
        return _refused(upgrade, goal, refusing, results)
    if not (
        obstacles := [
            f"on {name}, {each.cannot_emulate}" for name, each in results.items() if each.cannot_emulate
        ]
    ):
        return goal
    if upgrade.may_finalize:
        return goal.changed(emulated="")
    return stall(
        UpgradeReason.CANNOT_EMULATE,
        f"{goal.binary} cannot emulate {goal.emulated}, so the upgrade could not be undone: {obstacles[0]}. "
        f"Turn that off, or set spec.finalize to {goal.binary} to upgrade with no way back",
    )


def refreshes(upgrade: Upgrade, goal: ComponentVersion) -> list[AskToCheck]:
    """Return the checks that keep the warnings about finalizing current while the upgrade rests.

    Every instance runs the goal then, so these only read the servers' metrics.
    """
    return [
        AskToCheck(node, _next_request(upgrade, goal, node))
        for node in upgrade.fleets[0].nodes
        if not (node.busy or _is_checking(upgrade, goal, node))
        and (not (result := node.status.upgrade_check) or _age(upgrade, result) >= _REFRESH_SECONDS)
    ]


def _terms(upgrade: Upgrade) -> str:
    return digest_of([upgrade.terms, upgrade.generation])


def _age(upgrade: Upgrade, result: UpgradeCheckResult) -> float:
    return abs((upgrade.now - result.time).total_seconds())


def _asks_for(upgrade: Upgrade, goal: ComponentVersion, request: UpgradeCheck | None) -> bool:
    return request is not None and (request.version, request.terms) == (goal, _terms(upgrade))


def _valid_result(
    upgrade: Upgrade, goal: ComponentVersion, node: Node, behind: Sequence[Instance]
) -> UpgradeCheckResult | None:
    """Return the node's answer for this goal, unless a manifest has changed since.

    A refusal stays valid while the same check is repeated, so that the status does not flap.
    """
    result = node.status.upgrade_check
    if not (result and _asks_for(upgrade, goal, result.request)):
        return None
    own = (each for each in behind if each.node.name == node.name)
    is_current = all(result.manifests.get(each.component) == each.report.manifest for each in own)
    return result if is_current or not result.manifests else None


def _is_checking(upgrade: Upgrade, goal: ComponentVersion, node: Node) -> bool:
    request, result = node.spec.upgrade_check, node.status.upgrade_check
    return _asks_for(upgrade, goal, request) and not (result and result.request == request)


def _next_request(upgrade: Upgrade, goal: ComponentVersion, node: Node) -> UpgradeCheck:
    last = node.spec.upgrade_check
    attempt = last.attempt + 1 if last and _asks_for(upgrade, goal, last) else 1
    return UpgradeCheck(version=goal, terms=_terms(upgrade), attempt=attempt, accept_risks=upgrade.risks)


def _refused(
    upgrade: Upgrade, goal: ComponentVersion, refusing: Sequence[Node], results: dict[str, UpgradeCheckResult]
) -> Decision:
    """Return a stall that names the first node's problems, and asks again those nodes that are due."""
    first, *others = refusing
    problems = from_node(" Also: ".join(map(sentences, results[first.name].problems)))
    message = sentences(
        f"{goal} was refused on {first.name}, and the check restarted nothing: {problems}",
        f"It was also refused on {some([node.name for node in others])}" if others else "",
        _ASKED_AGAIN,
    )
    due = (
        node
        for node in refusing
        if _is_due(upgrade, results[node.name]) and not _is_checking(upgrade, goal, node)
    )
    return Decision(
        Phase.STALLED,
        Reason.REFUSED,
        message,
        [AskToCheck(node, _next_request(upgrade, goal, node)) for node in due],
    )


def _is_due(upgrade: Upgrade, result: UpgradeCheckResult) -> bool:
    return _age(upgrade, result) >= pause_after_refusals(result.request.attempt)
