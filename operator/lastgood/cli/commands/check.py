"""`lastgood check`: each node's rules and a real pre-flight, with nothing rolled out."""

import secrets

from rich.console import Console
from rich.text import Text

from lastgood.api.inquiry import Check, Checked, Finding
from lastgood.cli import proposals
from lastgood.cli.cluster.admin import Admin, Machine, chosen
from lastgood.cli.cluster.agents import AgentError, Agents
from lastgood.cli.commands.check_offline import findings
from lastgood.cli.outcome import Exit
from lastgood.cli.output import Cell, Format, say_json, say_table
from lastgood.cli.session import Session
from lastgood.cli.specfile.loader import SpecFile
from lastgood.kube.client import Client
from lastgood.kube.tasks import together

_GOOD = (Finding.PASSED, Finding.UNCHANGED)
_UNKNOWN = "Unknown"


async def check(
    session: Session, client: Client, file: SpecFile | None, image: str, node: str | None
) -> Exit:
    admin = Admin(client)
    namespace, machines = await admin.namespace(), await admin.machines()
    subject = await proposals.of_file(admin, namespace, file) if file else None
    fleet = {each.name: each.status.keys for each in machines if each.status.keys}
    agents = Agents(client, namespace)

    async def ask(machine: Machine) -> dict[str, str]:
        question = Check(
            id=secrets.token_hex(4),
            proposal=subject.on(machine) if subject else None,
            image=image,
            preflight=bool(image or not file or file.spec.rollout.preflight),
            fleet=fleet,
            allocatable=machine.allocatable,
            accept_risks=file.spec.accept_risks if file else [],
        )
        try:
            answer: Checked = await agents.check(machine.name, question)
        except AgentError as error:
            return {"node": machine.name, "finding": _UNKNOWN, "message": error.why}
        return {"node": machine.name} | answer.wire()

    with Console(stderr=True).status("asking the nodes"):
        results = await together(*map(ask, chosen(machines, node)))
    found = {result["finding"] for result in results} - set(_GOOD)
    if session.output is Format.JSON:
        say_json(findings(file, passed=not found, nodes=results))
    else:
        rows: list[list[Cell]] = [
            [r["node"], Text(r["finding"], "green" if r["finding"] in _GOOD else "bold red"), r["message"]]
            for r in results
        ]
        say_table(["NODE", "FINDING", ""], rows)
    return Exit.NO if found - {_UNKNOWN} else Exit.ERROR if found else Exit.OK
