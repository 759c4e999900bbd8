"""Speeds up the replacement of a static pod, from most of a minute to a few seconds.

Two waits are cut short. The old server holds its watches until it is killed, so it is killed once its
other requests have had time to finish. And the kubelet delays a pod that arrives while its predecessor is
still ending by ten seconds or more, so the manifest is written again, as a new pod, once the old one is gone.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from lastgood.components.base import LogReader, Probe
from lastgood.host.clock import Clock, Stopwatch
from lastgood.host.kubelet import Kubelet, StaticPod
from lastgood.node.store.journal import Trial
from lastgood.node.store.live_manifest import LiveManifest
from lastgood.node.store.revisions import RevisionDir

LATE_SECONDS = 20  # a pod that has not started this long after the drain is held up by something

# Seconds to give the kubelet for each rewrite. One rewrite too many costs a restart, so they grow and end.
_REWRITE_AFTER = (0.8, 1.0, 1.0, 1.0, 1.5, 2.0, 3.0)
_NOTICE_SECONDS = 0.5  # a server that is killed before the kubelet has seen the new manifest is restarted
_FLUSH_SECONDS = 0.5  # for the last answers to leave a server that has finished its requests


@dataclass(frozen=True)
class Swap:
    live: LiveManifest
    kubelet: Kubelet
    probe: Probe
    log: LogReader
    clock: Clock

    def known_pods(self, revision: RevisionDir) -> list[str]:
        """Return the UIDs of the static pods that exist now, to tell the pod of the next write from them."""
        return sorted(self.kubelet.admitted() | {pod.uid for pod in self.kubelet.pods(revision.manifest)})

    def new_pod(self, trial: Trial, revision: RevisionDir) -> StaticPod | None:
        """Return the pod of the latest write, once it has started."""
        pods = reversed(self.kubelet.pods(revision.manifest))
        return next((pod for pod in pods if pod.uid not in trial.old_pods), None)

    def wait_for_new_pod(
        self, trial: Trial, old: RevisionDir, new: RevisionDir, drain_seconds: float | None
    ) -> Iterator[None]:
        """Yield again and again until the pod of `new` has started, so that the caller can set a deadline.

        The old server is killed at most `drain_seconds` after it has closed its port. None means that it has
        no clients, and is killed without that wait. The live manifest is written again if the kubelet is
        slow. Raises Superseded if someone else writes it.
        """
        clock, kubelet = self.clock, self.kubelet
        since_write, since_blocked = Stopwatch(clock), Stopwatch(clock)
        since_listening = Stopwatch(clock, allows_for_load=False)  # with no stand-in, this time is an outage
        pauses = iter(_REWRITE_AFTER)
        pause, admitted = next(pauses, None), set(trial.old_pods)
        while not self.new_pod(trial, new):
            self.live.expect(new)
            leaving = [pod for pod in kubelet.pods(old.manifest) if pod.uid in trial.old_pods]
            if kubelet.processes(leaving):
                since_blocked.restart()
                # An open port means that the kubelet has not told it to stop. It may be the only API left.
                if drain_seconds is not None and self.probe.listens(old.manifest):
                    since_listening.restart()
                elif since_listening.read() >= (drain_seconds or 0) and since_write.read() >= _NOTICE_SECONDS:
                    kubelet.kill(leaving)
                    drain_seconds = drain_seconds or 0
                elif drain_seconds and self.log.has_drained(old.manifest, leaving[-1].log()):
                    drain_seconds = min(drain_seconds, since_listening.read() + _FLUSH_SECONDS)
            elif pause and since_blocked.read() >= pause and kubelet.admitted() <= admitted:
                with suppress(OSError):  # without the rewrite the kubelet gets there too, only later
                    self.live.write(trial, new, over=new)
                pause = next(pauses, None)
                since_blocked.restart()
            yield
            clock.sleep(0.05)
