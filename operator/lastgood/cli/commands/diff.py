"""`lastgood diff`: what would change in each node's manifest and files, and which nodes restart."""

from collections.abc import Iterator, Mapping, Sequence

from rich.text import Text

from lastgood.api.components import API_SERVER, ComponentKinds
from lastgood.api.inquiry import Compare, DiffResult
from lastgood.cli import proposals
from lastgood.cli.cluster.admin import AdminClient
from lastgood.cli.cluster.agents import AgentClient
from lastgood.cli.invocation import Invocation
from lastgood.cli.outcome import Exit
from lastgood.cli.output import Format, print_json, print_line, section_title
from lastgood.cli.proposals import ProposedRevision
from lastgood.cli.specfile.loader import SpecFile
from lastgood.kube.client import Json
from lastgood.kube.tasks import together
from lastgood.rollout import warnings

_STYLES = {"+": "green", "-": "red", "@": "cyan"}

_Answers = Mapping[ComponentKinds, Mapping[str, DiffResult]]


async def diff(
    invocation: Invocation, admin: AdminClient, file: SpecFile | None, numbers: Sequence[int]
) -> Exit:
    """Print the differences on each node, and return PENDING if any node would change.

    Two revisions, or a revision and a file, are compared with each other. One alone is compared with what
    runs now. With a file, its configs choose the components.
    """
    namespace = await admin.namespace()
    answers = {
        component: await _differences(AdminClient(admin.client, component), namespace, file, numbers)
        for component in (file.specs if file else [admin.component])
    }
    if invocation.output is Format.JSON:
        print_json(list(_entries(answers)))
    else:
        print_line(Text("\n\n").join(_sections(answers)))
    differs = any(
        each.restarts or each.cert_sans for by_node in answers.values() for each in by_node.values()
    )
    return Exit.PENDING if differs else Exit.OK


async def _differences(
    admin: AdminClient, namespace: str, file: SpecFile | None, numbers: Sequence[int]
) -> dict[str, DiffResult]:
    """Return one component's differences, by node."""
    revisions = await admin.revisions()
    sides = [await proposals.of_revision(admin, namespace, proposals.find(revisions, n)) for n in numbers]
    if file:
        sides.append(await proposals.of_file(admin, namespace, file))
    return await compare(admin, namespace, sides[0] if len(sides) > 1 else None, sides[-1])


async def compare(
    admin: AdminClient, namespace: str, old: ProposedRevision | None, new: ProposedRevision
) -> dict[str, DiffResult]:
    """Return each node's differences from `old` to `new`. Without `old`, compare with what runs now."""
    agents = AgentClient(admin.client, namespace, admin.component)
    nodes = await admin.control_plane_nodes()
    requests = {each.name: Compare(old=old.on(each) if old else None, new=new.on(each)) for each in nodes}
    answers = await together(*(agents.ask(node, asked, DiffResult) for node, asked in requests.items()))
    return dict(zip(requests, answers, strict=True))


def _entries(answers: _Answers) -> Iterator[Json]:
    """Yield what `-o json` lists. The entries name their component, unless all are about kube-apiserver."""
    for component, by_node in answers.items():
        label = {} if list(answers) == [API_SERVER] else {"component": component.name}
        yield from (label | {"node": node} | answer.wire() for node, answer in by_node.items())


def _sections(answers: _Answers) -> Iterator[Text]:
    """Yield the text for each component, under its name if there are several."""
    for component, by_node in answers.items():
        title = [section_title(component.name)] if len(answers) > 1 else []
        yield Text("\n").join([*title, *_lines(component, by_node)])


def _lines(component: ComponentKinds, answers: Mapping[str, DiffResult]) -> Iterator[Text]:
    restarting = [node for node, answer in answers.items() if answer.restarts]
    differing = {node: answer for node, answer in answers.items() if answer.restarts or answer.cert_sans}
    for node, answer in differing.items():
        if answer.cert_sans:
            yield Text(f"{node}: names in the serving certificate", "bold")
            yield from _hunks(answer.cert_sans)
        if answer.manifest:
            yield Text(f"{node}: {component.name}.yaml", "bold")
            yield from _hunks(answer.manifest)
        for file in answer.files:
            why = " (secret)" if file.secret else "" if file.diff else " (no lines to show)"
            yield Text(f"{node}: file {file.name} {file.change}{why}", "bold")
            yield from _hunks(file.diff)
        yield Text()
    for line in warnings.lines({node: answer.warnings or [] for node, answer in answers.items()}):
        yield Text(line, "yellow")
    if not restarting:
        yield Text("Nothing restarts." if differing else "No difference on any node, so nothing restarts.")
        return
    others = [node for node in answers if node not in restarting]
    yield Text(
        f"Restarts: {', '.join(restarting)}." + (f" Unchanged: {', '.join(others)}." if others else "")
    )


def _hunks(lines: Sequence[str]) -> Iterator[Text]:
    return (Text(line, _STYLES.get(line[:1], "")) for line in lines)
