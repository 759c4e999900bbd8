"""The watch after a promotion: a server that passed its trial and then keeps crashing falls back too."""

import uuid
from contextlib import suppress

from lastgood.api.config import TrialOptions
from lastgood.api.node import KeyRecord, Keys, Outcome, Step
from lastgood.manifest.rules_keys import key_risks
from lastgood.node.host import Host
from lastgood.node.journal import Journal, Trial
from lastgood.node.preflight import exit_of
from lastgood.node.redact import redact
from lastgood.node.site import Site
from lastgood.node.store import Folder

SECONDS = 600
EXITS = 3


class Probation:
    def __init__(self, site: Site, host: Host) -> None:
        self._site, self._host = site, host
        self._excused: dict[str, int] = {}  # by pod: the exits that etcd is to blame for

    def fallback(self, journal: Journal) -> Trial | None:
        """The trial that takes an unready server back, if the time for that has come."""
        site, watch, good = self._site, journal.watch, self._site.store.good()
        pods = site.kubelet.pods(good.manifest)[-1:]
        if not (watch and pods) or site.clock.since(watch.since) > SECONDS:
            return None
        pod, running = pods[0], bool(site.kubelet.processes(pods))
        exits, fallback = pod.restarts + (not running), site.store.folder(watch.fallback)
        trial = own_trial(site, journal, good, fallback, watch.options)
        if trial.etcd_answers and not site.probe.etcd_reachable():
            self._excused = {pod.uid: pod.restarts + 1}
        if exits - self._excused.get(pod.uid, 0) < EXITS:
            return None
        if unreadable_after(good.record.keys, fallback.record.keys, journal):
            return None  # another node has gone on since, and written with a newer key
        log = pod.log(pod.restarts - running)
        with suppress(OSError):
            site.store.keep_log(good, log)
        error = redact(exit_of(log), good.secrets + self._host.named_files(good.manifest))
        return trial.abandoned(Outcome.FAILED, f"it crashed {exits} times after its promotion: {error}")


def unreadable_after(running: Keys, fallback: Keys, journal: Journal) -> bool:
    """Whether going back would leave something unreadable that can be read now."""
    fleet = {"this node": KeyRecord(running=running, ledger=journal.ledger)}
    return any(risk.name.startswith("drop-") for risk in key_risks(running, fallback, fleet))


def own_trial(
    site: Site, journal: Journal, candidate: Folder, fallback: Folder, options: TrialOptions
) -> Trial:
    """A trial that the node starts unasked, because its server is down."""
    now, last = site.clock.now(), journal.trial
    return Trial(
        id=str(uuid.uuid4()),
        revision=candidate.record.revision,
        step=Step.PREFLIGHT,
        start_time=now,
        step_time=now,
        candidate=candidate.name,
        fallback=fallback.name,
        options=options,
        boot=site.kubelet.boot(),
        services=last.services if last else [],
        etcd_answers=last.etcd_answers if last else True,
    )
