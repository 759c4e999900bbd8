"""The handover of a component with a leader: the candidate gets the Lease, and must work. See `Handover`."""

import logging
from dataclasses import dataclass

from lastgood.checks.work import UNPROVEN_RISK, WorkBaseline, WorkState
from lastgood.common.result import OK, failed
from lastgood.common.text import sentences
from lastgood.components.base import LeaderProbe
from lastgood.host.clock import Clock
from lastgood.host.kubelet import Kubelet
from lastgood.manifest.risk import entry_of, how_to_accept
from lastgood.node.handover.lease_handover import LeaseHandover
from lastgood.node.store.journal import Trial
from lastgood.node.trial import preconditions
from lastgood.node.trial.blame import Incident
from lastgood.node.trial.circumstances import CircumstanceProbe
from lastgood.node.trial.decisions import SwapConditions, needs_baseline
from lastgood.node.trial.handover import Judgement
from lastgood.node.trial.leader_judge import LeaderJudge
from lastgood.node.trial.preflight import Preflight
from lastgood.node.trial.recorder import Recorder

log = logging.getLogger(__name__)

_BROKEN_SECONDS = 5
_BASELINE_SECONDS = 20  # a leader may have been elected only now
_CLEAN_UP_SECONDS = 120  # after a reboot the API needs a while


@dataclass(frozen=True)
class LeaderHandover:
    recorder: Recorder
    preflight: Preflight
    leader_judge: LeaderJudge
    candidates_lease: LeaseHandover | None
    fallbacks_lease: LeaseHandover | None
    """Either is None if that revision has leader election off. Usually they are the same Lease."""
    probe: LeaderProbe
    kubelet: Kubelet
    circumstances: CircumstanceProbe
    clock: Clock

    def resume(self, found: Trial, *, rebooted: bool) -> None:
        """Resume an instance that the earlier monitor had paused."""
        self.kubelet.resume(self.kubelet.pods(self.recorder.candidate.manifest))

    def begin(self) -> None:
        """Do nothing, since a second instance could become a second leader."""

    def prepare_swap(self) -> SwapConditions:
        """Make sure that a fallback would start, and record what the present leader does, on any node."""
        recorder, trial, old = self.recorder, self.recorder.trial, self.recorder.fallback
        if not self.circumstances.dependency_answers():
            return SwapConditions(dependency_is_down=True)
        works = any(self.probe.check_ready(old.manifest).ok for _ in self.clock.ticks(_BROKEN_SECONDS, 0.5))
        starts = self.preflight.check_fallback_starts() if works else OK
        precondition = preconditions.may_swap_without_stand_in(trial, starts)
        entry, obstacle = entry_of(UNPROVEN_RISK, trial.change), ""
        if precondition.ok and needs_baseline(trial, old.record) and entry not in trial.accept_risks:
            baseline = self._baseline()
            recorder.record(trial.changed(work=baseline))
            if baseline.is_blocked:
                why = f"none of its checks can run: {baseline.results[0].message}"
                precondition = failed(sentences(why, how_to_accept(entry)))
            elif baseline.had_leader and baseline.controllers == [] and not trial.peers.leader:
                obstacle = f"no node has reported which controllers the leader runs. {how_to_accept(entry)}"
        return SwapConditions(
            dependency_is_down=self.circumstances.dependency_is_down(trial),
            old_server_worked=works,
            can_be_inspected_now=works and trial.was_ready_when_inspected is False,
            precondition=precondition,
            obstacle=obstacle,
        )

    def while_swapping(self) -> None:
        """Free the Lease once the old process has ended, unless a standby would then beat the candidate."""
        if lease := self.candidates_lease:
            if lease.has_standbys and self.recorder.trial.work:
                lease.observe()
            else:
                lease.release_if_dead()

    def judge(self) -> Judgement:
        return self.leader_judge.watch()

    def while_falling_back(self) -> None:
        if self.fallbacks_lease:
            self.fallbacks_lease.release_if_dead()

    def unblock_kubelet(self) -> None:
        """Do nothing, since the kubelet does not depend on this component."""

    def finish(self) -> Incident | None:
        """Remove the checks' objects. If the API stays away, the component's next trial removes them."""
        if not any(self.probe.remove_check_objects() for _ in self.clock.ticks(_CLEAN_UP_SECONDS, every=2)):
            log.warning("the checks' objects could not be removed")
        return None

    def _baseline(self) -> WorkBaseline:
        old, leader = self.recorder.fallback.manifest, self.recorder.trial.peers.leader
        checks = self.probe.begin_checks(of_candidate=False)
        for _ in self.clock.ticks(_BASELINE_SECONDS, every=0.25):
            results = checks.poll()
            if all(each.state is WorkState.PASSED for each in results):
                break
        controllers = self.probe.controllers(old)
        # Another version has other controllers.
        if controllers == [] and leader and leader.image == old.image:
            controllers = leader.controllers
        redacted = [each.changed(message=self.recorder.redact(each.message)) for each in results]
        return WorkBaseline(results=redacted, controllers=controllers)
