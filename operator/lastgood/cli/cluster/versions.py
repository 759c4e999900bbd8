"""Reads the ControlPlaneVersion and the instances with the user's own credentials."""

from lastgood.api.base import SINGLETON, now
from lastgood.api.components import COMPONENT_KINDS
from lastgood.api.version import ControlPlaneVersion
from lastgood.cli.cluster.admin import AdminClient, KindUnavailable, parsed
from lastgood.cli.outcome import CommandFailed
from lastgood.cli.upgrade_summary import UpgradeSummary
from lastgood.kube.client import Client, NotFound
from lastgood.kube.resources import VERSIONS
from lastgood.kube.tasks import together
from lastgood.rollout.state import Fleet


async def read_upgrade(client: Client) -> UpgradeSummary:
    try:
        document = await client.get(VERSIONS, SINGLETON)
    except NotFound:
        raise KindUnavailable(
            "this cluster does not serve ControlPlaneVersions; install or upgrade the chart, or choose "
            "another --context"
        ) from None
    # The nodes are read last, so that they are at least as recent as the status.
    components = COMPONENT_KINDS.values()
    nodes = await together(*(AdminClient(client, each).nodes() for each in components))
    fleets = [Fleet(own, (), now(), component=each) for each, own in zip(components, nodes, strict=True)]
    return UpgradeSummary(parsed(ControlPlaneVersion, document) if document else None, fleets)


def require_versions(summary: UpgradeSummary) -> None:
    servers = summary.fleets[0].nodes
    if not servers:
        raise CommandFailed(
            "lastgood knows no control-plane node; is its operator running, with rollout.enabled?"
        )
    if unknown := [node.name for node in servers if not node.status.version]:
        raise CommandFailed(
            f"the agent on {unknown[0]} reports no version: it has only just started, is of an older "
            "release, or the tag of kube-apiserver's image names no release"
        )
