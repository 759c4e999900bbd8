"""Builds the objects that do the agent's work on its node."""

from lastgood.components.base import AnyProbe, LeaderProbe
from lastgood.host.files import HostFiles
from lastgood.manifest.drift import DriftTimeouts
from lastgood.manifest.ejected import Folders
from lastgood.node.agent.adoption import Adopter
from lastgood.node.agent.candidate import Candidates
from lastgood.node.agent.credentials import CredentialCollector
from lastgood.node.agent.drift import DriftWatcher
from lastgood.node.agent.facts import FactFinder
from lastgood.node.agent.idle import IdleReconciler
from lastgood.node.agent.installer import Installer
from lastgood.node.agent.kubeadm_patches import KubeadmPatches
from lastgood.node.agent.leadership import LeadershipWatcher
from lastgood.node.agent.probation import ProbationWatcher
from lastgood.node.agent.reconciler import NodeReconciler
from lastgood.node.agent.restart_risks import RestartRiskWatcher
from lastgood.node.agent.restore import RestoreScript
from lastgood.node.agent.shared import SharedSettingsCache
from lastgood.node.agent.starter import TrialFactory, TrialStarter
from lastgood.node.agent.supervisor import MonitorSupervisor
from lastgood.node.agent.traffic import TrafficWatcher
from lastgood.node.agent.warnings import WarningFinder
from lastgood.node.wiring.context import NodeContext
from lastgood.node.wiring.trial import circumstances_for, diagnosis_for, stand_in_for, swap_for


def candidates_for(node: NodeContext, host: HostFiles) -> Candidates:
    return Candidates(node.store, host, node.component.rules)


def warnings_for(node: NodeContext, host: HostFiles) -> WarningFinder:
    return WarningFinder(node.layout, host, node.component.rules, node.kubelet, node.clock)


def facts_for(node: NodeContext, host: HostFiles) -> FactFinder:
    return FactFinder(host, node.component.inputs, node.kubelet)


def reconciler_for(
    node: NodeContext,
    host: HostFiles,
    credentials: CredentialCollector,
    probe: AnyProbe,
    monitor_image: str,
    timeouts: DriftTimeouts,
) -> NodeReconciler:
    layout, store, live, clock, kubelet = node.layout, node.store, node.live, node.clock, node.kubelet
    component, rules, journal = node.component, node.component.rules, node.journal
    trials, adopter = TrialFactory(clock, kubelet), Adopter(store, host, rules, component.joining)
    risks = RestartRiskWatcher(store, host, component.inputs, clock)
    causes, swap = circumstances_for(node, probe), swap_for(node, probe)
    supervisor = MonitorSupervisor(layout, monitor_image, stand_in_for(node, probe), clock)
    facts = facts_for(node, host)
    leadership = LeadershipWatcher(probe, clock) if isinstance(probe, LeaderProbe) else None
    starter = TrialStarter(layout, store, live, journal, host, credentials, risks, probe, supervisor, facts)
    idle = IdleReconciler(
        layout,
        store,
        journal,
        adopter,
        DriftWatcher(
            layout, store, live, host, adopter, rules, trials, swap, kubelet, causes, clock, timeouts
        ),
        ProbationWatcher(
            store,
            host,
            rules,
            trials,
            kubelet,
            causes,
            clock,
            diagnosis_for(node),
            None if isinstance(probe, LeaderProbe) else TrafficWatcher(store, probe, clock),
            leadership,
        ),
        RestoreScript(layout, store, clock),
        KubeadmPatches(layout, store, component.joining),
        starter,
        clock,
    )
    return NodeReconciler(
        layout,
        store,
        journal,
        node.journal_reader,
        node.leftovers,
        Installer(store, candidates_for(node, host), trials, probe, Folders(str(layout.kubernetes_dir))),
        starter,
        supervisor,
        idle,
        risks,
        credentials,
        probe,
        warnings_for(node, host),
        SharedSettingsCache(host, rules, clock),
        leadership,
    )
