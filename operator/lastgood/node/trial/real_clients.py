"""Lets real clients try a candidate that has passed every check, while the stand-in still runs.

This is the end of the step Judge, for a change to authentication, authorization or admission. `lock_out.py`
decides. Each window ends by itself in the kernel, so a monitor that dies or hangs leaves no client on the
candidate, and the next monitor starts over.
"""

import logging
import secrets
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from lastgood.api.node import CheckNotRun, CheckReport
from lastgood.checks.traffic import WITH_TOKEN, AccessChange, Counters, Stage, rates_between
from lastgood.components.base import ServerProbe
from lastgood.host.clock import Clock
from lastgood.manifest.pod import Manifest
from lastgood.manifest.risk import entry_of
from lastgood.node.handover.steering_rules import SteeringFailed
from lastgood.node.store.live_manifest import LiveManifest
from lastgood.node.store.traffic import UsualTraffic
from lastgood.node.trial import lock_out
from lastgood.node.trial.blame import Incident, ServerFailure, Symptom
from lastgood.node.trial.circumstances import CircumstanceProbe
from lastgood.node.trial.handover import Judgement
from lastgood.node.trial.judge import Judge
from lastgood.node.trial.lock_out import LockedOut, Measure, Passed, Unproven, Verdict, Window
from lastgood.node.trial.recorder import Recorder
from lastgood.node.trial.stand_in import StandInServer

log = logging.getLogger(__name__)

CHECK = "real clients"
_READ_ATTEMPTS = 3  # a flood that holds up one answer must not end the step
_UNREADY_SECONDS = 5
_MOST_KINDS = 20  # in the journal

Files = Mapping[str, bytes]


class _Interrupted(Exception):
    """The counters can prove nothing, for the reason given."""


class _Reading(NamedTuple):
    uptime: float
    stand_in: Counters
    candidate: Counters


@dataclass
class RealClients:
    access_change: Callable[[Manifest, Files, Manifest, Files], AccessChange | None]
    recorder: Recorder
    live: LiveManifest
    judge: Judge
    stand_in: StandInServer
    probe: ServerProbe
    circumstances: CircumstanceProbe
    clock: Clock
    _slowest_read_seconds: float = field(default=0, init=False)

    def try_candidate(self, judgement: Judgement) -> Judgement:
        """Return the judgement of a candidate that has passed its checks, once real clients have tried it.

        Any other change, a take-back and a repair get it back as it is. Raises Superseded.
        """
        trial, old, new = self.recorder.trial, self.recorder.fallback, self.recorder.candidate
        if trial.proven or trial.repair:
            return judgement
        if not (change := self.access_change(old.manifest, old.files, new.manifest, new.files)):
            return judgement
        self.recorder.record(trial.changed(changes_access=True))
        if obstacle := self._obstacle():
            return self._reported(judgement, Unproven(obstacle), change)
        try:
            verdict = self._alternate(change)
        except (_Interrupted, SteeringFailed) as why:
            verdict = Unproven(str(why))
        finally:
            with suppress(SteeringFailed):  # the window then ends by itself
                self.stand_in.steer_back()
        if isinstance(verdict, LockedOut) and (outage := self._outage()):
            verdict = Unproven(outage)
        if not isinstance(verdict, LockedOut) and not self.judge.is_unshaken():
            judgement = self.judge.watch()  # it may not bear real traffic
        return judgement if judgement.incident else self._reported(judgement, verdict, change)

    def _obstacle(self) -> str:
        """Return why no client may be sent to the candidate, or an empty string."""
        trial, old, new = self.recorder.trial, self.recorder.fallback, self.recorder.candidate
        if entry := lock_out.accepted_entry(trial.change, trial.accept_risks):
            return f'spec.acceptRisks has "{entry}", so a lock-out is meant'
        if not (trial.steered and self.stand_in.is_serving()):
            return "there was no stand-in to compare with"
        if new.manifest.address != old.manifest.address:
            return "the new server has another address"
        if not set(new.record.keys.writes) <= {*old.record.keys.reads, *old.record.keys.writes}:
            return "the stand-in could not read what the new server would write for them"
        return self._outage()

    def _outage(self) -> str:
        outage = self.probe.find_outage(*self._servers)
        return outage and f"{outage}, so a refusal would not be the revision's fault"

    @property
    def _servers(self) -> tuple[Manifest, Manifest]:
        return self.stand_in.manifest(self.recorder.trial), self.recorder.candidate.manifest

    def _alternate(self, change: AccessChange) -> Verdict:
        """Measure one window after another until there is a verdict. The journal notes the usual traffic."""
        recorder, windows = self.recorder, list[Window]()
        recorder.record(recorder.trial.changed(candidate_has_clients=True))
        while isinstance(step := lock_out.decide(windows, coin=bool(secrets.randbits(1))), Measure):
            window, last = self._measure(step, change.stage)
            windows.append(window)
            if len(windows) == 2:
                recorder.record(recorder.trial.changed(traffic=_usual(windows, last.stand_in, change)))
        return step

    def _measure(self, step: Measure, stage: Stage) -> tuple[Window, _Reading]:
        """Return one window, and its last reading.

        Both readings lie inside it. One that spanned a switch would count the same requests on both servers.
        """
        candidate = self.recorder.candidate
        self.live.expect(candidate)
        if step.to_candidate:
            self._wait_until_ready()
            self.stand_in.steer_to_real_server(step.seconds + 2 * self._slowest_read_seconds)
        else:
            self.stand_in.steer_back()
        first = self._read()
        self.clock.sleep(0)  # feeds the heartbeat, even if reading takes longer than the window
        while self.clock.uptime() < first.uptime + step.seconds:
            # The kernel's list can skip a socket while others come and go, so a miss is checked again.
            if not any(self.probe.listens(candidate.manifest) for _ in range(2)):
                raise _Interrupted("the new server stopped listening")
            self.clock.sleep(0.1)
        last = self._read()
        seconds = last.uptime - first.uptime
        on_stand_in = rates_between(first.stand_in, last.stand_in, seconds, stage)
        on_candidate = rates_between(first.candidate, last.candidate, seconds, stage)
        if on_stand_in is None or on_candidate is None:
            raise _Interrupted("a server restarted while they were counted")
        return Window(step.to_candidate, seconds, on_stand_in, on_candidate), last

    def _wait_until_ready(self) -> None:
        """Keep clients on the stand-in until the candidate is ready, so that a blip does not end the step."""
        for _ in self.clock.ticks(_UNREADY_SECONDS, every=0.5):
            if self.probe.check_ready(self.recorder.candidate.manifest).ok:
                return
            self.stand_in.steer_back()
        raise _Interrupted("the new server did not stay ready")

    def _read(self) -> _Reading:
        for _ in range(_READ_ATTEMPTS):
            began = self.clock.uptime()
            with ThreadPoolExecutor(2, "counters") as threads:
                stand_in, candidate = threads.map(self.probe.read_counters, self._servers)
            if stand_in and candidate:
                break
        else:
            raise _Interrupted(f"the {'new server' if stand_in else 'stand-in'}'s /metrics could not be read")
        self._slowest_read_seconds = max(self._slowest_read_seconds, self.clock.uptime() - began)
        if WITH_TOKEN not in stand_in.served or WITH_TOKEN not in candidate.served:
            return _Reading(began, stand_in.without(WITH_TOKEN), candidate.without(WITH_TOKEN))
        return _Reading(began, stand_in, candidate)

    def _reported(self, judgement: Judgement, verdict: Verdict, change: AccessChange) -> Judgement:
        """Return the judgement with the verdict as one more check."""
        trial, checks = self.recorder.trial, judgement.checks or CheckReport()
        if isinstance(verdict, Unproven):
            unproven = CheckNotRun(check=CHECK, message=self.recorder.redact(f"unproven: {verdict.why}"))
            log.info("%s: %s", CHECK, unproven.message)
            return Judgement(None, checks.changed(not_run=[unproven, *checks.not_run]))
        checks = checks.changed(ran=checks.ran + 1)
        if isinstance(verdict, Passed):
            log.info("%s: the new server served %d of their requests, and lost none", CHECK, verdict.served)
            return Judgement(None, checks)
        entry = entry_of(lock_out.RISK, trial.change)
        message = lock_out.explain(self.recorder.candidate.program.name, verdict, change, entry)
        failure = ServerFailure(Symptom.FAILED_CHECK, message, self.judge.log(), entry)
        return Judgement(Incident(failure, self.circumstances.now(trial)), checks)


def _usual(windows: list[Window], stand_in: Counters, change: AccessChange) -> UsualTraffic:
    """Return the traffic that lasted through these windows, to compare the promoted server's with."""
    # lastgood's own pods log in with tokens, and are busier during a trial than after it.
    kinds = windows[0].stand_in.served.keys() - {WITH_TOKEN}
    steady = sorted(((min(window.served(kind) for window in windows), kind) for kind in kinds), reverse=True)
    return UsualTraffic(
        stage=change.stage,
        settings=change.settings,
        served={kind: round(rate, 2) for rate, kind in steady[:_MOST_KINDS] if rate},
        refused=round(windows[0].refused, 2),
        issuers=sorted(issuer for issuer, tokens in stand_in.issuers.items() if tokens.accepted),
    )
