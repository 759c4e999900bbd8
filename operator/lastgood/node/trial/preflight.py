"""Start a configuration beside the running server, cut off from etcd. Most bad ones exit and say why."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from lastgood.host import container_log, disk
from lastgood.host.clock import Stopwatch
from lastgood.manifest import trial_pods
from lastgood.manifest.pod import Manifest
from lastgood.manifest.trial_pods import TrialPod
from lastgood.node.site import Site
from lastgood.node.store.journal import Trial
from lastgood.node.trial import stand_in
from lastgood.node.trial.blame import Circumstances, Culprit, ServerFailure, Symptom, blame
from lastgood.node.trial.judge import etcd_is_away

START_SECONDS = 45  # the kubelet lists its folder every 20 s, should it miss the new file
_RUN_SECONDS = 30
_SETTLE_SECONDS = 1  # this long a server must outlive its first dial of etcd
_SILENT_SECONDS = 3  # a log gets its last line a moment after its process has ended
_END_SECONDS = 10
_STAND_IN_SECONDS = 3  # it was started first, so it is about as far


def of_candidate(site: Site, trial: Trial) -> tuple[ServerFailure, Culprit] | None:
    """Return why the candidate did not start, and what is at fault; None if nothing speaks against it."""
    candidate = site.store.folder(trial.candidate).manifest
    if not (finding := _run(site, candidate, _first_run_id(site, trial))):
        return None
    circumstances = _circumstances(site, trial)
    # A pod that never starts, or dies without a word, may be the fault of the node or of the revision's
    # mounts and limits. It is the revision's if the last known good one starts, and it fails once more.
    unclear = blame(finding.symptom, circumstances) in (Culprit.KUBELET, Culprit.NODE)
    if unclear and not circumstances.kubelet_stopped and not of_fallback(site, trial):
        if not (finding := _run(site, candidate, f"{trial.id}/{trial.monitors}/again")):
            return None
        circumstances = _circumstances(site, trial)
        circumstances = replace(circumstances, reproduced=not circumstances.kubelet_stopped)
    # The revision may have inherited a file of the node that has gone or changed since the server read it.
    if finding.symptom is Symptom.EXITED and not (trial.repair or _stand_in_got_past_its_files(site, trial)):
        other = of_fallback(site, trial)
        alike = other is not None and container_log.last_error(other.log) == container_log.last_error(
            finding.log
        )
        circumstances = replace(circumstances, fallback_fails_alike=alike)
    return finding, blame(finding.symptom, circumstances)


def of_fallback(site: Site, trial: Trial) -> ServerFailure | None:
    """Return why the last known good configuration did not start, or None."""
    return _run(site, site.store.folder(trial.fallback).manifest, f"{trial.id}/{trial.monitors}/fallback")


def _first_run_id(site: Site, trial: Trial) -> str:
    """Return the id that an earlier release looks for after a rollback, unless a pod may have had it."""
    is_first = trial.monitors <= 1 and not site.layout.trial_pod(TrialPod.PREFLIGHT).exists()
    return trial.id if is_first else f"{trial.id}/{trial.monitors}/candidate"


def _stand_in_got_past_its_files(site: Site, trial: Trial) -> bool:
    """Return whether a stand-in has already shown what a pre-flight of the fallback would."""
    if not stand_in.is_there(site):
        return False
    for _ in site.clock.ticks(_STAND_IN_SECONDS):
        lines = _log(site, stand_in.manifest(site, trial))
        if container_log.last_error(lines):
            return False
        if container_log.reached_storage(lines):
            return True
    return False


def _circumstances(site: Site, trial: Trial) -> Circumstances:
    return Circumstances(
        in_preflight=True,
        etcd_unavailable=etcd_is_away(site, trial),
        kubelet_stopped=not site.kubelet.is_running(),
    )


def _run(site: Site, server: Manifest, run_id: str) -> ServerFailure | None:
    """Run one pre-flight pod in place of any earlier one, and return what went wrong with it."""
    port, path = site.layout.preflight_port, site.layout.trial_pod(TrialPod.PREFLIGHT)
    make_pod = partial(trial_pods.preflight, server, run_id, port)
    disk.remove(path)
    if all(site.probe.listens(make_pod()) for _ in site.clock.ticks(_END_SECONDS)):
        advice = "free it, or give the chart another one"
        return ServerFailure(
            Symptom.PORT_TAKEN, f"the pre-flight's port {port} is taken on this node; {advice}"
        )
    return run_pod(site, path, make_pod)


def run_pod(
    site: Site, path: Path, make_pod: Callable[..., Manifest], start_seconds: int = START_SECONDS
) -> ServerFailure | None:
    """Write a pre-flight pod to that path, and return its start-up error if it has one."""
    finding = _watch(site, path, make_pod(keep_gates=False), start_seconds)
    if finding and container_log.refuses_peer_gate(finding.log):  # that may be lastgood's own flag
        return _watch(site, path, make_pod(keep_gates=True), start_seconds)
    return finding


def _watch(site: Site, path: Path, pod: Manifest, start_seconds: int) -> ServerFailure | None:
    disk.write(path, pod.dump())
    # Its log appears before its process does, on a busy node by seconds.
    if not any(_is_alive(site, pod) or _log(site, pod) for _ in site.clock.ticks(start_seconds)):
        why = f"the kubelet did not start its pod within {start_seconds} s; see the kubelet's log"
        return ServerFailure(Symptom.NOT_STARTED, why)
    silent, waiting_for_etcd = Stopwatch(site.clock), Stopwatch(site.clock)
    for _ in site.clock.ticks(_RUN_SECONDS):
        alive, lines = _is_alive(site, pod), _log(site, pod)
        if alive:
            silent.restart()
            if not container_log.reached_storage(lines):
                waiting_for_etcd.restart()
            elif waiting_for_etcd.read() >= _SETTLE_SECONDS:
                return None
        elif container_log.lacks_only_etcd(lines):
            return None
        elif container_log.last_error(lines) or silent.read() >= _SILENT_SECONDS:
            return ServerFailure.of_exit(lines)
    return None  # slow, or a version that words its log anew: the real trial will tell


def _is_alive(site: Site, pod: Manifest) -> bool:
    return bool(site.kubelet.processes(site.kubelet.pods(pod)))


def _log(site: Site, pod: Manifest) -> list[str]:
    return [line for started in site.kubelet.pods(pod)[-1:] for line in started.log()]
