"""`lastgood diff`: what would change in each node's manifest and files, and which nodes restart."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from lastgood.api.components import API_SERVER, ComponentKinds
from lastgood.api.inquiry import Compare, DiffResult
from lastgood.api.maintenance import MaintenanceSpec
from lastgood.api.release import Release
from lastgood.api.version import VersionSpec
from lastgood.cli import proposals
from lastgood.cli.cluster import read_only
from lastgood.cli.cluster.admin import AdminClient
from lastgood.cli.cluster.agents import AgentClient
from lastgood.cli.cluster.versions import read_upgrade, require_versions
from lastgood.cli.commands.maintenance import read_request
from lastgood.cli.diff_page import Section, as_markdown, as_text, section_of
from lastgood.cli.invocation import Invocation
from lastgood.cli.outcome import CommandFailed, Exit
from lastgood.cli.output import Format, print_json, print_line
from lastgood.cli.plans.maintenance import request_plan
from lastgood.cli.plans.upgrade import UpgradeRequest, plan
from lastgood.cli.proposals import ProposedRevision
from lastgood.cli.specfile.loader import SpecFile
from lastgood.kube.client import Client, Json
from lastgood.kube.resources import MAINTENANCES, VERSIONS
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
    plans: list[_Upgrade | _Request] = []
    if file and file.version and not numbers:
        plans.append(await _upgrade_plan(admin.client, file.version))
    if file and file.maintenance and not numbers:
        plans.append(await _request_plan(admin, file.maintenance))
    sections = [*(section_of(*each) for each in answers.items()), *(each.section() for each in plans)]
    if invocation.output is Format.JSON:
        print_json([*_entries(answers), *(each.wire() for each in plans)])
    else:
        print_line(as_markdown(sections) if invocation.output is Format.MARKDOWN else as_text(sections))
    differs = any(
        each.restarts or each.cert_sans for by_node in answers.values() for each in by_node.values()
    )
    return Exit.PENDING if differs or any(each.differs for each in plans) else Exit.OK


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


class _Upgrade(NamedTuple):
    """What a ControlPlaneVersion would do. With neither a plan nor a refusal, that version runs already."""

    version: str
    plan: Sequence[str] = ()
    irreversible: bool = False
    refusals: Sequence[str] = ()

    @property
    def differs(self) -> bool:
        return bool(self.plan or self.refusals)

    def wire(self) -> Json:
        return {"kind": VERSIONS.kind, "restarts": bool(self.plan), **self._asdict()}

    def section(self) -> Section:
        if self.refusals:
            remarks = [f"Would be refused: {each}" for each in self.refusals]
            return Section(VERSIONS.kind, [], remarks, "Nothing restarts.")
        if not self.plan:
            return Section(VERSIONS.kind, [], [], f"The control plane runs {self.version} already.")
        unchecked = (
            "Not checked: the nodes' kubeadm, the images and the pre-flights, which the operator checks first"
        )
        return Section(
            VERSIONS.kind, [(self.plan[0], self.plan[1:])], [unchecked], "Restarts: all three components."
        )


async def _upgrade_plan(client: Client, wanted: VersionSpec) -> _Upgrade:
    summary, release = await read_upgrade(client), Release.parse(wanted.version)
    request = UpgradeRequest(release, finalize=Release.parse(wanted.finalize or "") == release)
    try:
        require_versions(summary)
        found = plan(request, wanted, summary.instances, await read_kubelets(client))
    except CommandFailed as refusal:
        return _Upgrade(str(release), refusals=[str(refusal)])
    return _Upgrade(str(release), found.lines, found.finalizes)


class _Request(NamedTuple):
    """What a ControlPlaneMaintenance would do. Only a change of its spec does anything."""

    plan: Sequence[str]

    @property
    def differs(self) -> bool:
        return bool(self.plan)

    def wire(self) -> Json:
        return {"kind": MAINTENANCES.kind, "restarts": self.differs, "plan": self.plan}

    def section(self) -> Section:
        if not self.plan:
            return Section(MAINTENANCES.kind, [], [], "It asks for nothing new.")
        return Section(MAINTENANCES.kind, [], self.plan, "It is carried out once, by one trial at a time.")


async def _request_plan(admin: AdminClient, wanted: MaintenanceSpec) -> _Request:
    last, nodes = await together(read_request(admin.client), admin.control_plane_nodes())
    is_new = not last or last.spec != wanted
    return _Request(request_plan(wanted, [each.name for each in nodes]) if is_new else [])


def _entries(answers: _Answers) -> Iterator[Json]:
    """Yield what `-o json` lists. The entries name their component, unless all are about kube-apiserver."""
    for component, by_node in answers.items():
        label = {} if list(answers) == [API_SERVER] else {"component": component.name}
        yield from (label | {"node": node} | answer.wire() for node, answer in by_node.items())
