"""A running trial as the monitor knows it, and its way into the journal."""

import logging

from lastgood.api.node import Step
from lastgood.host.redact import redact
from lastgood.node.site import Site
from lastgood.node.store.journal import Journal, Trial
from lastgood.node.store.revisions import RevisionDir
from lastgood.node.trial import availability

log = logging.getLogger(__name__)

_WAY_BACK = (Step.FALL_BACK, Step.VERIFY, Step.CLEAN_UP)


class Recorder:
    """The journal is never read again: whatever happens to the file, the way back stays known."""

    def __init__(self, site: Site, journal: Journal, trial: Trial, node_secrets: list[bytes]) -> None:
        self._site, self._journal = site, journal
        self.trial = trial
        folders = (site.store.folder(trial.candidate), site.store.folder(trial.fallback))
        self.secrets = node_secrets + [secret for folder in folders for secret in _secrets_of(folder)]

    def safe(self, quoted: object) -> str:
        """Return it redacted. Whatever a server said passes through here: it may quote a secret file."""
        return redact(str(quoted), self.secrets)

    def record(self, trial: Trial) -> None:
        """Write it down. The way forward stops at a journal that cannot be written; the way back does not."""
        clock = self._site.clock
        if trial.step is not self.trial.step:
            trial = trial.changed(step_time=clock.now(), step_uptime=clock.uptime())
            log.info("revision %d: %s %s", trial.revision.number, trial.step, trial.message)
        trial = self._with_measurements(trial)
        journal = self._journal.with_trial(trial)
        try:
            self._site.journal.write(journal)
        except OSError:
            if trial.step not in _WAY_BACK:
                raise
        self._journal, self.trial = journal, trial

    def _with_measurements(self, trial: Trial) -> Trial:
        incidents = self._site.steering.incidents()
        if measured := availability.of_clients(self._site.meter.reading, incidents):
            trial = trial.changed(availability=measured)
        if incidents.lost and trial.steered:
            trial = trial.with_stand_in_lost(incidents.lost)
        return trial


def _secrets_of(folder: RevisionDir) -> list[bytes]:
    """Return the revision's secret files; all its files, if its record no longer says which those are."""
    try:
        return folder.secrets
    except (OSError, ValueError):
        return list(folder.files.values())
