"""`lastgood check`: run the safety rules and a real pre-flight on each node, without rolling out."""

import secrets
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from rich.console import Console
from rich.text import Text

from lastgood.api.components import API_SERVER, ComponentKinds
from lastgood.api.inquiry import Check
from lastgood.cli import proposals
from lastgood.cli.cluster.admin import AdminClient, select_nodes
from lastgood.cli.cluster.agents import AgentClient, AgentError
from lastgood.cli.commands.check_offline import json_report
from lastgood.cli.invocation import Invocation
from lastgood.cli.outcome import Exit
from lastgood.cli.output import Cell, Format, print_json, print_line, print_table
from lastgood.cli.plans.check_order import NodeCheck, Shared, passed_settings, repeat_after
from lastgood.cli.specfile.loader import SpecFile
from lastgood.kube.client import Json
from lastgood.kube.client_names import read_client_names
from lastgood.kube.neighbours import other_components_nodes
from lastgood.kube.tasks import together
from lastgood.rollout import warnings
from lastgood.rollout.state import shared_settings

_UNKNOWN = "Unknown"  # the finding for a node that could not be asked


@dataclass(frozen=True)
class _Checker:
    """Checks one component on the nodes."""

    component: ComponentKinds
    agents: AgentClient
    requests: Mapping[str, Check]
    """By node."""

    async def run(self, node: str, rolled_out: Shared) -> NodeCheck:
        """Run the check on a node, as if some components had these settings already."""
        request = self.requests[node]
        request = request.changed(id=_new_id(), others={**request.others, **rolled_out})
        try:
            result = await self.agents.check(node, request)
        except AgentError as error:
            return NodeCheck(self.component, node, None, error.why)
        return NodeCheck(self.component, node, result, after=tuple(rolled_out))


async def check(
    invocation: Invocation, admin: AdminClient, file: SpecFile | None, image: str, node_name: str | None
) -> Exit:
    """Check each config in the file, or without one what the component runs. The worst result is returned."""
    checkers = {
        component: await _checker(AdminClient(admin.client, component), file, image, node_name)
        for component in (file.specs if file else [admin.component])
    }
    with Console(stderr=True).status("asking the nodes"):
        checks = await _run_in_order(checkers)
    problems = [each for each in checks if not each.passed]
    if invocation.output is Format.JSON:
        entries = [_entry(each, labelled=list(checkers) != [API_SERVER]) for each in checks]
        print_json(json_report(file, passed=not problems, nodes=entries))
    else:
        _print(checks, list(checkers))
    if not problems:
        return Exit.OK
    return Exit.NO if any(each.result for each in problems) else Exit.ERROR


async def _checker(admin: AdminClient, file: SpecFile | None, image: str, node_name: str | None) -> _Checker:
    """Read what the component's check needs from the cluster, and return the checker."""
    component = admin.component
    namespace, nodes = await admin.namespace(), await admin.control_plane_nodes()
    proposed = await proposals.of_file(admin, namespace, file) if file else None
    spec = file.specs[component] if file else None
    keys = {each.name: each.status.keys for each in nodes if each.status.keys}
    others = await other_components_nodes(admin.client, component)
    client_names = await read_client_names(admin.client) if file and component is API_SERVER else {}
    requests = {
        node.name: Check(
            id=_new_id(),
            proposal=proposed.on(node) if proposed else None,
            image=image,
            preflight=bool(image or not spec or spec.rollout.preflight),
            fleet=keys if component is API_SERVER else {},
            allocatable=node.allocatable,
            accept_risks=spec.accept_risks if spec else [],
            others={name: shared_settings(found) for name, found in others.items()},
            client_names=client_names,
        )
        for node in select_nodes(nodes, node_name)
    }
    return _Checker(component, AgentClient(admin.client, namespace, component), requests)


async def _run_in_order(checkers: Mapping[ComponentKinds, _Checker]) -> list[NodeCheck]:
    """Return each check's result, after repeating those that wait for a component which has passed."""

    async def repeated(check: NodeCheck, passed: Shared) -> NodeCheck:
        after = repeat_after(check, passed)
        rolled_out = {name: passed[name] for name in after}
        return await checkers[check.component].run(check.node, rolled_out) if after else check

    checks: list[NodeCheck] = []
    # One component at a time, so that a small node does not have to start three pre-flights at once.
    for checker in checkers.values():
        checks += await together(*(checker.run(node, {}) for node in checker.requests))
    while True:
        passed = passed_settings(checks)
        if not any(repeat_after(each, passed) for each in checks):
            return checks
        checks = list(await together(*(repeated(each, passed) for each in checks)))


def _new_id() -> str:
    return secrets.token_hex(4)


def _entry(check: NodeCheck, *, labelled: bool) -> Json:
    """Return what `-o json` lists for a check."""
    entry: Json = ({"component": check.component.name} if labelled else {}) | {"node": check.node}
    if not check.result:
        return entry | {"finding": _UNKNOWN, "message": check.error}
    entry |= check.result.changed(shared=None).wire()
    return entry | ({"after": check.after} if check.passed and check.after else {})


def _row(check: NodeCheck) -> list[Cell]:
    finding, message = (
        (check.result.finding, check.result.message) if check.result else (_UNKNOWN, check.error)
    )
    if check.passed and check.after:
        message += f"; it goes after {' and '.join(check.after)}"
    return [check.node, Text(finding, "green" if check.passed else "bold red"), message]


def _print(checks: Sequence[NodeCheck], components: Sequence[ComponentKinds]) -> None:
    """Print the findings and the warnings. With several components, each line names its own."""
    several = len(components) > 1
    if several:
        print_table(["COMPONENT", "NODE", "FINDING", ""], ([c.component.name, *_row(c)] for c in checks))
    else:
        print_table(["NODE", "FINDING", ""], map(_row, checks))
    for component in components:
        warned = {c.node: c.result.warnings or [] for c in checks if c.result and c.component is component}
        for line in warnings.lines(warned):
            print_line(Text(f"{component.name}: {line}" if several else line, "yellow"))
