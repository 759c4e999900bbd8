"""Builds the objects that run a trial."""

from lastgood.components.base import Probe
from lastgood.node.trial.circumstances import CircumstanceProbe
from lastgood.node.trial.diagnosis import Diagnosis
from lastgood.node.trial.error_watch import ErrorWatch
from lastgood.node.trial.fallback import Fallback
from lastgood.node.trial.judge import Judge
from lastgood.node.trial.preflight import Preflight
from lastgood.node.trial.preflight_pod import PreflightPod
from lastgood.node.trial.protection import Protection
from lastgood.node.trial.real_clients import RealClients
from lastgood.node.trial.recorder import Recorder
from lastgood.node.trial.runner import Runner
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


def stand_in_for(node: NodeContext, probe: Probe) -> StandInServer:
    pods, log = node.component.pods, node.component.log
    return StandInServer(node.layout, node.store, pods, log, node.kubelet, probe, node.steering, node.clock)


def preflight_pod_for(node: NodeContext) -> PreflightPod:
    return PreflightPod(node.kubelet, node.component.log, node.clock)


def runner_for(node: NodeContext, probe: Probe, recorder: Recorder) -> Runner:
    layout, store, live, clock, kubelet = node.layout, node.store, node.live, node.clock, node.kubelet
    causes, swap, stand_in = circumstances_for(node, probe), swap_for(node, probe), stand_in_for(node, probe)
    pod = preflight_pod_for(node)
    preflight = Preflight(layout, recorder, node.component.pods, pod, stand_in, probe, causes, clock)
    errors = ErrorWatch(probe, node.component.log, kubelet, clock)
    protection = Protection(recorder, stand_in, preflight, probe, errors, causes, clock)
    judge = Judge(recorder, live, swap, kubelet, probe, errors, causes, clock)
    clients = RealClients(node.component.access_change, recorder, live, judge, stand_in, probe, causes, clock)
    fallback = Fallback(recorder, store, live, swap, protection, kubelet, probe, causes, clock)
    steps = Steps(
        layout,
        store,
        live,
        recorder,
        node.component.refusal_after_preflight,
        preflight,
        protection,
        swap,
        judge,
        clients,
        fallback,
        stand_in,
        causes,
        diagnosis_for(node),
    )
    return Runner(steps, recorder, store, live, protection, stand_in, kubelet, clock)
