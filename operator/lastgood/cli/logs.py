"""`lastgood logs`: the log that a node kept of a revision's failed server."""

from lastgood.api.inquiry import Log, ReadLog
from lastgood.cli.outcome import Failure
from lastgood.cli.output import Format, note, say_json
from lastgood.cli.session import Session
from lastgood.kube.admin import Admin, chosen
from lastgood.kube.agents import Agents, Unanswered
from lastgood.kube.client import Client


async def show_logs(session: Session, client: Client, number: int, node: str | None) -> None:
    admin = Admin(client)
    agents, logs = Agents(client, await admin.namespace()), {}
    for machine in chosen(await admin.machines(), node):
        try:
            log = await agents.ask(machine.name, ReadLog(number=number), Log)
        except Unanswered as error:
            note(str(error))
            continue
        if log.lines is not None:
            logs[machine.name] = log.lines
    if not logs:
        raise Failure(
            f"no node that answered has a log of revision {number}. One is kept only of a server that "
            "started and failed, for as long as the node keeps the revision; see `lastgood history`"
        )
    if session.output is Format.JSON:
        say_json([{"node": name, "lines": lines} for name, lines in logs.items()])
        return
    for name, lines in logs.items():
        prefix = f"[{name}] " if len(logs) > 1 else ""
        print("\n".join(prefix + line for line in lines))
