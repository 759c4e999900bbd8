"""Looks in the servers' counters and logs for a new kind of error that keeps happening.

A server reports errors while it starts that end by themselves. So a new kind must recur in two spans of
time in a row. A server that has no new kind is not waited for.
"""

from dataclasses import dataclass

from lastgood.checks.errors import ServerError, new_kinds, recurring
from lastgood.checks.results import CheckResults, Regression, error_regression
from lastgood.components.base import ErrorLog, ServerProbe
from lastgood.host.clock import Clock
from lastgood.host.kubelet import Kubelet
from lastgood.manifest.pod import Manifest
from lastgood.node.store.journal import Trial

_SPANS, _SPAN_SECONDS = 2, 12  # the slowest of the server's loops runs every 10 s


@dataclass(frozen=True)
class ErrorWatch:
    probe: ServerProbe
    log: ErrorLog
    kubelet: Kubelet
    clock: Clock

    def with_logged(self, results: CheckResults, server: Manifest) -> CheckResults:
        """Return a round's results with what the server's log adds. Without a log, no errors are known."""
        pods = self.kubelet.pods(server)
        log = pods[-1].log() if pods else []
        results = results.changed(warnings=[self.log.with_logged_cause(w, log) for w in results.warnings])
        if results.errors is None or not pods:
            return results.changed(errors=None)
        return results.changed(errors=[*results.errors, *self.log.logged_errors(log)])

    def regression(self, trial: Trial, server: Manifest, after: CheckResults) -> Regression | None:
        """Return the regression if the server keeps having errors that the old one never had."""
        known = trial.before.errors if trial.before else None
        suspects = [] if known is None else new_kinds(known, after.errors or [])
        for _ in range(_SPANS):
            if error_regression(suspects, trial.change, trial.accept_risks):
                suspects = self._wait_for_recurrence(trial, server, suspects)
        return error_regression(suspects, trial.change, trial.accept_risks)

    def _wait_for_recurrence(
        self, trial: Trial, server: Manifest, suspects: list[ServerError]
    ) -> list[ServerError]:
        """Return the errors that happen again within a span. A round of checks ends it."""
        self.clock.sleep_allowing_for_load(_SPAN_SECONDS, every=1)
        results = self.probe.run_checks(server, trial.before)
        return recurring(suspects, self.with_logged(results, server).errors or []) if results else []
