"""A trial, step by step.

    Preflight -> StandIn -> Swap -> Judge -> Promote -> CleanUp -> Done
        |           |        |        |                   ^
        |           |        +--------+-> FallBack -> Verify
        +-----------+-------------------------------------^

Each step is in the journal before it is taken, can be taken again from any point within it, and returns
the next.
"""

import logging
import math
import traceback
from collections.abc import Callable
from contextlib import suppress

from lastgood.api.config import FailureReason
from lastgood.api.node import CheckReport, Outcome, Step
from lastgood.api.revision import ADOPTED
from lastgood.checks.results import CheckResults
from lastgood.components.apiserver.rules.unreadable_keys import unreadable_keys
from lastgood.host import disk
from lastgood.host.clock import Stopwatch
from lastgood.manifest.trial_pods import TrialPod
from lastgood.node.site import Site
from lastgood.node.store.journal import Ending, Trial
from lastgood.node.trial import fallback, preflight, stand_in, swap
from lastgood.node.trial.blame import ETCD_UNAVAILABLE, Culprit, ServerFailure, Symptom, blame, outcome_of
from lastgood.node.trial.judge import EtcdWatch, Judge, etcd_is_away
from lastgood.node.trial.protection import Protection
from lastgood.node.trial.recorder import Recorder

log = logging.getLogger(__name__)

BEFORE_SWAP = (Step.PREFLIGHT, Step.STAND_IN)
_UNPROVEN = (Step.SWAP, Step.JUDGE)
_FORWARD = (*BEFORE_SWAP, *_UNPROVEN, Step.PROMOTE)

_KUBELET_SECONDS = 45  # what the kubelet may need to end a pod and start the next, unhurried
_STUCK_SECONDS = 20
_NOTICE_ETCD_SECONDS = 4  # by then /readyz shows that etcd has gone
_FRESH_SECONDS = 10  # what breaks in the cluster after the baseline would be held against the candidate
_MOST_MONITORS = 5  # each starts its step's deadline anew
_LONGEST_PAUSE_SECONDS = 8


class Runner:
    """Takes the journal's trial to its end. The caller holds the lock."""

    def __init__(self, site: Site, recorder: Recorder) -> None:
        self.site, self._recorder = site, recorder
        self._record, self._safe = recorder.record, recorder.safe
        self._protection = Protection(site, recorder)
        self.candidate = site.store.folder(self.trial.candidate)
        self.fallback = site.store.folder(self.trial.fallback)
        self._pause = 1
        self._steps: dict[Step, Callable[[], Trial]] = {
            Step.PREFLIGHT: self._preflight,
            Step.STAND_IN: self._stand_in,
            Step.SWAP: self._swap,
            Step.JUDGE: self._judge,
            Step.PROMOTE: self._promote,
            Step.FALL_BACK: self._fall_back,
            Step.VERIFY: self._verify,
            Step.CLEAN_UP: self._clean_up,
        }

    @property
    def trial(self) -> Trial:
        return self._recorder.trial

    def run(self) -> None:
        self._take(self._resume)
        while self.trial.step is not Step.DONE:
            self._take(self._steps[self.trial.step])

    def _take(self, step: Callable[[], Trial]) -> None:
        try:
            self._record(step().changed(stuck=""))
        except swap.Superseded:
            self._record(self._superseded())
        except Exception as error:  # a full disk, or a fault of ours: neither may leave a candidate live
            if (why := self._safe(error) or type(error).__name__) != self.trial.stuck:
                log.error("%s was interrupted: %s", self.trial.step, self._safe(traceback.format_exc()))
            if self.trial.step in _FORWARD:
                self._record(self._given_up(f"the trial could not go on: {why}"))
                return
            if why != self.trial.stuck:
                self._record(self.trial.changed(stuck=why))
            self.site.clock.sleep(self._pause)
            self._pause = min(2 * self._pause, _LONGEST_PAUSE_SECONDS)

    def _given_up(self, why: str) -> Trial:
        leave = self.trial.ended if self.trial.step in BEFORE_SWAP else self.trial.abandoned
        return leave(Outcome.INCONCLUSIVE, why)

    def _refused(self, why: str) -> Trial:
        """Return the trial as refused for a cause on this node, which may go away."""
        return self.trial.ended(Outcome.REFUSED, why).changed(retriable=True)

    def _blamed(self, finding: ServerFailure, culprit: Culprit) -> tuple[Outcome, str]:
        """Keep the log of a server that failed, and return the trial's outcome and message."""
        if finding.log:
            with suppress(OSError):
                self.site.store.logs.keep(self.candidate.name, finding.log, self._recorder.secrets)
        return outcome_of(culprit, self._safe(finding.message))

    def _superseded(self) -> Trial:
        layout, why = self.site.layout, "someone else wrote the live manifest"
        if self.trial.outcome is Outcome.FAILED:  # the verdict stands, or the revision would be tried again
            why = f"{self.trial.message}; {why} during the fallback"
            return self.trial.ended(Outcome.FAILED, why, FailureReason.FELL_BACK)
        with suppress(OSError):
            if layout.live.read_bytes() == layout.last_known_good.read_bytes():
                disk.write(layout.restore_note, self.site.store.good().name.encode())
                why = "someone restored the last known good manifest by hand"
        return self.trial.ended(Outcome.SUPERSEDED, why)

    def _resume(self) -> Trial:
        """Carry on after another monitor, if there was one."""
        site, trial, boot = self.site, self.trial, self.site.kubelet.boot()
        rebooted = boot != trial.boot
        if trial.step in (*BEFORE_SWAP, *_UNPROVEN):
            if rebooted:
                self._record(self._given_up("the node restarted during the trial"))
            elif trial.monitors >= _MOST_MONITORS:
                self._record(self._given_up(f"{trial.monitors} monitors in a row died or hung"))
            else:
                self._record(trial.changed(monitors=trial.monitors + 1))
        if self.trial.step is Step.SWAP and swap.is_untouched(site, trial, self.fallback):
            return self.trial.then(Step.STAND_IN)  # the stand-in may be gone since, and must be seen again
        # A kubelet that has reached no API since it started ends no pod, so a restore alone does nothing.
        frozen = rebooted and self.trial.step is Step.FALL_BACK and site.store.is_live(self.candidate)
        steered = trial.steered and trial.step is not Step.STAND_IN and stand_in.is_there(site)
        if frozen or (steered and rebooted):
            self._protection.try_stand_in()
        elif steered:
            self._protection.resume_steering()
        return self.trial.changed(boot=boot)

    def _preflight(self) -> Trial:
        trial = self.trial
        self._protection.start_early()
        if not trial.options.preflight:
            return trial.then(Step.STAND_IN)
        if found := preflight.of_candidate(self.site, trial):
            outcome, why = self._blamed(*found)
            reason = FailureReason.PREFLIGHT_FAILED if outcome is Outcome.FAILED else None
            return trial.ended(outcome, why, reason)
        if not trial.proven:
            keys = (self.fallback.record.keys, self.candidate.record.keys)
            if refusal := unreadable_keys(*keys, trial.change, trial.accept_risks):
                return self._refused(refusal.message)
        return trial.then(Step.STAND_IN)

    def _stand_in(self) -> Trial:
        site = self.site
        disk.remove(site.layout.trial_pod(TrialPod.PREFLIGHT))
        if not site.probe.etcd_reachable():
            site.clock.sleep(_NOTICE_ETCD_SECONDS)
            if site.probe.unready(self.fallback.manifest):
                return self.trial.ended(Outcome.INCONCLUSIVE, ETCD_UNAVAILABLE)
            self._record(self.trial.changed(etcd_answers=site.probe.etcd_reachable()))
        etcd = EtcdWatch(site, self.trial)
        works = self._protection.has_working_server(etcd)
        before, taken = self._baseline(), site.clock.uptime()  # while the stand-in starts
        refusal = self._protection.protect() if works else ""
        if refusal and not self._protection.has_working_server(etcd):  # only the stand-in worked
            works, refusal = False, ""
        if not works:  # nothing is given up, and nothing may keep the repair from it
            self._protection.go_without("the server was not ready")
        if not refusal and site.clock.uptime() - taken >= _FRESH_SECONDS:
            before = self._baseline()
            if self.trial.steered and not site.steering.is_active():
                refusal = self._protection.protect()
        if etcd_is_away(site, self.trial) or (etcd.was_unavailable and not works):
            return self.trial.ended(Outcome.INCONCLUSIVE, ETCD_UNAVAILABLE)
        if not works and not site.probe.unready(self.fallback.manifest):
            return self.trial  # it has recovered, so the step starts over
        return self._refused(refusal) if refusal else self.trial.then(Step.SWAP, before=before)

    def _baseline(self) -> CheckResults | None:
        """Return the old server's answers to the client checks, if the candidate has to face them."""
        # What other nodes or an earlier base have proven says nothing of someone else's new manifest.
        joins = self.fallback.number == ADOPTED
        new_base = self.fallback.record.overlay_missing and not (joins or self.trial.repair)
        return self.site.probe.survey(self.fallback.manifest) if new_base or not self.trial.proven else None

    def _swap(self) -> Trial:
        site, options = self.site, self.trial.options
        if not swap.is_written(site, self.trial, self.candidate):
            self._record(self.trial.changed(old_pods=swap.known_pods(site, self.fallback)))
            swap.write(site, self.trial, self.candidate, over=self.fallback)
        allowed = options.startup_timeout_seconds + options.drain_seconds + _KUBELET_SECONDS
        etcd, waited = EtcdWatch(site, self.trial), Stopwatch(site.clock)
        for _ in swap.hurry(site, self.trial, self.fallback, self.candidate, options.drain_seconds):
            if (seconds := waited.read()) >= _STUCK_SECONDS + options.drain_seconds:
                etcd.look()
            if seconds >= allowed or etcd.was_unavailable:
                why = f"the kubelet did not start its pod within {seconds:.0f} s; see the kubelet's log"
                culprit = blame(Symptom.NOT_STARTED, etcd.circumstances())
                return self.trial.abandoned(*outcome_of(culprit, why))
        return self.trial.then(Step.JUDGE)

    def _judge(self) -> Trial:
        judge = Judge(self.site, self.trial)
        finding = judge.finding()
        trial = self.trial.changed(checks=judge.checks and self._safe_report(judge.checks))
        if not finding:
            return trial.then(Step.PROMOTE)
        return trial.abandoned(*self._blamed(finding, blame(finding.symptom, judge.etcd.circumstances())))

    def _safe_report(self, report: CheckReport) -> CheckReport:
        return report.changed(
            not_run=[each.changed(message=self._safe(each.message)) for each in report.not_run]
        )

    def _promote(self) -> Trial:
        swap.expect(self.site, self.candidate)
        self.site.store.logs.remove(self.candidate.name)  # an earlier try's, which would mark it as failed
        self.site.store.promote(self.candidate)
        return self.trial.ended(Outcome.PROMOTED, "")

    def _fall_back(self) -> Trial:
        site = self.site
        drain: float | None = self.trial.options.drain_seconds
        if self.trial.replaces and not site.store.is_live(self.fallback):
            swap.write_over_foreign(site, self.trial, self.fallback)
        elif not site.store.is_live(self.fallback):
            unused = self.trial.steered or site.probe.unready(self.candidate.manifest)
            if unused and swap.new_pod(site, self.trial, self.candidate) and site.kubelet.is_running():
                drain = None
            self._record(self.trial.changed(old_pods=swap.known_pods(site, self.candidate)))
            swap.write(site, self.trial, self.fallback, over=self.candidate, vital=True)
        elif swap.is_untouched(site, self.trial, self.fallback):
            return self.trial.then(Step.VERIFY, old_pods=[])  # the swap never took place
        watch, tried = Stopwatch(site.clock), self.trial.steered
        for _ in swap.hurry(site, self.trial, self.candidate, self.fallback, drain):
            waited = watch.read() - (drain or 0)
            if waited >= _STUCK_SECONDS and not tried:  # as after a reboot, if only the kubelet restarted
                self._protection.try_stand_in()
                watch.restart()
                tried = True
            elif waited >= 2 * _KUBELET_SECONDS:
                break
        return self.trial.then(Step.VERIFY)

    def _verify(self) -> Trial:
        number, why = self.fallback.number, self.trial.message
        if self.trial.repair:
            return self.trial.ended(Outcome.INCONCLUSIVE, f"the overlay did not mend the server: {why}")
        self.site.store.promote(self.fallback)  # a promoted revision may have failed its watch
        outcome = self.trial.outcome or Outcome.INCONCLUSIVE
        restored = Ending(
            outcome=outcome,
            message=f"fell back to last-known-good revision {number}: {why}",
            reason=FailureReason.FELL_BACK if outcome is Outcome.FAILED else None,
        )
        if not (problem := fallback.await_server(self.site, self.trial)):
            return self.trial.ended(restored.outcome, restored.message, restored.reason)
        if etcd_is_away(self.site, self.trial):
            return self.trial.ended(
                Outcome.INCONCLUSIVE, f"restored revision {number}, but {ETCD_UNAVAILABLE}"
            )
        layout = self.site.layout
        said = (
            f"{why}; and last-known-good revision {number} did not come back: {self._safe(problem)}. "
            f"On {layout.node_name}, fix that cause, copy {layout.last_known_good} over {layout.live}, "
            "and restart the kubelet"
        )
        return self.trial.ended(Outcome.FAILED, said, FailureReason.FALLBACK_FAILED).changed(
            once_restored=restored
        )

    def _clean_up(self) -> Trial:
        site = self.site
        disk.remove(site.layout.trial_pod(TrialPod.PREFLIGHT))
        if self.trial.steered and stand_in.is_there(site):
            # While the last known good server is down, the stand-in is the only API and tells the admin what
            # to do. Any other manifest gets the time of a restart.
            restored = self.trial.reason is FailureReason.FALLBACK_FAILED or site.store.is_live(self.fallback)
            ready = stand_in.bridge(site, self.trial, math.inf if restored else 2 * _KUBELET_SECONDS)
            promoted = self.trial.outcome is Outcome.PROMOTED and site.store.is_live(self.candidate)
            if promoted and not ready and (relapse := Judge(site, self.trial).relapse()):
                return self.trial.abandoned(*self._blamed(relapse, Culprit.REVISION))
        stand_in.dismiss(site, self.trial)
        return self.trial.then(Step.DONE)
