"""Gathers what a preview needs, with no more than the rights of the ClusterRole lastgood-view."""

from contextlib import suppress

from lastgood.api.components import API_SERVER
from lastgood.api.config import ConfigSpec
from lastgood.api.inquiry import DiffResult
from lastgood.api.revision import Snapshot
from lastgood.cli import proposals
from lastgood.cli.cluster.admin import AdminClient
from lastgood.cli.plans.preview import NodeView, Proposed, preview_of, unpublished
from lastgood.cli.specfile.loader import SpecFile
from lastgood.kube.client import Client, Denied
from lastgood.kube.neighbours import other_components_nodes
from lastgood.kube.resources import ResourceType
from lastgood.kube.sources import read_sources
from lastgood.rollout.resolve import Source, reference_of, sources
from lastgood.rollout.state import refers_to, shared_settings

_REVIEWS = ResourceType("authorization.k8s.io", "v1", "selfsubjectaccessreviews", "SelfSubjectAccessReview")


async def may_ask_agents(client: Client, namespace: str) -> bool:
    exec_in_pods = {"namespace": namespace, "verb": "create", "resource": "pods", "subresource": "exec"}
    review = await client.create(_REVIEWS, {"spec": {"resourceAttributes": exec_in_pods}})
    return bool(review["status"]["allowed"])


async def preview(admin: AdminClient, namespace: str, file: SpecFile) -> dict[str, DiffResult]:
    """Return what the component's config in the file would change, by node."""
    proposed, revisions = await _proposed(admin, namespace, file), await admin.revisions()
    statuses = {each.name: each.status for each in await admin.nodes()}
    fleet = {
        name: each.keys for name, each in statuses.items() if each.keys and admin.component is API_SERVER
    }
    neighbours = await other_components_nodes(admin.client, admin.component)
    others = {name: shared_settings(nodes) for name, nodes in neighbours.items()}
    results = {}
    for node in await admin.control_plane_nodes():
        status = statuses.get(node.name)
        running = next((each for each in revisions if status and refers_to(status.current, each)), None)
        if not (status and status.base and status.current and running):
            results[node.name] = unpublished(
                admin.component.name, proposed, status.current if status else None
            )
            continue
        view = NodeView(
            component=admin.component.name,
            base=status.base,
            current=status.current,
            snapshot=Snapshot() if status.overlay_missing else running.spec.snapshot,
            overrides=node.ref(proposals.unnumbered("", proposed.snapshot)).overrides,
            allocatable=node.allocatable,
            fleet=fleet,
            others=others,
            emulated=status.version.running.emulated if status.version else "",
        )
        results[node.name] = preview_of(view, proposed)
    return results


async def _proposed(admin: AdminClient, namespace: str, file: SpecFile) -> Proposed:
    spec, stored = await proposals.as_applied(admin, file.specs[admin.component]), await admin.stored()
    found, denied = dict(file.included), sources(spec) - file.included.keys()
    for source in sorted(denied):
        with suppress(Denied):
            found |= await read_sources(admin.client, namespace, [source])
            denied.remove(source)
    references = {name: reference for name, each in spec.files.items() if (reference := reference_of(each))}
    unread = {name: (source, key) for name, (source, key) in references.items() if source in denied}
    blanks: dict[Source, dict[str, bytes]] = {source: {} for source in denied}
    for source, key in unread.values():
        blanks[source][key] = b""
    wanted = await proposals.resolved(admin, namespace, file, spec, found | blanks)
    contents = {name: content for name, content in wanted.contents.items() if name not in unread}
    return Proposed(spec, wanted.snapshot, contents, stored.config.spec if stored else ConfigSpec())
