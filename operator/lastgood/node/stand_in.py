"""The last known good server, run once more on a spare port, to answer while the real one is replaced."""

from contextlib import suppress

from lastgood.manifest import companions
from lastgood.manifest.companions import Companion
from lastgood.manifest.pod import Manifest, Unsupported
from lastgood.node import disk
from lastgood.node.journal import Trial
from lastgood.node.preflight import exit_of
from lastgood.node.site import Site, address_of
from lastgood.node.steering import Route, Servers, SteeringFailed

_MIB = 2**20
_HEADROOM = 256 * _MIB  # the kubelet starts evicting at 100 MiB, unless it is told otherwise
_MIN_START_SECONDS = 60
_END_SECONDS = 5


class Unavailable(Exception):
    """There can be no stand-in, for the reason given."""


def manifest(site: Site, trial: Trial) -> Manifest:
    good = site.store.folder(trial.fallback).manifest
    return companions.stand_in(good, trial.id, site.layout.stand_in_port)


def is_there(site: Site) -> bool:
    return site.layout.companion(Companion.STAND_IN).exists()


def lack_of_memory(available: int, used_by_server: int) -> str | None:
    """A second server grows about as large as the first, and more while its caches fill."""
    needed = used_by_server * 5 // 4 + _HEADROOM
    if available >= needed:
        return None
    return f"memory is short: {available // _MIB} MiB are available, and it needs {needed // _MIB} MiB"


def engage(site: Site, trial: Trial) -> str:
    """Start the stand-in unless it runs, and steer to it. Returns what the status should say of it."""
    pod = manifest(site, trial)
    if not is_there(site):
        if site.probe.listens(pod):
            raise Unavailable(f"its port {site.layout.stand_in_port} is taken")
        disk.write(site.layout.companion(Companion.STAND_IN), pod.dump(), vital=True)
    _await_ready(site, pod, max(trial.options.startup_timeout_seconds, _MIN_START_SECONDS))
    good, candidate = (site.store.folder(name).manifest for name in (trial.fallback, trial.candidate))
    route = Route(
        port=address_of(good).port,
        stand_in=address_of(pod),
        services=trial.services,
        bind_addresses=[good.bind_address, candidate.bind_address],
    )
    try:
        site.steering.start(route, _servers(site, pod))
    except SteeringFailed as error:
        raise Unavailable(f"steering does not work: {error}") from None
    return "; ".join(filter(None, [f"used, on port {route.stand_in.port}", site.steering.uncovered(route)]))


def _servers(site: Site, pod: Manifest) -> Servers:
    def real_is_ready() -> bool:
        try:
            return not site.probe.unready(site.store.live())
        except Unsupported:
            return False

    return Servers(
        real_is_ready=real_is_ready,
        stand_in_is_ready=lambda: not site.probe.unready(pod),
        stand_in_pid=lambda: next(iter(site.kubelet.processes(site.kubelet.pods(pod))), None),
        kill_stand_in=lambda: site.kubelet.kill(site.kubelet.pods(pod)),
    )


def _await_ready(site: Site, pod: Manifest, seconds: float) -> None:
    # After a reboot, one restart is the reboot's.
    excused = max((started.restarts + 1 for started in site.kubelet.pods(pod)), default=0)
    problem: str | None = None
    for _ in site.clock.ticks(seconds, every=0.2):
        if not (
            problem := site.probe.unready(pod) or ("it lacks CRDs" if site.probe.undiscovered(pod) else None)
        ):
            return
        for started in site.kubelet.pods(pod):
            if started.restarts > excused:
                raise Unavailable(f"it did not start: {exit_of(started.exit_log())}")
    raise Unavailable(f"it was not ready within {seconds} s: {problem}")


def bridge(site: Site, trial: Trial, seconds: float) -> None:
    """Wait for the real server. Until then the stand-in is the API, and tells the admin what to do."""
    pod, last_of_use = manifest(site, trial), 0.0
    for passed in site.clock.ticks(seconds, every=1):
        with suppress(Unsupported):
            if not site.probe.unready(site.store.live()):
                return
        if not site.probe.unready(pod) or (trial.reason and not site.probe.etcd_reachable()):
            last_of_use = passed
        elif passed - last_of_use >= _MIN_START_SECONDS:
            return


def dismiss(site: Site, trial: Trial) -> None:
    """Steer back, let the stand-in finish its requests, and only then take the rules away."""
    site.steering.stop()
    disk.remove(site.layout.companion(Companion.STAND_IN))
    pods = site.kubelet.pods(manifest(site, trial))
    patience = trial.options.drain_seconds + _END_SECONDS
    if all(site.kubelet.processes(pods) for _ in site.clock.ticks(patience)):
        site.kubelet.kill(pods)
    site.steering.remove()
