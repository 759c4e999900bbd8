"""The three rollouts side by side: one trial at a time, and an order that they find by themselves."""

from dataclasses import replace
from itertools import permutations

import pytest

from lastgood.api.args import flags
from lastgood.api.components import API_SERVER, CONTROLLER_MANAGER, SCHEDULER
from lastgood.api.config import FailureReason
from lastgood.api.node import HEARTBEAT_SECONDS, NodeStatus, Outcome, SharedSettings
from lastgood.manifest.agreement import SharedChange, disagreements, feature_gates
from lastgood.manifest.effective_config import EffectiveConfig
from lastgood.rollout.state import BROKEN_AFTER_SECONDS, SILENT_AFTER, Neighbour, shared_settings
from lastgood.rollout.steps import PROGRESS_DEADLINE_SECONDS, Reason
from tests.rollout import agent
from tests.rollout.world import World

ALL = (API_SERVER, CONTROLLER_MANAGER, SCHEDULER)
ORDERS = pytest.mark.parametrize("order", list(permutations(range(3))), ids=str)
PAST_THE_DEADLINE = PROGRESS_DEADLINE_SECONDS + HEARTBEAT_SECONDS


def settings(kinds, args):
    keys = {API_SERVER: ["old", "new"], CONTROLLER_MANAGER: ["new"], SCHEDULER: []}[kinds]
    return SharedSettings(feature_gates=feature_gates(EffectiveConfig(flags(args))), token_keys=keys)


class Component(World):
    """One component's rollout, and a model of its agents that follows `node/agent/installer.py`."""

    def __init__(self, plane, kinds, size, gates):
        self.plane, self.kinds, self.fails_on = plane, kinds, ""
        self.base = {"feature-gates": gates}
        super().__init__(size)
        for name in self.nodes:
            self.report(name, shared=settings(kinds, self.base))

    @property
    def others(self):
        return [each for each in self.plane.components if each is not self]

    @property
    def rollout(self):
        return replace(
            super().rollout, component=self.kinds, neighbours=[each.neighbour for each in self.others]
        )

    @property
    def neighbour(self):
        """As `kube/neighbours.py` reads it."""
        refusal = self.revisions[max(self.revisions)].status.refusal
        waits_for = (refusal and refusal.waits_for) or ()
        return Neighbour(self.kinds.name, list(self.nodes.values()), self.config, waits_for)

    @property
    def state(self):
        phase = next(each for each in ("Ready", "Progressing", "Stalled", "Available") if self.holds(each))
        return phase, self.condition("Ready").reason

    def set_gates(self, gates, **spec):
        self.apply(args={"feature-gates": gates}, **spec)

    def run_agent(self):
        """Claim or refuse a pending target, or end a running trial."""
        for name in self.busy:
            node = self.nodes[name]
            revision = self.revisions[node.spec.target.revision.number]
            wanted = settings(self.kinds, self.base | revision.spec.snapshot.args)
            if node.pending:
                self.change(name, status=agent.claim(node.status, node.pending, self.now))
                others = {each.kinds.name: shared_settings(each.neighbour.nodes) for each in self.others}
                risks = disagreements(self.kinds.name, SharedChange(node.status.shared, wanted, {}), others)
                if risks and not node.pending.proven:
                    self.end(name, Outcome.REFUSED, risks[0].reason)
                    refusal = {"retriable": True, "waits_for": sorted(risk.waits_for for risk in risks)}
                    self.report(name, trial=self.nodes[name].status.trial.changed(**refusal))
            elif name == self.fails_on:
                self.end(name, Outcome.FAILED)
            else:
                self.end(name, Outcome.PROMOTED)
                self.report(name, shared=wanted)
                self.plane.promoted.append(self)

    def end(self, name, *how):
        self.change(name, status=agent.finish(self.nodes[name].status, self.now, *how))


class ControlPlane:
    """The managed components, whose rollouts get their turns in the order of `components`."""

    def __init__(self, managed=ALL, size=2, gates=""):
        self.components, self.promoted = [], []
        self.components = [Component(self, kinds, size, gates) for kinds in managed]
        self.wait(1)

    def wait(self, seconds):
        """Let time pass, in which the agents only send heartbeats."""
        for passed in range(0, seconds, HEARTBEAT_SECONDS):
            for each in self.components:
                each.wait(min(HEARTBEAT_SECONDS, seconds - passed))

    def run(self):
        """Run until no rollout is progressing. It takes under a minute, so no timed retry can help."""
        for _ in range(50):
            for each in self.components:
                each.run_agent()
            self.wait(1)
            assert sum(len(each.busy) for each in self.components) <= 1
            if not any(each.busy or each.holds("Progressing") for each in self.components):
                return [each.state for each in self.components]
        raise AssertionError([each.condition("Ready").message for each in self.components])


READY, REFUSED = ("Ready", Reason.ROLLED_OUT), ("Stalled", Reason.REFUSED)
WAITING = ("Progressing", Reason.WAITING_FOR_COMPONENT)


def stalls(component):
    return [event.message for event in component.events if event.warning]


@ORDERS
@pytest.mark.parametrize(
    ("old", "new", "servers_turn"), [("", "A=true", slice(2)), ("A=true", "A=false", slice(4, 6))]
)
def test_three_specs_at_once_find_their_order_and_never_stall(order, old, new, servers_turn):
    plane = ControlPlane(gates=old)
    server = plane.components[0]
    plane.components = [plane.components[each] for each in order]
    for each in plane.components:
        each.set_gates(new)
    assert plane.run() == [READY] * 3
    assert len(plane.promoted) == 6
    assert plane.promoted[servers_turn] == [server] * 2
    assert [stalls(each) for each in plane.components] == [[]] * 3


def test_a_spec_that_comes_too_early_stalls_and_goes_on_by_itself():
    plane = ControlPlane([API_SERVER, SCHEDULER])
    server, scheduler = plane.components
    scheduler.set_gates("A=true")
    assert (plane.run(), plane.promoted) == ([READY, REFUSED], [])
    assert "tried again as soon as kube-apiserver has changed" in scheduler.condition("Stalled").message
    server.set_gates("A=true")
    plane.wait(1)
    assert scheduler.state == WAITING
    assert plane.run() == [READY, READY]


def test_a_wait_becomes_a_stall_when_the_awaited_rollout_fails():
    plane = ControlPlane([API_SERVER, SCHEDULER])
    server, scheduler = plane.components
    server.fails_on = "cp2"
    for each in plane.components:
        each.set_gates("A=true")
    assert plane.run() == [("Stalled", FailureReason.FELL_BACK), REFUSED]
    assert server.numbers == scheduler.numbers == [1, 1]


def test_a_gate_that_the_servers_were_taken_back_from_is_a_warning():
    plane = ControlPlane([API_SERVER, SCHEDULER], gates="A=true")
    server, scheduler = plane.components
    assert scheduler.config.status.warnings == []
    server.report("cp2", shared=settings(API_SERVER, {}))
    plane.wait(1)
    (warning,) = scheduler.config.status.warnings
    assert "kube-scheduler turns on A, and not every kube-apiserver does" in warning.message


def test_a_paused_rollout_holds_up_only_what_depends_on_it():
    plane = ControlPlane()
    server, manager, scheduler = plane.components
    server.set_gates("A=true", rollout={"paused": True})
    manager.set_gates("A=true")
    scheduler.apply(args={"v": 2})
    assert plane.run()[1:] == [REFUSED, READY]


def test_a_component_without_a_config_is_not_waited_for():
    plane = ControlPlane([API_SERVER, SCHEDULER], gates="A=true")
    server, scheduler = plane.components
    server.set_gates("A=false")
    assert plane.run() == [REFUSED, READY]
    plane.components.remove(scheduler)  # its node resources go with its config
    assert plane.run() == [READY]
    assert server.numbers == [2, 2]


@ORDERS
def test_rollouts_that_wait_for_each_other_all_stall_and_two_steps_get_them_through(order):
    plane = ControlPlane(size=1, gates="B=true")
    plane.components = [plane.components[each] for each in order]
    for each in plane.components:
        each.set_gates("A=true,B=false")
    assert (plane.run(), plane.promoted) == ([REFUSED] * 3, [])
    plane.wait(60)  # each is asked again
    assert (plane.run(), plane.promoted) == ([REFUSED] * 3, [])
    for step in ("A=true,B=true", "A=true,B=false"):
        for each in plane.components:
            each.set_gates(step)
        assert plane.run() == [READY] * 3


@pytest.mark.parametrize("reports", [True, False])
def test_a_first_config_is_waited_for_until_its_agents_report_or_it_stalls(reports):
    plane = ControlPlane([API_SERVER, SCHEDULER], size=1, gates="A=true")
    server, scheduler = plane.components
    adopted = scheduler.nodes["cp1"].status
    scheduler.change("cp1", status=NodeStatus())
    scheduler.silent.add("cp1")
    scheduler.set_gates("A=false")
    server.set_gates("A=false")
    assert (server.state, server.busy) == (WAITING, [])
    if reports:
        scheduler.change("cp1", status=adopted)
        scheduler.silent.clear()
    else:
        plane.wait(2 * PAST_THE_DEADLINE)
    plane.run()
    assert plane.promoted == ([scheduler, server] if reports else [server])


def test_the_time_spent_waiting_for_a_neighbour_does_not_count_against_the_deadline():
    plane = ControlPlane([API_SERVER, SCHEDULER], size=1)
    server, scheduler = plane.components
    server.apply(args={"v": 2})
    server.run_agent()
    scheduler.apply(args={"v": 2})
    plane.wait(PAST_THE_DEADLINE)
    assert scheduler.state == WAITING
    assert "waits for the trial of kube-apiserver on cp1 to end" in scheduler.condition("Ready").message
    assert (plane.run(), stalls(scheduler)) == ([READY, READY], [])


def test_a_rollout_that_keeps_retrying_does_not_starve_another():
    plane = ControlPlane([API_SERVER, SCHEDULER], size=1)
    server, scheduler = plane.components
    for each in plane.components:
        each.apply(args={"v": 2})
    server.finish(Outcome.INCONCLUSIVE)
    plane.wait(1)
    assert (server.busy, scheduler.busy) == ([], ["cp1"])
    assert plane.run() == [READY, READY]


def work(component):
    pass


def die(component):
    component.silent.add("cp1")


def fail_to_fall_back(component):
    """Such a trial goes on until someone fixes the node."""
    running = component.nodes["cp1"].running
    component.end("cp1", Outcome.FAILED, "it does not start", FailureReason.FALLBACK_FAILED)
    component.report("cp1", trial=running.changed(outcome=Outcome.FAILED))


@pytest.mark.parametrize(
    ("kinds", "trial", "is_repair", "starts"),
    [
        ([SCHEDULER, API_SERVER], work, True, False),
        ([SCHEDULER, API_SERVER], die, True, True),
        ([SCHEDULER, API_SERVER], die, False, False),
        ([SCHEDULER, API_SERVER], fail_to_fall_back, True, True),
        ([SCHEDULER, API_SERVER], fail_to_fall_back, False, False),
        ([API_SERVER, SCHEDULER], die, True, True),
        ([API_SERVER, SCHEDULER], fail_to_fall_back, True, False),
    ],
)
def test_only_a_repair_overtakes_a_trial_and_only_one_that_cannot_end(kinds, trial, is_repair, starts):
    plane = ControlPlane(kinds)
    first, second = plane.components
    first.apply(args={"v": 2})
    first.run_agent()
    trial(first)
    second.report("cp2", ready=not is_repair)
    plane.wait(SILENT_AFTER.seconds + BROKEN_AFTER_SECONDS)
    second.apply(args={"v": 2})
    assert (first.busy, second.busy) == (["cp1"], ["cp2"] * starts)


def test_a_wait_for_a_trial_that_has_stalled_stalls_too():
    plane = ControlPlane([SCHEDULER, API_SERVER], size=1)
    scheduler, server = plane.components
    scheduler.apply(args={"v": 2})
    scheduler.run_agent()
    fail_to_fall_back(scheduler)
    server.apply(args={"v": 2})
    plane.wait(2 * PAST_THE_DEADLINE)
    assert server.state == ("Stalled", Reason.NO_PROGRESS)
    assert "the trial of kube-scheduler on cp1" in server.condition("Stalled").message
