"""The watch after a promotion: a server that passed its trial and then keeps crashing falls back too."""

import uuid
from contextlib import suppress

from lastgood.api.node import KeyRecord, Outcome, Step
from lastgood.manifest.rules_keys import key_risks
from lastgood.node.journal import Journal, Trial
from lastgood.node.preflight import exit_of
from lastgood.node.redact import redact
from lastgood.node.site import Site

SECONDS = 600
EXITS = 3


class Probation:
    def __init__(self) -> None:
        self._excused: dict[str, int] = {}  # by pod: the exits that etcd is to blame for

    def fallback(self, site: Site, journal: Journal) -> Trial | None:
        """The trial that takes an unready server back, if the time for that has come."""
        watch, last, good = journal.watch, journal.trial, site.store.good()
        pods = site.kubelet.pods(good.manifest)[-1:]
        if not (watch and last and pods) or site.clock.since(watch.since) > SECONDS:
            return None
        pod, running = pods[0], bool(site.kubelet.processes(pods))
        exits = pod.restarts + (not running)
        if last.etcd_answers and not site.probe.etcd_reachable():
            self._excused = {pod.uid: pod.restarts + 1}
        if exits - self._excused.get(pod.uid, 0) < EXITS:
            return None
        fallback, keys = site.store.folder(watch.fallback), good.record.keys
        own = {site.layout.node_name: KeyRecord(running=keys, ledger=journal.ledger)}
        if any(key_risks(keys, fallback.record.keys, own)):
            return None  # another node has since written what the fallback could not read
        log, now = pod.log(pod.restarts - running), site.clock.now()
        with suppress(OSError):
            site.store.keep_log(good, log)
        return Trial(
            id=str(uuid.uuid4()),
            revision=good.record.revision,
            step=Step.FALL_BACK,
            outcome=Outcome.FAILED,
            message=f"it crashed {exits} times after its promotion: {redact(exit_of(log), good.secrets)}",
            start_time=now,
            step_time=now,
            candidate=good.name,
            fallback=fallback.name,
            options=watch.options,
            boot=site.kubelet.boot(),
            services=last.services,
            etcd_answers=last.etcd_answers,
        )
