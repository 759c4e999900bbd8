"""Takes a trial through its steps, whatever goes wrong with the monitor itself."""

import logging
import traceback
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

from lastgood.api.node import Outcome, Step
from lastgood.host.clock import Clock
from lastgood.host.kubelet import Kubelet
from lastgood.node.store.journal import Trial
from lastgood.node.store.live_manifest import LiveManifest, Superseded
from lastgood.node.trial import decisions
from lastgood.node.trial.handover import Handover
from lastgood.node.trial.recorder import Recorder
from lastgood.node.trial.steps import Steps

log = logging.getLogger(__name__)

_LONGEST_BACK_OFF_SECONDS = 8


@dataclass
class Runner:
    steps: Steps
    recorder: Recorder
    live: LiveManifest
    handover: Handover
    kubelet: Kubelet
    clock: Clock
    _back_off_seconds: int = field(default=1, init=False)

    def run(self) -> None:
        """Run the trial until it is done. The caller holds the journal's lock."""
        self._attempt(self._resume)
        while (step := self.recorder.trial.step) is not Step.DONE:
            self._attempt(partial(self.steps.take, step))

    def _attempt(self, step: Callable[[], Trial]) -> None:
        recorder = self.recorder
        try:
            recorder.record(step().changed(stuck=""))
        except Superseded:
            restored = recorder.trial.outcome is not Outcome.FAILED and self.live.note_restore_by_hand()
            recorder.record(decisions.after_foreign_write(recorder.trial, restored_by_hand=restored))
        except Exception as error:  # a full disk, or a bug of ours: neither may leave a candidate live
            self._handle(error)

    def _handle(self, error: Exception) -> None:
        """Log and record an error that a step has raised.

        Up to the promotion, the trial is interrupted: it ends, or falls back after a swap. A later step is
        marked as stuck, which puts the node on hold, and this sleeps before it is repeated without limit.
        """
        recorder, trial = self.recorder, self.recorder.trial
        why = recorder.redact(error) or type(error).__name__
        if is_new := why != trial.stuck:
            log.error("%s was interrupted: %s", trial.step, recorder.redact(traceback.format_exc()))
        if trial.step in decisions.FORWARD:
            recorder.record(decisions.after_interruption(trial, f"the trial could not go on: {why}"))
            return
        if is_new:
            recorder.record(trial.changed(stuck=why))
        self.clock.sleep(self._back_off_seconds)
        self._back_off_seconds = min(2 * self._back_off_seconds, _LONGEST_BACK_OFF_SECONDS)

    def _resume(self) -> Trial:
        """Return the trial as this monitor starts on it, after taking over from an earlier monitor.

        This may write the journal and start a stand-in. After a reboot, an unproven candidate falls back.
        """
        recorder, found, boot = self.recorder, self.recorder.trial, self.kubelet.boot()
        rebooted = boot != found.boot
        if (trial := decisions.on_resume(found, rebooted=rebooted)) != found:
            recorder.record(trial)
        if trial.step is Step.SWAP and self.live.is_untouched(trial, recorder.fallback):
            return recorder.trial.then(Step.STAND_IN)  # the stand-in may have gone since it was last seen
        self.handover.resume(found, rebooted=rebooted)
        return recorder.trial.changed(boot=boot)
