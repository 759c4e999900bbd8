"""`lastgood diff`: what would change in each node's manifest and files, and which nodes restart."""

from collections.abc import Iterator, Mapping, Sequence

from lastgood.api.components import API_SERVER, ComponentKinds
from lastgood.api.inquiry import Compare, DiffResult
from lastgood.api.release import Release
from lastgood.api.version import VersionSpec
from lastgood.cli import proposals
from lastgood.cli.cluster import read_only
from lastgood.cli.cluster.admin import AdminClient
from lastgood.cli.cluster.agents import AgentClient
from lastgood.cli.cluster.versions import read_upgrade, require_versions
from lastgood.cli.diff_page import Section, as_markdown, as_text, section_of
from lastgood.cli.invocation import Invocation
from lastgood.cli.outcome import Exit
from lastgood.cli.output import Format, print_json, print_line
from lastgood.cli.plans.upgrade import UpgradePlan, UpgradeRequest, plan
from lastgood.cli.proposals import ProposedRevision
from lastgood.cli.specfile.loader import SpecFile
from lastgood.kube.client import Client, Json
from lastgood.kube.resources import VERSIONS
from lastgood.kube.tasks import together
from lastgood.kube.versions import read_kubelets

_Answers = Mapping[ComponentKinds, Mapping[str, DiffResult]]


async def diff(
    invocation: Invocation, admin: AdminClient, file: SpecFile | None, numbers: Sequence[int]
) -> Exit:
    """Print the differences on each node, and return PENDING if any node would change.

    Two revisions, or a revision and a file, are compared with each other. One alone is compared with what
    runs now. With a file, its objects choose the components.
    """
    namespace = await admin.namespace()
    answers = {
        component: await _differences(AdminClient(admin.client, component), namespace, file, numbers)
        for component in (file.specs if file else [admin.component])
    }
    upgrade = (
        await _upgrade_plan(admin.client, file.version) if file and file.version and not numbers else None
    )
    sections = [
        *(section_of(*each) for each in answers.items()),
        *([_of_upgrade(upgrade)] if upgrade else []),
    ]
    if invocation.output is Format.JSON:
        print_json(list(_entries(answers, upgrade)))
    else:
        print_line(as_markdown(sections) if invocation.output is Format.MARKDOWN else as_text(sections))
    differs = any(
        each.restarts or each.cert_sans for by_node in answers.values() for each in by_node.values()
    )
    return Exit.PENDING if differs or (upgrade and upgrade.lines) else Exit.OK


async def _differences(
    admin: AdminClient, namespace: str, file: SpecFile | None, numbers: Sequence[int]
) -> dict[str, DiffResult]:
    """Return one component's differences, by node."""
    if file and not numbers and not await read_only.may_ask_agents(admin.client, namespace):
        return await read_only.preview(admin, namespace, file)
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


async def _upgrade_plan(client: Client, wanted: VersionSpec) -> UpgradePlan:
    summary, release = await read_upgrade(client), Release.parse(wanted.version)
    require_versions(summary)
    request = UpgradeRequest(release, finalize=Release.parse(wanted.finalize or "") == release)
    return plan(request, wanted, summary.instances, await read_kubelets(client))


def _of_upgrade(found: UpgradePlan) -> Section:
    if not found.lines:
        return Section(VERSIONS.kind, [], [], f"The control plane runs {found.release} already.")
    unchecked = (
        "Not checked: the nodes' kubeadm, the images and the pre-flights. The operator checks those first"
    )
    return Section(
        VERSIONS.kind, [(found.lines[0], found.lines[1:])], [unchecked], "Restarts: all three components."
    )


def _entries(answers: _Answers, upgrade: UpgradePlan | None) -> Iterator[Json]:
    """Yield what `-o json` lists. The entries name their component, unless all are about kube-apiserver."""
    for component, by_node in answers.items():
        label = {} if list(answers) == [API_SERVER] else {"component": component.name}
        yield from (label | {"node": node} | answer.wire() for node, answer in by_node.items())
    if upgrade:
        yield {
            "kind": VERSIONS.kind,
            "version": str(upgrade.release),
            "restarts": bool(upgrade.lines),
            "irreversible": upgrade.finalizes,
            "plan": list(upgrade.lines),
        }
