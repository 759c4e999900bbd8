"""Builds the objects that answer `lastgood check` and `diff` in the agent's pod."""

from collections.abc import Callable

from lastgood.checks.credentials import CheckCredentials
from lastgood.components.base import Inspection
from lastgood.host.files import HostFiles
from lastgood.manifest.change import Change
from lastgood.node.agent.credentials import CredentialCollector
from lastgood.node.rpc.dry_run import DryRun
from lastgood.node.wiring.agent import candidates_for, facts_for, warnings_for
from lastgood.node.wiring.context import NodeContext
from lastgood.node.wiring.trial import diagnosis_for, preflight_pod_for


def inspector_for(node: NodeContext, host: HostFiles) -> Callable[[Change], Inspection]:
    layout = node.layout
    # An inspection asks with the node's kubeconfigs, and needs no service account.
    names = CheckCredentials(
        node_name=layout.node_name,
        namespace="",
        service_account="",
        kubernetes_dir=str(layout.kubernetes_dir),
    )
    collector = CredentialCollector(names, node.component, node.store, host, node.clock)

    def inspect(change: Change) -> Inspection:
        probe = node.component.probe(lambda: collector.collect(change.running_manifest), node.clock)
        journal = node.journal_reader.read()
        return probe.inspect(change, journal.in_use, journal.outages)

    return inspect


def dry_run_for(node: NodeContext, host: HostFiles) -> DryRun:
    return DryRun(
        layout=node.layout,
        component=node.component,
        host=host,
        candidates=candidates_for(node, host),
        preflight=preflight_pod_for(node),
        inspect=inspector_for(node, host),
        warnings=warnings_for(node, host),
        facts=facts_for(node, host),
        diagnosis=diagnosis_for(node),
    )
