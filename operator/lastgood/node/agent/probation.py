"""The watch after a promotion: a server that passed its trial and then keeps crashing falls back too."""

import uuid
from contextlib import suppress

from lastgood.api.config import TrialOptions
from lastgood.api.node import KeyRecord, Keys, Outcome, Step
from lastgood.components.apiserver.rules.key_safety import key_risks
from lastgood.host.files import HostFiles
from lastgood.host.redact import redact
from lastgood.node.site import Site
from lastgood.node.store.journal import Journal, Probation, Trial
from lastgood.node.store.revisions import RevisionDir
from lastgood.node.trial.blame import Circumstances, Culprit, ServerFailure, blame
from lastgood.node.trial.judge import etcd_is_away

SECONDS = 600
EXITS = 3


def look(site: Site, host: HostFiles, journal: Journal) -> tuple[Journal, Trial | None]:
    """At an unready server: the journal afterwards, and the trial that takes it back if the time has come."""
    watch, good = journal.watch, site.store.good()
    pods = site.kubelet.pods(good.manifest)[-1:]
    if not (watch and pods) or _age(site, watch) > SECONDS:
        return journal, None
    pod, running = pods[0], bool(site.kubelet.processes(pods))
    exits, fallback = pod.restarts + (not running), site.store.folder(watch.fallback)
    trial = own_trial(site, journal, good, fallback, watch.options)
    finding = ServerFailure.of_exit(pod.exit_log())
    circumstances = Circumstances(
        etcd_unavailable=etcd_is_away(site, trial), kubelet_stopped=not site.kubelet.is_running()
    )
    if blame(finding.symptom, circumstances) is not Culprit.REVISION:
        return journal.changed(watch=watch.changed(excused=pod.restarts + 1)), None
    # Another node may have gone on since, and written with a newer key.
    if exits - watch.excused < EXITS or unreadable_after(good.record.keys, fallback.record.keys, journal):
        return journal, None
    secrets = good.secrets + host.named_files(good.manifest)
    with suppress(OSError):
        site.store.logs.keep(good.name, finding.log, secrets)
    why = f"it crashed {exits} times after its promotion: {redact(finding.message, secrets)}"
    return journal.changed(watch=None), trial.abandoned(Outcome.FAILED, why)


def _age(site: Site, watch: Probation) -> float:
    if watch.since_uptime is not None and watch.boot == site.kubelet.boot():
        return site.clock.uptime() - watch.since_uptime
    return abs(site.clock.since(watch.since))


def unreadable_after(running: Keys, fallback: Keys, journal: Journal) -> bool:
    """Whether going back would leave something unreadable that can be read now."""
    fleet = {"this node": KeyRecord(running=running, ledger=journal.ledger)}
    return any(risk.name.startswith("drop-") for risk in key_risks(running, fallback, fleet))


def own_trial(
    site: Site, journal: Journal, candidate: RevisionDir, fallback: RevisionDir, options: TrialOptions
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
        sole_endpoint=last.sole_endpoint if last else False,
        etcd_answers=last.etcd_answers if last else True,
    )
