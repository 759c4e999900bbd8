"""Whether a working server may be replaced although no stand-in answers for it. Pure.

A stand-in that runs proves that the last known good configuration still starts. Without one, a file may have
gone since the running server read it, and that process is then the only working server that there is.
"""

from lastgood.api.config import StandIn
from lastgood.common.result import OK, Result, failed
from lastgood.components.base import LogReader
from lastgood.host import container_log
from lastgood.manifest.risk import Risk, entry_of
from lastgood.node.store.journal import Trial
from lastgood.node.trial.blame import ServerFailure, Symptom

_NO_FALLBACK = "no-fallback"


def real_server_would_fail_too(failure: ServerFailure, log: LogReader) -> bool:
    """Return whether a stand-in or a pre-flight exited with an error that the real server would meet too.

    A timeout, a taken port or short memory does not count.
    """
    if failure.symptom is not Symptom.EXITED:
        return False
    # The running server keeps its connections to the dependency after a certificate has expired.
    return not container_log.timed_out(failure.log) or log.was_rejected_by_dependency(failure.log)


def accepts_no_fallback(trial: Trial) -> bool:
    return entry_of(_NO_FALLBACK, trial.change) in trial.accept_risks


def may_swap_without_stand_in(trial: Trial, fallback_starts: Result) -> Result:
    if not fallback_starts.ok and not accepts_no_fallback(trial):
        reason = (
            "the running server could not start again, so there would be no way back if this revision "
            f"failed: {fallback_starts.message}"
        )
        safe_way = "Fix that on the node first; if a file has moved, put a copy at its old path"
        return failed(Risk(_NO_FALLBACK, reason, safe_way).refusal(trial.change).message)
    if trial.options.stand_in is StandIn.ALWAYS:
        return failed(
            f"spec.rollout.standIn is Always, but the stand-in was {trial.stand_in}. "
            "Fix that, or set it to Auto to accept an outage"
        )
    return OK
