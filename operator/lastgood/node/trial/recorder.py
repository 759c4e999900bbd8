"""Holds the running trial in the monitor's memory, and writes each change of it to the journal."""

import logging
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

from lastgood.api.config import ConfigWarning
from lastgood.api.node import Step
from lastgood.host.clock import Clock
from lastgood.manifest.redact import redact
from lastgood.node.handover.steering import Steering
from lastgood.node.store.journal import Journal, Trial
from lastgood.node.store.journal_file import JournalFile
from lastgood.node.store.revisions import RevisionDir, RevisionStore
from lastgood.node.trial import availability
from lastgood.node.trial.availability import Meter
from lastgood.node.trial.blame import Incident

log = logging.getLogger(__name__)

_WAY_BACK = (Step.FALL_BACK, Step.VERIFY, Step.CLEAN_UP)
_MOST_WARNINGS, _LONGEST_WARNING = 20, 2000


class Recorder:
    """The journal is never read again, so a fallback works whatever happens to the file."""

    def __init__(
        self,
        file: JournalFile,
        store: RevisionStore,
        steering: Steering,
        meter: Meter,
        clock: Clock,
        journal: Journal,
        trial: Trial,
        node_secrets: list[bytes],
    ) -> None:
        self._file, self._store, self._journal = file, store, journal
        self._steering, self._meter, self._clock = steering, meter, clock
        self.trial = trial
        self.candidate, self.fallback = store.folder(trial.candidate), store.folder(trial.fallback)
        self._secrets = [*node_secrets, *_secrets_of(self.candidate), *_secrets_of(self.fallback)]

    def redact(self, text: object) -> str:
        """Return the text without quotes from secret files. All that a server said must pass through here."""
        return redact(str(text), self._secrets)

    def keep_and_redact(self, incident: Incident) -> Incident:
        """Keep the failed server's log for `lastgood logs`, and return the incident, redacted."""
        failure = incident.failure
        if failure.log:
            with suppress(OSError):
                self._store.logs.keep(self.candidate.name, failure.log, self._secrets)
        return replace(incident, failure=replace(failure, message=self.redact(failure.message)))

    def note_warnings(self, warnings: Iterable[ConfigWarning]) -> None:
        """Give the trial the latest checks' warnings, redacted. The next record writes them."""
        kept = [
            warning.changed(message=self.redact(warning.message)[:_LONGEST_WARNING])
            for warning in list(dict.fromkeys(warnings))[:_MOST_WARNINGS]
        ]
        self.trial = self.trial.changed(warnings=kept)

    def record(self, trial: Trial) -> None:
        """Write the trial to the journal, with the availability measured so far.

        A write error is raised, except at FallBack, Verify and CleanUp, which must go on without a disk.
        """
        if trial.step is not self.trial.step:
            trial = trial.changed(step_time=self._clock.now(), step_uptime=self._clock.uptime())
            log.info("revision %d: %s %s", trial.revision.number, trial.step, trial.message)
        trial = self._with_measurements(trial)
        journal = self._journal.with_trial(trial)
        try:
            self._file.write(journal)
        except OSError:
            if trial.step not in _WAY_BACK:
                raise
        self._journal, self.trial = journal, trial

    def _with_measurements(self, trial: Trial) -> Trial:
        incidents = self._steering.incidents()
        if measured := availability.of_clients(self._meter.reading, incidents):
            trial = trial.changed(availability=measured)
        if incidents.lost and trial.steered:
            trial = trial.with_stand_in_lost(incidents.lost)
        return trial


def _secrets_of(revision: RevisionDir) -> list[bytes]:
    """Return the revision's secret files; or all its files, if its revision.json cannot be read."""
    try:
        return revision.secrets
    except (OSError, ValueError):
        return list(revision.files.values())
