"""The parts of a message that say what state things are in, and what to do."""

import re
from collections import defaultdict
from collections.abc import Sequence

from lastgood.api.revision import APIServerRevision
from lastgood.common.text import sentences, some
from lastgood.rollout.state import Fleet, Node

_UNKNOWN_FLAG = re.compile(r"unknown flag: --([\w.-]*\w)")


def what_runs(fleet: Fleet, *, still: bool = True) -> str:
    by_number = defaultdict(list)
    for node in fleet.nodes:
        if node.current_number:
            by_number[node.current_number].append(node.name)
    clauses = []
    for number, names in sorted(by_number.items()):
        who = f"All {len(names)} nodes" if 1 < len(names) == len(fleet.nodes) else some(names)
        verb = "run" if len(names) > 1 else "runs"
        clauses.append(f"{who} {'still ' if still and len(by_number) == 1 else ''}{verb} revision {number}")
    troubles = [found for node in fleet.nodes if (found := trouble(fleet, node))]
    return sentences("; ".join(clauses) + (f", but {some(troubles)}" if clauses and troubles else ""))


def silence(fleet: Fleet, node: Node) -> str:
    """Why the node's status cannot be believed; empty if it can."""
    if fleet.live(node):
        return ""
    if heartbeat := node.status.last_heartbeat_time:
        return f"the agent on {node.name} has not reported since {heartbeat:%Y-%m-%dT%H:%M:%SZ}"
    return f"the agent on {node.name} has yet to report"


def trouble(fleet: Fleet, node: Node) -> str:
    """Why the node cannot be counted on to serve; empty if it can."""
    return silence(fleet, node) or ("" if node.status.ready else f"the server on {node.name} is not ready")


def hold(node: Node) -> str:
    """Why the node cannot start a trial; empty if it can."""
    return node.status.hold and f"{node.name} is on hold: {node.status.hold}"


def restart_risk(name: str, risks: Sequence[str]) -> str:
    """Return why that node's server would not start again; empty if there are no risks."""
    return f"the server on {name} would not survive a restart: {some(risks, '; ')}" if risks else ""


def suggest_fix(failed: APIServerRevision) -> str:
    snapshot = failed.spec.snapshot
    places = {"spec.args": snapshot.args}
    places |= {f"spec.nodeOverrides[{n}].args": each.args for n, each in enumerate(snapshot.node_overrides)}
    if unknown := _UNKNOWN_FLAG.search(failed.status.message):
        for place, args in places.items():
            if unknown[1] in args:
                return f'Remove "{unknown[1]}" from {place}'
    return "Correct the spec, or change spec.forceRedeploymentReason to try the same one again"
