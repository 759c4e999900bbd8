"""Builds the objects that run a trial."""

from functools import cache

from lastgood.checks.lease import Election
from lastgood.components.base import AnyProbe, LeaderProbe, Probe, ServerProbe
from lastgood.node.handover.lease_handover import LeaseHandover
from lastgood.node.trial.circumstances import CircumstanceProbe
from lastgood.node.trial.diagnosis import Diagnosis
from lastgood.node.trial.error_watch import ErrorWatch
from lastgood.node.trial.fallback import Fallback
from lastgood.node.trial.handover import Handover
from lastgood.node.trial.judge import Judge
from lastgood.node.trial.leader_handover import LeaderHandover
from lastgood.node.trial.leader_judge import LeaderJudge
from lastgood.node.trial.preflight import Preflight
from lastgood.node.trial.preflight_pod import PreflightPod
from lastgood.node.trial.protection import Protection
from lastgood.node.trial.real_clients import RealClients
from lastgood.node.trial.recorder import Recorder
from lastgood.node.trial.runner import Runner
from lastgood.node.trial.server_handover import ServerHandover
from lastgood.node.trial.stand_in import StandInServer
from lastgood.node.trial.steps import Steps
from lastgood.node.trial.swap import Swap
from lastgood.node.wiring.context import NodeContext


def circumstances_for(node: NodeContext, probe: Probe) -> CircumstanceProbe:
    return CircumstanceProbe(node.component.dependency, probe, node.kubelet, node.clock)


def diagnosis_for(node: NodeContext) -> Diagnosis:
    return Diagnosis(node.component.backends, node.kubelet)


def swap_for(node: NodeContext, probe: Probe) -> Swap:
    return Swap(node.live, node.kubelet, probe, node.component.log, node.clock)


def stand_in_for(node: NodeContext, probe: AnyProbe) -> StandInServer | None:
    """Return the stand-in, or None for a component with a leader."""
    if isinstance(probe, LeaderProbe) or not (serving := node.component.serving):
        return None
    pods, log = serving.pods, node.component.log
    return StandInServer(node.layout, node.store, pods, log, node.kubelet, probe, node.steering, node.clock)


def preflight_pod_for(node: NodeContext) -> PreflightPod:
    return PreflightPod(node.kubelet, node.component.log, node.clock)


def runner_for(node: NodeContext, probe: AnyProbe, recorder: Recorder) -> Runner:
    layout, store, live, clock, kubelet = node.layout, node.store, node.live, node.clock, node.kubelet
    causes, swap, stand_in = circumstances_for(node, probe), swap_for(node, probe), stand_in_for(node, probe)
    pod = preflight_pod_for(node)
    preflight = Preflight(layout, recorder, node.component.pods, pod, stand_in, probe, causes, clock)
    handover = (
        _leader_handover(node, probe, recorder, preflight)
        if isinstance(probe, LeaderProbe)
        else _server_handover(node, probe, recorder, preflight)
    )
    steps = Steps(
        layout,
        store,
        live,
        recorder,
        node.component.refusal_after_preflight,
        preflight,
        handover,
        swap,
        Fallback(recorder, store, live, swap, handover, kubelet, probe, causes, clock),
        causes,
        diagnosis_for(node),
        clock,
    )
    return Runner(steps, recorder, live, handover, kubelet, clock)


def _server_handover(
    node: NodeContext, probe: ServerProbe, recorder: Recorder, preflight: Preflight
) -> Handover:
    live, clock, kubelet, causes = node.live, node.clock, node.kubelet, preflight.circumstances
    serving, stand_in = node.component.serving, preflight.stand_in
    assert serving, "a component with a ServerProbe serves"
    assert stand_in
    errors = ErrorWatch(probe, serving.log, kubelet, clock)
    protection = Protection(recorder, stand_in, preflight, probe, errors, causes, clock)
    judge = Judge(recorder, live, swap_for(node, probe), kubelet, probe, errors, causes, clock)
    clients = RealClients(serving.access_change, recorder, live, judge, stand_in, probe, causes, clock)
    return ServerHandover(recorder, node.store, protection, judge, clients, stand_in)


def _leader_handover(
    node: NodeContext, probe: LeaderProbe, recorder: Recorder, preflight: Preflight
) -> Handover:
    clock, kubelet, causes = node.clock, node.kubelet, preflight.circumstances
    elections = probe.election(of_candidate=True), probe.election()
    overrun = max((each.overrun for each in elections if each), default=0)

    @cache  # one object for both revisions, unless they compete for different Leases
    def lease_for(election: Election | None) -> LeaseHandover | None:
        manifest, has_standbys = recorder.candidate.manifest, recorder.trial.peers.exist
        return (
            LeaseHandover(election, manifest, has_standbys, overrun, probe, kubelet, clock)
            if election
            else None
        )

    candidates, fallbacks = map(lease_for, elections)
    judge = LeaderJudge(recorder, node.live, swap_for(node, probe), candidates, kubelet, probe, causes, clock)
    return LeaderHandover(recorder, preflight, judge, candidates, fallbacks, probe, kubelet, causes, clock)
