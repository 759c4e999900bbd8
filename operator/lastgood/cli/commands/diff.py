"""`lastgood diff`: what would change in each node's manifest and files, and which nodes restart."""

from collections.abc import Iterator, Mapping, Sequence

from rich.text import Text

from lastgood.api.inquiry import Compare, Compared
from lastgood.cli import proposals
from lastgood.cli.cluster.admin import Admin
from lastgood.cli.cluster.agents import Agents
from lastgood.cli.outcome import Exit
from lastgood.cli.output import Format, say, say_json
from lastgood.cli.proposals import Subject
from lastgood.cli.session import Session
from lastgood.cli.specfile.loader import SpecFile
from lastgood.kube.client import Client
from lastgood.kube.tasks import together

_STYLES = {"+": "green", "-": "red", "@": "cyan"}


async def diff(session: Session, client: Client, file: SpecFile | None, numbers: Sequence[int]) -> Exit:
    """From what runs to a file or to one revision, or else between two revisions."""
    admin = Admin(client)
    namespace, revisions = await admin.namespace(), await admin.revisions()
    sides = [await proposals.of_revision(admin, namespace, proposals.find(revisions, n)) for n in numbers]
    if file:
        sides.append(await proposals.of_file(admin, namespace, file))
    answers = await compare(admin, namespace, sides[0] if len(sides) > 1 else None, sides[-1])
    if session.output is Format.JSON:
        say_json([{"node": node} | answer.wire() for node, answer in answers.items()])
    else:
        say(Text("\n").join(_lines(answers)))
    return Exit.PENDING if any(answer.restarts for answer in answers.values()) else Exit.OK


async def compare(admin: Admin, namespace: str, old: Subject | None, new: Subject) -> dict[str, Compared]:
    agents, machines = Agents(admin.client, namespace), await admin.machines()
    questions = {each.name: Compare(old=old.on(each) if old else None, new=new.on(each)) for each in machines}
    answers = await together(*(agents.ask(node, asked, Compared) for node, asked in questions.items()))
    return dict(zip(questions, answers, strict=True))


def _lines(answers: Mapping[str, Compared]) -> Iterator[Text]:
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
    if not restarting:
        yield Text("No difference on any node, so nothing restarts.")
        return
    others = [node for node in answers if node not in restarting]
    yield Text(
        f"Restarts: {', '.join(restarting)}." + (f" Unchanged: {', '.join(others)}." if others else "")
    )


def _hunks(lines: Sequence[str]) -> Iterator[Text]:
    return (Text(line, _STYLES.get(line[:1], "")) for line in lines)
