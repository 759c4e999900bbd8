"""A trial, step by step.

    Preflight -> StandIn -> Swap -> Judge -> Promote -> CleanUp -> Done
        |           |        |        |                   ^
        |           |        +--------+-> FallBack -> Verify
        +-----------+-------------------------------------^

Each step is in the journal before it is taken, can be taken again from any point within it, and returns
the next. The way forward stops at a journal that cannot be written; the way back never does.
"""

import logging
import math
from collections.abc import Callable
from contextlib import suppress

from lastgood.api.config import FailureReason, StandIn
from lastgood.api.node import Outcome, Step
from lastgood.api.revision import ADOPTED
from lastgood.manifest.companions import Companion
from lastgood.manifest.rules_unseen import unseen_keys
from lastgood.node import disk, preflight, stand_in, swap
from lastgood.node.journal import Trial
from lastgood.node.judge import EtcdWatch, Judge, etcd_is_away
from lastgood.node.redact import redact
from lastgood.node.site import Site

log = logging.getLogger(__name__)

BEFORE_SWAP = (Step.PREFLIGHT, Step.STAND_IN)
_UNPROVEN = (Step.SWAP, Step.JUDGE)
_FORWARD = (*BEFORE_SWAP, *_UNPROVEN, Step.PROMOTE)

_KUBELET_SECONDS = 45  # what the kubelet may need to end a pod and start the next, unhurried
_STUCK_SECONDS = 20
_MIN_VERIFY_SECONDS = 60  # a short timeout is meant for the candidate
_NOTICE_ETCD_SECONDS = 4  # by then /readyz shows that etcd has gone
_PATIENCE_SECONDS = 600  # with an etcd or a kubelet that is away
_ETCD_AWAY = "the last known good configuration cannot reach etcd either"


class Runner:
    """Takes the journal's trial to its end. The caller holds the lock."""

    def __init__(self, site: Site, trial: Trial, node_secrets: list[bytes]) -> None:
        self.site, self.trial = site, trial
        self.candidate = site.store.folder(trial.candidate)
        self.fallback = site.store.folder(trial.fallback)
        self._secrets = node_secrets + self.candidate.secrets + self.fallback.secrets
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

    def run(self) -> None:
        self._take(self._resume)
        while self.trial.step is not Step.DONE:
            self._take(self._steps[self.trial.step])

    def _take(self, step: Callable[[], Trial]) -> None:
        try:
            self._record(step())
        except swap.Superseded:
            self._record(self.trial.ended(Outcome.SUPERSEDED, "someone else wrote the live manifest"))
        except Exception as error:  # a full disk, or a fault of ours: neither may leave a candidate live
            log.exception("%s was interrupted", self.trial.step)
            if self.trial.step in _FORWARD:
                self._record(self._given_up(f"the trial could not go on: {error}"))
            else:
                self.site.clock.sleep(1)

    def _safe(self, quoted: object) -> str:
        """Whatever a server said passes through here: it may quote a secret file."""
        return redact(str(quoted), self._secrets)

    def _given_up(self, why: str) -> Trial:
        leave = self.trial.ended if self.trial.step in BEFORE_SWAP else self.trial.abandoned
        return leave(Outcome.INCONCLUSIVE, why)

    def _record(self, trial: Trial) -> None:
        if trial.step is not self.trial.step:
            trial = trial.changed(step_time=self.site.clock.now())
            log.info("revision %d: %s %s", trial.revision.number, trial.step, trial.message)
        try:
            self.site.journal.write(self.site.journal.read().with_trial(trial))
        except OSError:
            if trial.step in (*_FORWARD, Step.DONE):
                raise
        self.trial = trial

    def _resume(self) -> Trial:
        """Carry on after another monitor, if there was one."""
        boot = self.site.kubelet.boot()
        rebooted = boot != self.trial.boot
        if rebooted and self.trial.step in (*BEFORE_SWAP, *_UNPROVEN):
            self._record(self._given_up("the node restarted during the trial"))
        self.trial = self.trial.changed(boot=boot)
        # A kubelet that has reached no API since it started ends no pod, so a restore alone does nothing.
        frozen = rebooted and self.trial.step is Step.FALL_BACK and self.site.store.is_live(self.candidate)
        if frozen or (self.trial.steered and stand_in.is_there(self.site)):
            self._try_stand_in()
        return self.trial

    def _try_stand_in(self) -> None:
        try:
            said = stand_in.engage(self.site, self.trial)
            self._record(self.trial.changed(steered=True, stand_in=said))
        except (stand_in.Unavailable, OSError) as why:
            self._record(self.trial.changed(steered=False, stand_in=f"not used: {self._safe(why)}"))

    def _preflight(self) -> Trial:
        try:
            found = self.trial.options.preflight and preflight.objection(self.site, self.trial, self._secrets)
        except preflight.PortTaken as why:
            return self.trial.ended(Outcome.REFUSED, f"{why}; free it, or give the chart another one")
        if found and not self.site.kubelet.is_running():
            return self.trial.ended(Outcome.INCONCLUSIVE, "the kubelet does not run")
        if found:
            return self.trial.ended(Outcome.FAILED, self._safe(found), FailureReason.PREFLIGHT_FAILED)
        if self.trial.options.preflight and not self.trial.proven:
            keys = (self.fallback.record.keys, self.candidate.record.keys)
            if refusal := unseen_keys(*keys, self.trial.change, self.trial.accept_risks):
                return self.trial.ended(Outcome.REFUSED, refusal.message)
        return self.trial.then(Step.STAND_IN)

    def _stand_in(self) -> Trial:
        site, old = self.site, self.fallback.manifest
        disk.remove(site.layout.companion(Companion.PREFLIGHT))
        if not site.probe.etcd_reachable():
            site.clock.sleep(_NOTICE_ETCD_SECONDS)
            if site.probe.unready(old):
                return self.trial.ended(Outcome.INCONCLUSIVE, _ETCD_AWAY)
            self.trial = self.trial.changed(etcd_answers=site.probe.etcd_reachable())
        if self.trial.options.stand_in is StandIn.NEVER:
            self.trial = self.trial.changed(stand_in="not used: standIn is Never")
        elif site.probe.unready(old):
            self.trial = self.trial.changed(stand_in="not used: the server was not ready")
        elif refusal := self._choose_stand_in():
            return refusal
        # What other nodes or an earlier base have proven says nothing of someone else's new manifest.
        joins = self.fallback.number == ADOPTED
        new_base = self.fallback.record.overlay_missing and not (joins or self.trial.repair)
        # The last thing before the swap, so that it is as fresh as it can be.
        before = site.probe.survey(old) if new_base or not self.trial.proven else None
        if etcd_is_away(site, self.trial):
            return self.trial.ended(Outcome.INCONCLUSIVE, _ETCD_AWAY)
        return self.trial.then(Step.SWAP, before=before)

    def _choose_stand_in(self) -> Trial | None:
        kubelet = self.site.kubelet
        used = kubelet.memory_used(kubelet.pods(self.fallback.manifest))
        if not stand_in.is_there(self.site) and (
            lack := stand_in.lack_of_memory(kubelet.memory_available(), used)
        ):
            self.trial = self.trial.changed(stand_in=f"not used: {lack}")
        else:
            self._try_stand_in()
        if self.trial.steered:
            return None
        stand_in.dismiss(self.site, self.trial)
        if self.trial.options.stand_in is StandIn.ALWAYS and not etcd_is_away(self.site, self.trial):
            why = f"spec.rollout.standIn is Always, but the stand-in was {self.trial.stand_in}"
            return self.trial.ended(
                Outcome.REFUSED, f"{why}. Mend that, or set it to Auto to accept an outage"
            )
        return None

    def _swap(self) -> Trial:
        site, options = self.site, self.trial.options
        if not swap.is_written(site, self.trial, self.candidate):
            self._record(self.trial.changed(old_pods=swap.known_pods(site, self.fallback)))
            swap.write(site, self.trial, self.candidate, over=self.fallback)
        allowed = options.startup_timeout_seconds + options.drain_seconds + _KUBELET_SECONDS
        etcd = EtcdWatch(site, self.trial)
        for _ in swap.hurry(site, self.trial, self.fallback, self.candidate, options.drain_seconds):
            # Without etcd the kubelet's own requests hang, and it can be a minute late with a pod.
            if (
                site.clock.since(self.trial.step_time) >= _STUCK_SECONDS + options.drain_seconds
                and etcd.was_away()
            ):
                return self.trial.abandoned(Outcome.INCONCLUSIVE, _ETCD_AWAY)
            if site.clock.since(self.trial.step_time) >= allowed:
                why = f"the kubelet did not start its pod within {allowed} s; see the kubelet's log"
                asleep = site.probe.listens(self.fallback.manifest) or not site.kubelet.is_running()
                return self.trial.abandoned(Outcome.INCONCLUSIVE if asleep else Outcome.FAILED, why)
        return self.trial.then(Step.JUDGE)

    def _judge(self) -> Trial:
        if not (objection := Judge(self.site, self.trial).objection()):
            return self.trial.then(Step.PROMOTE)
        with suppress(OSError):
            self.site.store.logs.keep(self.candidate.name, objection.log, self._secrets)
        why = self._safe(objection.message)
        if objection.etcd_was_away:
            return self.trial.abandoned(
                Outcome.INCONCLUSIVE, f"{_ETCD_AWAY}, so this counts for nothing: {why}"
            )
        return self.trial.abandoned(Outcome.FAILED, why)

    def _promote(self) -> Trial:
        swap.expect(self.site, self.candidate)
        self.site.store.logs.remove(self.candidate.name)  # an earlier try's, which would mark it as failed
        self.site.store.promote(self.candidate)
        return self.trial.ended(Outcome.PROMOTED, "")

    def _fall_back(self) -> Trial:
        site = self.site
        drain: float | None = self.trial.options.drain_seconds
        if not site.store.is_live(self.fallback):
            unused = self.trial.steered or site.probe.unready(self.candidate.manifest)
            if unused and swap.new_pod(site, self.trial, self.candidate) and site.kubelet.is_running():
                drain = None
            self._record(self.trial.changed(old_pods=swap.known_pods(site, self.candidate)))
            swap.write(site, self.trial, self.fallback, over=self.candidate, vital=True)
        elif not swap.is_written(site, self.trial, self.fallback):
            return self.trial.then(Step.VERIFY, old_pods=[])  # the swap never took place
        began, tried = site.clock.now(), self.trial.steered
        for _ in swap.hurry(site, self.trial, self.candidate, self.fallback, drain):
            waited = site.clock.since(began) - (drain or 0)
            if waited >= _STUCK_SECONDS and not tried:  # as after a reboot, if only the kubelet restarted
                self._try_stand_in()
                began, tried = site.clock.now(), True
            elif waited >= 2 * _KUBELET_SECONDS:
                break
        return self.trial.then(Step.VERIFY)

    def _verify(self) -> Trial:
        number, why = self.fallback.number, self.trial.message
        if self.trial.repair:
            return self.trial.ended(Outcome.INCONCLUSIVE, f"the overlay did not mend the server: {why}")
        self.site.store.promote(self.fallback)  # a promoted revision may have failed its watch
        if not (problem := self._restored_problem()):
            said = f"fell back to last-known-good revision {number}: {why}"
            outcome = self.trial.outcome or Outcome.INCONCLUSIVE
            return self.trial.ended(
                outcome, said, FailureReason.FELL_BACK if outcome is Outcome.FAILED else None
            )
        if etcd_is_away(self.site, self.trial):
            return self.trial.ended(Outcome.INCONCLUSIVE, f"restored revision {number}, but {_ETCD_AWAY}")
        layout = self.site.layout
        said = (
            f"{why}; and last-known-good revision {number} did not come back: {self._safe(problem)}. "
            f"On {layout.node_name}, mend that cause, copy {layout.last_known_good} over {layout.live}, "
            "and restart the kubelet"
        )
        return self.trial.ended(Outcome.FAILED, said, FailureReason.FALLBACK_FAILED)

    def _restored_problem(self) -> str | None:
        """Wait for the restored server. Time without etcd or the kubelet does not count against it."""
        site, clock = self.site, self.site.clock
        allowed = max(self.trial.options.startup_timeout_seconds, _MIN_VERIFY_SECONDS)
        since, waited_for_etcd = clock.now(), False
        while True:
            swap.expect(site, self.fallback)
            pod = swap.new_pod(site, self.trial, self.fallback)
            problem = (
                site.probe.unready(self.fallback.manifest) if pod else "the kubelet did not start its pod"
            )
            if not problem:
                return None
            patient = clock.since(self.trial.step_time) < _PATIENCE_SECONDS
            if patient and not site.kubelet.is_running():
                since = clock.now()
            elif patient and etcd_is_away(site, self.trial):
                since, waited_for_etcd = clock.now(), True
            elif pod and waited_for_etcd and not site.kubelet.processes([pod]):
                # Its crashes have earned it a back-off of up to five minutes, which a new pod does not have.
                swap.write(site, self.trial, self.fallback, over=self.fallback)
                waited_for_etcd = False
            elif clock.since(since) >= allowed:
                return preflight.exit_of(pod.exit_log()) if pod and pod.restarts else problem
            clock.sleep(0.2)

    def _clean_up(self) -> Trial:
        site = self.site
        disk.remove(site.layout.companion(Companion.PREFLIGHT))
        if self.trial.steered:
            # Someone else's manifest gets the time of a restart. If it stays broken, it is the agent's.
            superseded = self.trial.outcome is Outcome.SUPERSEDED
            stand_in.bridge(site, self.trial, 2 * _KUBELET_SECONDS if superseded else math.inf)
        stand_in.dismiss(site, self.trial)
        return self.trial.then(Step.DONE)
