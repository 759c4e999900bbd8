"""Builds the objects that answer `lastgood check` and `diff` in the agent's pod."""

from collections.abc import Callable
from functools import cache

from lastgood.checks.credentials import CheckCredentials
from lastgood.components.base import Inspection, Probe
from lastgood.host.files import HostFiles
from lastgood.manifest.change import Change
from lastgood.manifest.pod import Manifest
from lastgood.node.agent.credentials import CredentialCollector
from lastgood.node.rpc.dry_run import DryRun
from lastgood.node.wiring.agent import candidates_for, facts_for, warnings_for
from lastgood.node.wiring.context import NodeContext
from lastgood.node.wiring.trial import diagnosis_for, preflight_pod_for


def _probe_for(node: NodeContext, host: HostFiles, running: Manifest) -> Probe:
    layout = node.layout
    # An inspection asks with the node's kubeconfigs, and needs no service account.
    names = CheckCredentials(
        node_name=layout.node_name,
        namespace="",
        service_account="",
        kubernetes_dir=str(layout.kubernetes_dir),
    )
    collector = CredentialCollector(names, node.component, node.store, host, node.clock)
    return node.component.probe(cache(lambda: collector.collect(running)), node.clock)


def inspector_for(node: NodeContext, host: HostFiles) -> Callable[[Change], Inspection]:
    def inspect(change: Change) -> Inspection:
        journal = node.journal_reader.read()
        return _probe_for(node, host, change.running_manifest).inspect(
            change, journal.in_use, journal.outages
        )

    return inspect


def dry_run_for(node: NodeContext, host: HostFiles) -> DryRun:
    return DryRun(
        layout=node.layout,
        component=node.component,
        host=host,
        candidates=candidates_for(node, host),
        preflight=preflight_pod_for(node),
        inspect=inspector_for(node, host),
        enabled_gates=lambda running: _probe_for(node, host, running).enabled_gates(running),
        warnings=warnings_for(node, host),
        facts=facts_for(node, host),
        diagnosis=diagnosis_for(node),
    )
