"""What stands between the clients and a swap: a stand-in, or else the knowledge that there is a way back."""

from contextlib import suppress

from lastgood.api.config import StandIn
from lastgood.host import disk
from lastgood.manifest.trial_pods import TrialPod
from lastgood.node.handover.nft_steering import SteeringFailed
from lastgood.node.site import Site
from lastgood.node.trial import preconditions, preflight, stand_in
from lastgood.node.trial.blame import ServerFailure
from lastgood.node.trial.judge import EtcdWatch
from lastgood.node.trial.recorder import Recorder

_BROKEN_SECONDS = 15  # a server that is unready for less may only be busy
_ANSWER_SECONDS = 3


class Protection:
    def __init__(self, site: Site, recorder: Recorder) -> None:
        self._site, self._recorder = site, recorder
        self._fallback = site.store.folder(recorder.trial.fallback)

    def start_early(self) -> None:
        """Let the stand-in start during the pre-flight, where there is room for both."""
        site, trial = self._site, self._recorder.trial
        wanted = trial.options.stand_in is not StandIn.NEVER and site.probe.listens(self._fallback.manifest)
        if wanted and not stand_in.lacks_memory(site, trial, beside_preflight=True):
            with suppress(stand_in.Unavailable):
                stand_in.start(site, trial)

    def has_working_server(self, etcd: EtcdWatch) -> bool:
        """Return whether the last known good configuration serves, or does so again soon."""
        site, servers = self._site, [self._fallback.manifest]
        if stand_in.is_there(site):
            servers.append(stand_in.manifest(site, self._recorder.trial))
        for _ in site.clock.ticks(_BROKEN_SECONDS, every=0.5):
            if not all(site.probe.unready(server) for server in servers):
                return True
            etcd.look()
        return False

    def protect(self) -> str:
        """Put a stand-in in front of a working server. Returns why it may not be replaced, if so."""
        site, recorder, finding = self._site, self._recorder, None
        if recorder.trial.options.stand_in is StandIn.NEVER:
            self.go_without("standIn is Never")
        elif lack := stand_in.lacks_memory(site, recorder.trial):
            self.go_without(lack)
        else:
            try:
                self._engage()
                stand_in.require_serving(site)
            except (stand_in.Unavailable, OSError) as why:
                finding = why.finding if isinstance(why, stand_in.Unavailable) else None
                self.go_without(recorder.safe(why))
            else:
                return ""
        return preconditions.refusal(recorder.trial, recorder.safe(self._why_fallback_cannot_start(finding)))

    def go_without(self, why: str) -> None:
        recorder = self._recorder
        stand_in.dismiss(self._site, recorder.trial)
        recorder.record(recorder.trial.changed(steered=False, stand_in=f"not used: {why}"))

    def try_stand_in(self) -> None:
        """Steer to a stand-in after the swap, when there is no refusing any more."""
        recorder = self._recorder
        try:
            self._engage()
        except (stand_in.Unavailable, OSError) as why:
            said = f"{'lost' if recorder.trial.steered else 'not used'}: {recorder.safe(why)}"
            recorder.record(recorder.trial.changed(steered=False, stand_in=said))

    def resume_steering(self) -> None:
        """Take over from an earlier monitor. A stand-in that is silent must not hold up a fallback."""
        site, recorder, trial = self._site, self._recorder, self._recorder.trial
        with suppress(SteeringFailed):  # at once, because the agent stops renewing when it sees this monitor
            site.steering.adopt(stand_in.route(site, trial), stand_in.servers(site, trial))
        pod = stand_in.manifest(site, trial)
        if any(not site.probe.unready(pod) for _ in site.clock.ticks(_ANSWER_SECONDS, every=0.5)):
            self.try_stand_in()
        else:
            recorder.record(trial.with_stand_in_lost("it did not answer when another monitor took over"))

    def _engage(self) -> None:
        recorder = self._recorder
        said = stand_in.engage(self._site, recorder.trial)
        if not recorder.trial.steered:
            recorder.record(recorder.trial.changed(steered=True, stand_in=said))

    def _why_fallback_cannot_start(self, of_stand_in: ServerFailure | None) -> str:
        """Return the proof that a fallback would fail, if there is one."""
        trial = self._recorder.trial
        if of_stand_in and preconditions.real_server_would_meet(of_stand_in):
            return of_stand_in.message
        if trial.missing_files:
            return "; ".join(trial.missing_files)
        if not trial.options.preflight or preconditions.is_waived(trial):
            return ""
        finding = preflight.of_fallback(self._site, trial)
        disk.remove(self._site.layout.trial_pod(TrialPod.PREFLIGHT))
        return finding.message if finding and preconditions.real_server_would_meet(finding) else ""
