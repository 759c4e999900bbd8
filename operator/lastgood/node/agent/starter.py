"""Creates trials, and starts them: writes all that the monitor needs, and then launches it."""

import logging
import uuid
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from lastgood.api.config import TrialOptions
from lastgood.api.node import RevisionRef, Step
from lastgood.checks.declared import PreparedCheck
from lastgood.components.base import Probe
from lastgood.host import disk
from lastgood.host.clock import Clock
from lastgood.host.files import HostFiles
from lastgood.host.kubelet import Kubelet
from lastgood.node.agent.credentials import CredentialCollector
from lastgood.node.agent.facts import FactFinder
from lastgood.node.agent.restart_risks import RestartRiskWatcher
from lastgood.node.agent.supervisor import MonitorSupervisor
from lastgood.node.layout import NodeLayout
from lastgood.node.store.journal import Journal, Trial
from lastgood.node.store.journal_file import JournalFile
from lastgood.node.store.live_manifest import LiveManifest, Superseded
from lastgood.node.store.monitor_config import MonitorConfig
from lastgood.node.store.revisions import RevisionDir, RevisionStore
from lastgood.node.trial.decisions import BEFORE_SWAP

log = logging.getLogger(__name__)

_JOURNAL_WRITES, _MANIFEST_WRITES = 12, 6  # more than the longest fallback takes


@dataclass(frozen=True)
class TrialFactory:
    clock: Clock
    kubelet: Kubelet

    def new(
        self, trial_id: str, revision: RevisionRef, fallback: RevisionDir, options: TrialOptions
    ) -> Trial:
        """Return a trial at its first step. The caller has yet to set its candidate."""
        now = self.clock.now()
        return Trial(
            id=trial_id,
            revision=revision,
            step=Step.PREFLIGHT,
            start_time=now,
            step_time=now,
            candidate=fallback.name,
            fallback=fallback.name,
            options=options,
            boot=self.kubelet.boot(),
            risk="",
        )

    def unrequested(
        self, journal: Journal, candidate: RevisionDir, fallback: RevisionDir, options: TrialOptions
    ) -> Trial:
        """Return a trial that the node starts without the operator, because its server is down."""
        trial = self.new(str(uuid.uuid4()), candidate.record.revision, fallback, options)
        trial = trial.changed(candidate=candidate.name, in_use=journal.in_use)
        if last := journal.trial:  # there is no API to ask for these
            return trial.changed(
                services=last.services,
                sole_endpoint=last.sole_endpoint,
                dependency_answers=last.dependency_answers,
                peers=last.peers,
            )
        return trial


@dataclass(frozen=True)
class TrialStarter:
    layout: NodeLayout
    store: RevisionStore
    live: LiveManifest
    journal_file: JournalFile
    host: HostFiles
    credentials: CredentialCollector
    restart_risks: RestartRiskWatcher
    probe: Probe
    supervisor: MonitorSupervisor
    facts: FactFinder

    def start(
        self, journal: Journal, trial: Trial, token: str = "", declared: Sequence[PreparedCheck] = ()
    ) -> None:
        """Write the monitor's configuration and the journal, and launch the monitor.

        The caller holds the journal's lock. The candidate's write keys enter the ledger now. A trial that has
        yet to swap reserves disk space, and one that replaces a broken manifest overwrites it at once.
        """
        fallback, candidate = self.store.folder(trial.fallback), self.store.folder(trial.candidate)
        secrets = {*self.host.named_files(fallback.manifest), *self.host.named_files(candidate.manifest)}
        journal = journal.with_written_keys(candidate.record.keys.writes).with_trial(trial)
        credentials = self.credentials.for_trial(fallback.manifest, candidate.manifest, token)
        credentials = self.credentials.with_declared(
            credentials, declared, fallback.manifest, candidate.manifest
        )
        config = MonitorConfig(credentials=credentials, secrets=list(secrets), journal=journal)
        disk.write(self.layout.monitor_config, config.model_dump_json().encode())
        if trial.step in BEFORE_SWAP:
            disk.reserve(self.layout.home, _JOURNAL_WRITES)
            disk.reserve(self.layout.manifests, _MANIFEST_WRITES)
            trial = trial.changed(
                facts=self.facts.collect(candidate.manifest, candidate.files, fallback.manifest)
            )
        trial = trial.changed(
            free_cpu_millis=self.probe.free_cpu_millis(fallback.manifest),
            missing_files=[
                risk.message for risk in self.restart_risks.find(fallback.manifest) if risk.missing
            ],
        )
        self.journal_file.write(journal.with_trial(trial))
        log.info(
            "%s revision %d: %s %s", self.layout.component, trial.revision.number, trial.step, trial.message
        )
        if trial.replaces:  # done here, so that it also happens on a node where no monitor can start
            with suppress(Superseded):
                self.live.write_over_drift(trial, fallback)
        self.supervisor.launch_first(trial)
