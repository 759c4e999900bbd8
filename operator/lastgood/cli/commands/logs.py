"""`lastgood logs`: the logs that a node kept, of a revision's failed server or of a trial's monitor."""

from lastgood.api.inquiry import Log, ReadLog, ReadMonitorLog
from lastgood.cli.cluster.admin import Admin, chosen
from lastgood.cli.cluster.agents import AgentError, Agents
from lastgood.cli.outcome import CommandFailed
from lastgood.cli.output import Format, note, say_json
from lastgood.cli.session import Session
from lastgood.kube.client import Client

# The lines of each node that answered; None if it has no such log.
_Answers = dict[str, list[str] | None]


async def show_logs(session: Session, client: Client, number: int, node: str | None) -> None:
    answers = await _ask(client, node, ReadLog(number=number))
    if not _found(answers):
        raise CommandFailed(
            f"no node that answered has a log of revision {number}. One is kept only of a server that "
            "started and failed, for as long as the node keeps the revision; see `lastgood history`. "
            f"For the steps of its trial, run `lastgood logs --monitor {number}`"
        )
    _print(session, _found(answers))


async def show_monitor_logs(session: Session, client: Client, number: int | None, node: str | None) -> None:
    answers = await _ask(client, node, ReadMonitorLog(number=number))
    if not answers:
        raise CommandFailed(
            "no node answered. An agent that does not understand the question is of an older release, "
            "which keeps no monitor's log; upgrade the chart to get the logs of later trials"
        )
    if not _found(answers):
        wanted = f"a monitor's log of revision {number}" if number else "a monitor's log"
        raise CommandFailed(
            f"no node that answered has {wanted}. A node keeps those of its last few trials, and a revision "
            "that a rule refused or that changed nothing has none; see `lastgood history`"
        )
    _print(session, _found(answers))


async def _ask(client: Client, node: str | None, question: ReadLog | ReadMonitorLog) -> _Answers:
    admin = Admin(client)
    agents = Agents(client, await admin.namespace())
    answers: _Answers = {}
    for machine in chosen(await admin.machines(), node):
        try:
            answers[machine.name] = (await agents.ask(machine.name, question, Log)).lines
        except AgentError as error:
            note(str(error))
    return answers


def _found(answers: _Answers) -> dict[str, list[str]]:
    return {name: lines for name, lines in answers.items() if lines is not None}


def _print(session: Session, logs: dict[str, list[str]]) -> None:
    if session.output is Format.JSON:
        say_json([{"node": name, "lines": lines} for name, lines in logs.items()])
        return
    for name, lines in logs.items():
        prefix = f"[{name}] " if len(logs) > 1 else ""
        print("\n".join(prefix + line for line in lines))
