"""Checks of a node's state, and the parts of messages that say what runs and what to do."""

import re
from collections import defaultdict
from collections.abc import Sequence

from lastgood.api.components import API_SERVER, ComponentKinds
from lastgood.api.revision import ComponentRevision
from lastgood.common.result import OK, Result, failed
from lastgood.common.text import sentences, some
from lastgood.rollout.state import Fleet, Node

# The component's own error text, which is the only place that names the flag.
_UNKNOWN_FLAG = re.compile(r"unknown flag: --([\w.-]*\w)")


def what_runs(fleet: Fleet, *, still: bool = True) -> str:
    """Return a sentence that says which nodes run which revision, and which of them are not serving."""
    by_number = defaultdict(list)
    for node in fleet.nodes:
        if node.current_number:
            by_number[node.current_number].append(node.name)
    clauses = []
    for number, names in sorted(by_number.items()):
        who = f"All {len(names)} nodes" if 1 < len(names) == len(fleet.nodes) else some(names)
        verb = "run" if len(names) > 1 else "runs"
        clauses.append(f"{who} {'still ' if still and len(by_number) == 1 else ''}{verb} revision {number}")
    troubles = [serving.message for node in fleet.nodes if not (serving := check_serving(fleet, node)).ok]
    return sentences("; ".join(clauses) + (f", but {some(troubles)}" if clauses and troubles else ""))


def check_reporting(fleet: Fleet, node: Node) -> Result:
    """Check that the node's agent has reported recently, so that its status can be trusted."""
    if fleet.live(node):
        return OK
    if heartbeat := node.status.last_heartbeat_time:
        return failed(f"the agent on {node.name} has not reported since {heartbeat:%Y-%m-%dT%H:%M:%SZ}")
    return failed(f"the agent on {node.name} has yet to report")


def check_serving(fleet: Fleet, node: Node) -> Result:
    """Check that the node's agent reports, and says that its server is ready."""
    if not (reporting := check_reporting(fleet, node)).ok:
        return reporting
    return OK if node.status.ready else failed(f"{fleet.component.instance} on {node.name} is not ready")


def check_no_hold(node: Node) -> Result:
    """Check that no hold keeps the node from starting a trial."""
    return failed(f"{node.name} is on hold: {node.status.hold}") if node.status.hold else OK


def check_can_start(fleet: Fleet, node: Node) -> Result:
    """Check that the node's agent reports, and that no hold keeps it from taking a target."""
    reporting = check_reporting(fleet, node)
    return check_no_hold(node) if reporting.ok else reporting


def restart_risk(name: str, risks: Sequence[str], component: ComponentKinds = API_SERVER) -> str:
    """Return a message that says why the node's server would not start again; empty without risks."""
    if not risks:
        return ""
    return f"{component.instance} on {name} would not survive a restart: {some(risks, '; ')}"


def suggest_fix(revision: ComponentRevision) -> str:
    """Return advice on what to change in the spec after this revision has failed."""
    snapshot = revision.spec.snapshot
    places = {"spec.args": snapshot.args}
    places |= {f"spec.nodeOverrides[{n}].args": each.args for n, each in enumerate(snapshot.node_overrides)}
    if unknown := _UNKNOWN_FLAG.search(revision.status.message):
        for place, args in places.items():
            if unknown[1] in args:
                return f'Remove "{unknown[1]}" from {place}'
    return "Correct the spec, or change spec.forceRedeploymentReason to try the same one again"
