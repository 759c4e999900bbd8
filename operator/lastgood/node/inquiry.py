"""The program that the command line runs in an agent's pod: one question on stdin, one answer on stdout.

If it cannot answer, it exits with status 1 and the cause on stderr. The command line keeps stdin open while
it waits, so the end of stdin cancels the work.
"""

import select
import sys
from dataclasses import replace
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from lastgood.api.inquiry import (
    AddKey,
    Check,
    Compare,
    ForComponent,
    Log,
    Message,
    Question,
    ReadLog,
    ReadMonitorLog,
)
from lastgood.common.environment import read_environment
from lastgood.components.apiserver.keys.rotation import CannotRotate
from lastgood.components.registry import COMPONENTS
from lastgood.host.clock import Clock
from lastgood.host.files import HostFiles
from lastgood.manifest.excerpts import redact_lines
from lastgood.manifest.pod import UnsupportedManifest
from lastgood.node.agent.candidate import FileSourceError
from lastgood.node.handover.steering import NoSteering
from lastgood.node.layout import NodeLayout
from lastgood.node.rpc.add_key import add_key
from lastgood.node.rpc.diff import compare
from lastgood.node.rpc.unmanaged import store_as_if_managed
from lastgood.node.store.management import Management
from lastgood.node.store.monitor_logs import MonitorLogs
from lastgood.node.wiring.agent import candidates_for, warnings_for
from lastgood.node.wiring.context import NodeContext
from lastgood.node.wiring.dry_run import dry_run_for, inspector_for


class _WhileAsked(Clock):
    """A clock that ends the program, during any wait, once the command line has hung up."""

    def sleep(self, seconds: float) -> None:
        if select.select([sys.stdin], [], [], seconds)[0]:
            sys.exit("nobody waits for the answer any more")


def answer(node: NodeContext, host: HostFiles, question: Question) -> Message:
    candidates, warnings = candidates_for(node, host), warnings_for(node, host)
    match question:
        case Check():
            return dry_run_for(node, host).run(question)
        case Compare():
            return compare(node.store, candidates, warnings, inspector_for(node, host), question)
        case ReadLog():
            return _kept_log(node, host, question.number)
        case ReadMonitorLog():
            return _monitor_log(node, host, question.number)
        case AddKey():
            return add_key(node.layout, node.store, host, question)
        case ForComponent():
            return _answer_for_component(node, host, question)


def _answer_for_component(server: NodeContext, host: HostFiles, question: ForComponent) -> Message:
    if question.component not in COMPONENTS:
        sys.exit(f"the agent does not know {question.component}; use the command line of the chart's release")
    layout, component = server.layout.of_component(question.component), COMPONENTS[question.component]
    node = replace(server, layout=layout, component=component, steering=NoSteering())
    if Management(layout).is_on and node.store.has_good():
        return answer(node, host, question.request)
    with store_as_if_managed(layout, component, host) as store:
        return answer(replace(node, scratch_store=store), host, question.request)


def _kept_log(node: NodeContext, host: HostFiles, number: int) -> Log:
    """Return the redacted log of the server that failed with this revision, if one was kept."""
    logs = node.store.logs
    for folder in reversed(node.store.folders()):
        if folder.number == number and logs.has(folder.name):
            today = folder.secrets + node.store.good().secrets + host.named_files(folder.manifest)
            return Log(
                lines=redact_lines(logs.lines(folder.name), list({*today, *logs.secrets(folder.name)}))
            )
    return Log()


def _monitor_log(node: NodeContext, host: HostFiles, number: int | None) -> Log:
    """Return the monitor's log, redacted. The monitor redacts a server's errors, but not a traceback."""
    lines = MonitorLogs(node.layout).read(number)
    if not lines:
        return Log()
    secrets: set[bytes] = set()
    for folder in node.store.folders():
        secrets.update(
            folder.secrets, host.named_files(folder.manifest), node.store.logs.secrets(folder.name)
        )
    return Log(lines=redact_lines(lines, list(secrets)))


def main(root: Path) -> None:
    node = NodeContext.of_this_node(read_environment(NodeLayout), _WhileAsked())
    try:
        question: Question = TypeAdapter(Question).validate_json(sys.stdin.buffer.readline())
    except ValidationError:
        sys.exit("the agent does not understand the question; use the command line of the chart's release")
    if not node.store.has_good():
        sys.exit("the agent has yet to adopt the running server; see `lastgood status`")
    try:
        print(answer(node, HostFiles(root), question).model_dump_json())
    except UnsupportedManifest as error:
        sys.exit(f"the manifest {error}")
    except (FileSourceError, CannotRotate, OSError) as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main(Path("/host"))
