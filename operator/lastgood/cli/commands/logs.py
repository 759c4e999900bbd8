"""`lastgood logs`: print the log that a node kept of a failed revision, or of a trial's monitor."""

from lastgood.api.inquiry import Log, ReadLog, ReadMonitorLog
from lastgood.cli.cluster.admin import AdminClient, select_nodes
from lastgood.cli.cluster.agents import AgentClient, AgentError
from lastgood.cli.invocation import Invocation
from lastgood.cli.outcome import CommandFailed, Exit
from lastgood.cli.output import Format, note, print_json

# The lines of each node that answered; None if it has no such log.
_Answers = dict[str, list[str] | None]


async def show_logs(invocation: Invocation, admin: AdminClient, number: int, node_name: str | None) -> Exit:
    answers = await _ask(admin, node_name, ReadLog(number=number))
    if not _found(answers):
        component = admin.component
        raise CommandFailed(
            f"no node that answered has a log of revision {number}. A node keeps the log only if "
            f"{component.instance} started and failed, and only while it keeps the revision; "
            f"see `{component.command('history')}`. "
            f"For the steps of its trial, run `{component.command('logs')} --monitor {number}`"
        )
    _print(invocation, _found(answers))
    return Exit.OK


async def show_monitor_logs(
    invocation: Invocation, admin: AdminClient, number: int | None, node_name: str | None
) -> Exit:
    answers = await _ask(admin, node_name, ReadMonitorLog(number=number))
    if not answers:
        raise CommandFailed(
            "no node answered. An agent that does not understand the question is of an older release, "
            "which keeps no monitor's log; upgrade the chart to get the logs of later trials"
        )
    if not _found(answers):
        wanted = f"a monitor's log of revision {number}" if number else "a monitor's log"
        raise CommandFailed(
            f"no node that answered has {wanted}. A node keeps those of its last few trials, and a revision "
            "that a rule refused or that changed nothing has none; "
            f"see `{admin.component.command('history')}`"
        )
    _print(invocation, _found(answers))
    return Exit.OK


async def _ask(admin: AdminClient, node_name: str | None, request: ReadLog | ReadMonitorLog) -> _Answers:
    """Return the answer of each selected node. A node that cannot be asked gets a note on stderr."""
    agents = AgentClient(admin.client, await admin.namespace(), admin.component)
    answers: _Answers = {}
    for node in select_nodes(await admin.control_plane_nodes(), node_name):
        try:
            answers[node.name] = (await agents.ask(node.name, request, Log)).lines
        except AgentError as error:
            note(str(error))
    return answers


def _found(answers: _Answers) -> dict[str, list[str]]:
    return {name: lines for name, lines in answers.items() if lines is not None}


def _print(invocation: Invocation, logs: dict[str, list[str]]) -> None:
    if invocation.output is Format.JSON:
        print_json([{"node": name, "lines": lines} for name, lines in logs.items()])
        return
    for name, lines in logs.items():
        prefix = f"[{name}] " if len(logs) > 1 else ""
        print("\n".join(prefix + line for line in lines))
