"""Waiting for the last known good server after its manifest is restored."""

from lastgood.host.clock import Stopwatch
from lastgood.node.site import Site
from lastgood.node.store.journal import Trial
from lastgood.node.trial import swap
from lastgood.node.trial.blame import ServerFailure
from lastgood.node.trial.judge import etcd_is_away

_MIN_SECONDS = 60  # a short timeout is meant for the candidate
_PATIENCE_SECONDS = 600  # with an etcd or a kubelet that is away


def await_server(site: Site, trial: Trial) -> str | None:
    """Return why it did not get ready, or None. Time without etcd or the kubelet does not count."""
    fallback = site.store.folder(trial.fallback)
    allowed = max(trial.options.startup_timeout_seconds, _MIN_SECONDS)
    in_all, counted = Stopwatch(site.clock), Stopwatch(site.clock)
    waited_for_etcd = False
    while True:
        swap.expect(site, fallback)
        pod = swap.new_pod(site, trial, fallback)
        problem = site.probe.unready(fallback.manifest) if pod else "the kubelet did not start its pod"
        if not problem:
            return None
        patient = in_all.read() < _PATIENCE_SECONDS
        if patient and not site.kubelet.is_running():
            counted.restart()
        elif patient and etcd_is_away(site, trial):
            counted.restart()
            waited_for_etcd = True
        elif pod and waited_for_etcd and not site.kubelet.processes([pod]):
            # Its crashes have earned it a back-off of up to five minutes, which a new pod does not have.
            swap.write(site, trial, fallback, over=fallback)
            waited_for_etcd = False
        elif counted.read() >= allowed:
            return ServerFailure.of_exit(pod.exit_log()).message if pod and pod.restarts else problem
        site.clock.sleep(0.2)
