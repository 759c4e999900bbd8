"""A server's handover: a stand-in answers its clients, and their answers judge it. See `Handover`."""

from dataclasses import dataclass

from lastgood.api.node import Outcome, Step
from lastgood.node.store.journal import Trial
from lastgood.node.store.revisions import RevisionStore
from lastgood.node.trial import decisions
from lastgood.node.trial.blame import Incident
from lastgood.node.trial.decisions import SwapConditions
from lastgood.node.trial.handover import Judgement
from lastgood.node.trial.judge import Judge
from lastgood.node.trial.protection import Protection
from lastgood.node.trial.real_clients import RealClients
from lastgood.node.trial.recorder import Recorder
from lastgood.node.trial.stand_in import StandInServer


@dataclass(frozen=True)
class ServerHandover:
    recorder: Recorder
    store: RevisionStore
    protection: Protection
    server_judge: Judge
    real_clients: RealClients
    stand_in: StandInServer

    def resume(self, found: Trial, *, rebooted: bool) -> None:
        """Take over the earlier monitor's steering. This may write the journal and start a stand-in."""
        recorder = self.recorder
        # A kubelet that has reached no API since it started ends no pod. The stand-in gives it an API.
        kubelet_is_stuck = (
            rebooted and recorder.trial.step is Step.FALL_BACK and self.store.is_live(recorder.candidate)
        )
        was_steered = found.steered and found.step is not Step.STAND_IN and self.stand_in.exists()
        if kubelet_is_stuck or (was_steered and rebooted):
            self.protection.try_stand_in()
        elif was_steered:
            self.protection.resume_steering()

    def begin(self) -> None:
        self.protection.start_stand_in_early()

    def prepare_swap(self) -> SwapConditions:
        return self.protection.prepare_swap()

    def while_swapping(self) -> None:
        """Do nothing, since steering runs by itself."""

    def judge(self) -> Judgement:
        """Watch the new server through its checks and its soak, and then let real clients try it."""
        judgement = self.server_judge.watch()
        return judgement if judgement.incident else self.real_clients.try_candidate(judgement)

    def while_falling_back(self) -> None:
        """Do nothing, since steering runs by itself."""

    def unblock_kubelet(self) -> None:
        """Start a stand-in, whatever `standIn` says. A kubelet that has reached no API ends no pod."""
        self.protection.try_stand_in()

    def finish(self) -> Incident | None:
        """Keep the stand-in until the real server is ready, and then remove it.

        `decisions.stand_in_seconds` limits that wait. If a promoted server is not ready by then, and its
        revision is to blame, the stand-in stays for the fallback.
        """
        recorder, trial = self.recorder, self.recorder.trial
        if trial.steered and self.stand_in.exists():
            seconds = decisions.stand_in_seconds(
                trial, fallback_is_live=self.store.is_live(recorder.fallback)
            )
            is_ready = self.stand_in.wait_for_real_server(trial, seconds)
            promoted = trial.outcome is Outcome.PROMOTED and self.store.is_live(recorder.candidate)
            if promoted and not is_ready and (incident := self.server_judge.relapse()):
                return incident
        self.stand_in.stop(trial)
        return None
