"""Runs one pre-flight pod: a configuration started beside the running server, cut off from its dependency.

Most bad configurations exit there and say why. Both a trial and `lastgood check` use this.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from lastgood.components.base import LogReader
from lastgood.host import container_log, disk
from lastgood.host.clock import Clock, Stopwatch
from lastgood.host.kubelet import Kubelet
from lastgood.manifest.pod import Manifest
from lastgood.node.trial.blame import ServerFailure

START_SECONDS = 45  # the kubelet lists its folder every 20 s, in case it missed the new file
_RUN_SECONDS = 30
_SETTLE_SECONDS = 1  # a server must stay alive this long after it has accepted its configuration
_SILENT_SECONDS = 3  # a log gets its last line a moment after its process has ended


class MakePod(Protocol):
    def __call__(self, *, retry: bool) -> Manifest: ...


@dataclass(frozen=True)
class PreflightPod:
    kubelet: Kubelet
    log: LogReader
    clock: Clock

    def run(self, path: Path, make_pod: MakePod, start_seconds: int = START_SECONDS) -> ServerFailure | None:
        """Write a pre-flight pod to that path, wait for it, and return its start-up error if it has one.

        A pod that still runs at the deadline passes. One that exits over a flag that lastgood added is run
        again without it. The caller removes the manifest.
        """
        failure = self._watch(path, make_pod(retry=False), start_seconds)
        if failure and self.log.needs_preflight_retry(failure.log):
            return self._watch(path, make_pod(retry=True), start_seconds)
        return failure

    def _watch(self, path: Path, pod: Manifest, start_seconds: int) -> ServerFailure | None:
        disk.write(path, pod.dump())
        kubelet = self.kubelet
        # Its log appears before its process does, on a busy node by seconds.
        if not any(kubelet.pid(pod) or kubelet.latest_log(pod) for _ in self.clock.ticks(start_seconds)):
            return ServerFailure.of_no_start("pod", start_seconds)
        since_alive, since_accepted = Stopwatch(self.clock), Stopwatch(self.clock)
        for _ in self.clock.ticks(_RUN_SECONDS):
            is_alive, lines = kubelet.pid(pod) is not None, kubelet.latest_log(pod)
            if is_alive:
                since_alive.restart()
                if not self.log.has_accepted_config(lines):
                    since_accepted.restart()
                elif since_accepted.read() >= _SETTLE_SECONDS:
                    return None
            elif self.log.exited_after_accepting_config(lines):
                return None
            elif container_log.last_error(lines) or since_alive.read() >= _SILENT_SECONDS:
                return ServerFailure.of_exit(pod.program.name, lines)
        return None  # it is slow, or this version words its log differently: the swap will tell
