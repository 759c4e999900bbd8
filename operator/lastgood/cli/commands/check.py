"""`lastgood check`: run the safety rules and a real pre-flight on each node, without rolling out."""

import secrets
from typing import Any

from rich.console import Console
from rich.text import Text

from lastgood.api.config import ConfigWarning
from lastgood.api.inquiry import Check, CheckResult, Finding
from lastgood.cli import proposals
from lastgood.cli.cluster.admin import AdminClient, ControlPlaneNode, select_nodes
from lastgood.cli.cluster.agents import AgentClient, AgentError
from lastgood.cli.commands.check_offline import json_report
from lastgood.cli.invocation import Invocation
from lastgood.cli.outcome import Exit
from lastgood.cli.output import Cell, Format, print_json, print_line, print_table
from lastgood.cli.specfile.loader import SpecFile
from lastgood.kube.client import Client
from lastgood.kube.tasks import together
from lastgood.rollout import warnings

_GOOD = (Finding.PASSED, Finding.UNCHANGED)
_UNKNOWN = "Unknown"  # the finding for a node that could not be asked


async def check(
    invocation: Invocation, client: Client, file: SpecFile | None, image: str, node_name: str | None
) -> Exit:
    admin = AdminClient(client)
    namespace, nodes = await admin.namespace(), await admin.control_plane_nodes()
    proposed = await proposals.of_file(admin, namespace, file) if file else None
    fleet = {each.name: each.status.keys for each in nodes if each.status.keys}
    agents = AgentClient(client, namespace)
    warned: dict[str, list[ConfigWarning]] = {node.name: [] for node in nodes}

    async def ask(node: ControlPlaneNode) -> dict[str, Any]:
        request = Check(
            id=secrets.token_hex(4),
            proposal=proposed.on(node) if proposed else None,
            image=image,
            preflight=bool(image or not file or file.spec.rollout.preflight),
            fleet=fleet,
            allocatable=node.allocatable,
            accept_risks=file.spec.accept_risks if file else [],
        )
        try:
            answer: CheckResult = await agents.check(node.name, request)
        except AgentError as error:
            return {"node": node.name, "finding": _UNKNOWN, "message": error.why}
        warned[node.name] = answer.warnings or []
        return {"node": node.name} | answer.wire()

    with Console(stderr=True).status("asking the nodes"):
        results = await together(*map(ask, select_nodes(nodes, node_name)))
    problems = {result["finding"] for result in results} - set(_GOOD)
    if invocation.output is Format.JSON:
        print_json(json_report(file, passed=not problems, nodes=results))
    else:
        rows: list[list[Cell]] = [
            [r["node"], Text(r["finding"], "green" if r["finding"] in _GOOD else "bold red"), r["message"]]
            for r in results
        ]
        print_table(["NODE", "FINDING", ""], rows)
        for line in warnings.lines(warned):
            print_line(Text(line, "yellow"))
    if not problems:
        return Exit.OK
    return Exit.ERROR if problems == {_UNKNOWN} else Exit.NO
