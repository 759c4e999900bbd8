"""Start the candidate beside the running server, cut off from etcd. Most bad ones exit and say why."""

from contextlib import suppress

from lastgood.manifest import companions
from lastgood.manifest.companions import Companion
from lastgood.manifest.pod import Manifest
from lastgood.node import disk, serverlog
from lastgood.node.journal import Trial
from lastgood.node.site import Site

START_SECONDS = 45  # the kubelet lists its folder every 20 s, should it miss the new file
_RUN_SECONDS = 30
_SETTLE_SECONDS = 1  # this long a server must outlive its first dial of etcd
_SILENT_SECONDS = 3  # a log appears a moment before its process, and gets its last line a moment after


class PortTaken(Exception):
    pass


def objection(site: Site, trial: Trial, secrets: list[bytes]) -> str | None:
    """Why the candidate cannot start, or None if nothing shows that it cannot."""
    candidate = site.store.folder(trial.candidate)
    pod = companions.preflight(candidate.manifest, trial.id, site.layout.preflight_port)
    path = site.layout.companion(Companion.PREFLIGHT)
    if not path.exists():
        if site.probe.listens(pod) and not site.kubelet.processes(site.kubelet.pods(pod)):
            raise PortTaken(f"the pre-flight's port {site.layout.preflight_port} is taken on this node")
        disk.write(path, pod.dump())

    if found := watch(site, pod):
        with suppress(OSError):
            if lines := _log(site, pod):
                site.store.logs.keep(candidate.name, lines, secrets)
    return found


def watch(site: Site, pod: Manifest, start_seconds: int = START_SECONDS) -> str | None:
    """The same of any such pod, once its manifest is written. The words are the server's, not redacted."""
    if not any(site.kubelet.pods(pod) for _ in site.clock.ticks(start_seconds)):
        return f"the kubelet did not start its pod within {start_seconds} s; see the kubelet's log"
    last_seen, last_starting = 0.0, 0.0
    for passed in site.clock.ticks(_RUN_SECONDS):
        alive, lines = site.kubelet.processes(site.kubelet.pods(pod)), _log(site, pod)
        if alive:
            last_seen = passed
            if not serverlog.reached_storage(lines):
                last_starting = passed
            elif passed - last_starting >= _SETTLE_SECONDS:
                return None
        elif serverlog.lacks_only_etcd(lines):
            return None
        elif serverlog.last_error(lines) or passed - last_seen >= _SILENT_SECONDS:
            return exit_of(lines)
    return None  # slow, or a version that words its log anew: the real trial will tell


def _log(site: Site, pod: Manifest) -> list[str]:
    return [line for started in site.kubelet.pods(pod)[-1:] for line in started.log()]


def exit_of(log: list[str]) -> str:
    """What to say of a server that ended with this log."""
    error = serverlog.last_error(log)
    return f"kube-apiserver exited: {error}" if error else "kube-apiserver ended with no error in its log"
