"""The watch after a promotion: a server that passed its trial and then keeps crashing falls back too."""

import uuid
from contextlib import suppress

from lastgood.api.config import TrialOptions
from lastgood.api.node import KeyRecord, Keys, Outcome, Step
from lastgood.manifest.rules_keys import key_risks
from lastgood.node.host import Host
from lastgood.node.journal import Journal, Trial
from lastgood.node.judge import etcd_is_away
from lastgood.node.preflight import exit_of
from lastgood.node.redact import redact
from lastgood.node.site import Site
from lastgood.node.store import Folder

SECONDS = 600
EXITS = 3


def look(site: Site, host: Host, journal: Journal) -> tuple[Journal, Trial | None]:
    """At an unready server: the journal afterwards, and the trial that takes it back if the time has come."""
    watch, good = journal.watch, site.store.good()
    pods = site.kubelet.pods(good.manifest)[-1:]
    if not (watch and pods) or site.clock.since(watch.since) > SECONDS:
        return journal, None
    pod, running = pods[0], bool(site.kubelet.processes(pods))
    exits, fallback = pod.restarts + (not running), site.store.folder(watch.fallback)
    trial = own_trial(site, journal, good, fallback, watch.options)
    if etcd_is_away(site, trial):
        return journal.changed(watch=watch.changed(excused=pod.restarts + 1)), None
    # Another node may have gone on since, and written with a newer key.
    if exits - watch.excused < EXITS or unreadable_after(good.record.keys, fallback.record.keys, journal):
        return journal, None
    log, secrets = pod.exit_log(), good.secrets + host.named_files(good.manifest)
    with suppress(OSError):
        site.store.logs.keep(good.name, log, secrets)
    error = redact(exit_of(log), secrets)
    why = f"it crashed {exits} times after its promotion: {error}"
    return journal.changed(watch=None), trial.abandoned(Outcome.FAILED, why)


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
