"""The last known good server, run once more on a spare port, to answer while the real one is replaced."""

from contextlib import suppress

from lastgood.api.node import Step
from lastgood.host import disk
from lastgood.manifest import trial_pods
from lastgood.manifest.pod import Manifest, UnsupportedManifest
from lastgood.manifest.trial_pods import TrialPod
from lastgood.node.handover.nft_steering import Route, Servers, SteeringFailed
from lastgood.node.site import Site, address_of
from lastgood.node.store.journal import Trial
from lastgood.node.trial import capacity, preconditions
from lastgood.node.trial.blame import ServerFailure

_MIB = 2**20
_HEADROOM = 256 * _MIB  # the kubelet starts evicting at 100 MiB, unless it is told otherwise
_PREFLIGHT_BYTES = 256 * _MIB
_MIN_START_SECONDS = 60
_RETURN_SECONDS = 30  # for the kubelet to restart it, and for it to get ready
_END_SECONDS = 5


class Unavailable(Exception):
    """There can be no stand-in, for the reason given. `finding` says how it ended, if it did."""

    def __init__(self, why: str, finding: ServerFailure | None = None) -> None:
        super().__init__(why)
        self.finding = finding


def manifest(site: Site, trial: Trial) -> Manifest:
    good = site.store.folder(trial.fallback).manifest
    cpu_millis = capacity.requests(trial.free_cpu_millis).stand_in
    return trial_pods.stand_in(good, trial.id, site.layout.stand_in_port, cpu_millis=cpu_millis)


def is_there(site: Site) -> bool:
    return site.layout.trial_pod(TrialPod.STAND_IN).exists()


def lack_of_memory(available: int, used_by_server: int) -> str | None:
    """A second server grows about as large as the first, and more while its caches fill."""
    needed = used_by_server * 5 // 4 + _HEADROOM
    if available >= needed:
        return None
    return f"memory is short: {available // _MIB} MiB are available, and it needs {needed // _MIB} MiB"


def lacks_memory(site: Site, trial: Trial, *, beside_preflight: bool = False) -> str | None:
    """Return why the stand-in does not fit, or None if it does or runs already."""
    if is_there(site):
        return None
    used = site.kubelet.memory_used(site.kubelet.pods(site.store.folder(trial.fallback).manifest))
    return lack_of_memory(
        site.kubelet.memory_available() - (_PREFLIGHT_BYTES if beside_preflight else 0), used
    )


def start(site: Site, trial: Trial) -> None:
    """Write the stand-in's manifest, unless it is there."""
    pod = manifest(site, trial)
    if not is_there(site):
        if site.probe.listens(pod):
            raise Unavailable(f"its port {site.layout.stand_in_port} is taken")
        disk.write(site.layout.trial_pod(TrialPod.STAND_IN), pod.dump(), vital=True)


def engage(site: Site, trial: Trial) -> str:
    """Start the stand-in unless it runs, and steer to it. Returns what the status should say of it."""
    start(site, trial)
    _await_ready(site, trial)
    steered = route(site, trial)
    try:
        site.steering.start(steered, servers(site, trial))
    except SteeringFailed as error:
        raise Unavailable(f"steering does not work: {error}") from None
    return "; ".join(
        filter(None, [f"used, on port {steered.stand_in.port}", site.steering.uncovered(steered)])
    )


def require_serving(site: Site) -> None:
    """Raise Unavailable unless new connections go to the stand-in, or do so again soon."""
    for _ in site.clock.ticks(_RETURN_SECONDS):
        if site.steering.is_active():
            return
        if site.steering.incidents().ended:
            break
    raise Unavailable(site.steering.incidents().lost or "it stopped answering")


def route(site: Site, trial: Trial) -> Route:
    good, candidate = (site.store.folder(name).manifest for name in (trial.fallback, trial.candidate))
    return Route(
        port=address_of(good).port,
        stand_in=address_of(manifest(site, trial)),
        services=trial.services,
        bind_addresses=[good.bind_address, candidate.bind_address],
        # The old server leaves the Service, and Cilium refuses a connection to an empty one. Asking for
        # that proof after the swap would take all other clients off the stand-in too.
        sole_endpoint=trial.sole_endpoint and trial.step is Step.STAND_IN,
    )


def servers(site: Site, trial: Trial) -> Servers:
    pod = manifest(site, trial)
    return Servers(
        real_is_ready=lambda: _real_is_ready(site),
        stand_in_is_ready=lambda: not site.probe.unready(pod),
        stand_in_pid=lambda: next(iter(site.kubelet.processes(site.kubelet.pods(pod))), None),
        kill_stand_in=lambda: site.kubelet.kill(site.kubelet.pods(pod)),
    )


def _real_is_ready(site: Site) -> bool:
    with suppress(UnsupportedManifest):
        return not site.probe.unready(site.store.live())
    return False


def _await_ready(site: Site, trial: Trial) -> None:
    pod, seconds = manifest(site, trial), max(trial.options.startup_timeout_seconds, _MIN_START_SECONDS)
    good = site.store.folder(trial.fallback).manifest
    crds = trial.before.crds if trial.before else site.probe.served_crds(good)
    # After a reboot, one restart is the reboot's.
    excused = max((started.restarts + 1 for started in site.kubelet.pods(pod)), default=0)
    problem: str | None = None
    for _ in site.clock.ticks(seconds, every=0.2):
        problem = site.probe.unready(pod) or ("it lacks CRDs" if site.probe.undiscovered(pod, crds) else None)
        if not problem:
            return
        for started in site.kubelet.pods(pod):
            gave_up = started.restarts > excused
            if gave_up or not site.kubelet.processes([started]):
                finding = ServerFailure.of_exit(started.exit_log() if gave_up else started.log())
                if gave_up or preconditions.real_server_would_meet(finding):
                    raise Unavailable(f"it did not start: {finding.message}", finding)
    raise Unavailable(f"it was not ready within {seconds} s: {problem}")


def bridge(site: Site, trial: Trial, seconds: float) -> bool:
    """Wait for the real server, and return whether it is ready. Until then the stand-in is the API."""
    pod, last_of_use = manifest(site, trial), 0.0
    for passed in site.clock.ticks(seconds, every=1):
        if _real_is_ready(site):
            return True
        if not site.probe.unready(pod) or (trial.reason and not site.probe.etcd_reachable()):
            last_of_use = passed
        elif passed - last_of_use >= _MIN_START_SECONDS:
            break
    return False


def dismiss(site: Site, trial: Trial) -> None:
    """Steer back, let the stand-in finish its requests, and only then take the rules away."""
    site.steering.stop()
    disk.remove(site.layout.trial_pod(TrialPod.STAND_IN))
    pod = manifest(site, trial)
    pods = site.kubelet.pods(pod)
    # One that is still starting has no clients, and ignores SIGTERM.
    patience = trial.options.drain_seconds + _END_SECONDS if trial.steered else 1
    if all(site.kubelet.processes(pods) for _ in site.clock.ticks(patience)):
        site.kubelet.kill(pods)
    site.steering.remove()
