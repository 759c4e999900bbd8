"""`lastgood diff`: what would change in each node's manifest and files, and which nodes restart."""

from collections.abc import Iterator, Mapping, Sequence

from rich.text import Text

from lastgood.api.inquiry import Compare, DiffResult
from lastgood.cli import proposals
from lastgood.cli.cluster.admin import AdminClient
from lastgood.cli.cluster.agents import AgentClient
from lastgood.cli.invocation import Invocation
from lastgood.cli.outcome import Exit
from lastgood.cli.output import Format, print_json, print_line
from lastgood.cli.proposals import ProposedRevision
from lastgood.cli.specfile.loader import SpecFile
from lastgood.kube.client import Client
from lastgood.kube.tasks import together
from lastgood.rollout import warnings

_STYLES = {"+": "green", "-": "red", "@": "cyan"}


async def diff(invocation: Invocation, client: Client, file: SpecFile | None, numbers: Sequence[int]) -> Exit:
    """Print the differences on each node, and return PENDING if any node would restart.

    Two revisions, or a revision and a file, are compared with each other. One alone is compared with what
    runs now.
    """
    admin = AdminClient(client)
    namespace, revisions = await admin.namespace(), await admin.revisions()
    sides = [await proposals.of_revision(admin, namespace, proposals.find(revisions, n)) for n in numbers]
    if file:
        sides.append(await proposals.of_file(admin, namespace, file))
    answers = await compare(admin, namespace, sides[0] if len(sides) > 1 else None, sides[-1])
    if invocation.output is Format.JSON:
        print_json([{"node": node} | answer.wire() for node, answer in answers.items()])
    else:
        print_line(Text("\n").join(_lines(answers)))
    return Exit.PENDING if any(answer.restarts for answer in answers.values()) else Exit.OK


async def compare(
    admin: AdminClient, namespace: str, old: ProposedRevision | None, new: ProposedRevision
) -> dict[str, DiffResult]:
    """Return each node's differences from `old` to `new`. Without `old`, compare with what runs now."""
    agents, nodes = AgentClient(admin.client, namespace), await admin.control_plane_nodes()
    requests = {each.name: Compare(old=old.on(each) if old else None, new=new.on(each)) for each in nodes}
    answers = await together(*(agents.ask(node, asked, DiffResult) for node, asked in requests.items()))
    return dict(zip(requests, answers, strict=True))


def _lines(answers: Mapping[str, DiffResult]) -> Iterator[Text]:
    restarting = [node for node, answer in answers.items() if answer.restarts]
    for node in restarting:
        answer = answers[node]
        if answer.manifest:
            yield Text(f"{node}: kube-apiserver.yaml", "bold")
            yield from _hunks(answer.manifest)
        for file in answer.files:
            why = " (secret)" if file.secret else "" if file.diff else " (no lines to show)"
            yield Text(f"{node}: file {file.name} {file.change}{why}", "bold")
            yield from _hunks(file.diff)
        yield Text()
    for line in warnings.lines({node: answer.warnings or [] for node, answer in answers.items()}):
        yield Text(line, "yellow")
    if not restarting:
        yield Text("No difference on any node, so nothing restarts.")
        return
    others = [node for node in answers if node not in restarting]
    yield Text(
        f"Restarts: {', '.join(restarting)}." + (f" Unchanged: {', '.join(others)}." if others else "")
    )


def _hunks(lines: Sequence[str]) -> Iterator[Text]:
    return (Text(line, _STYLES.get(line[:1], "")) for line in lines)
