"""Whether a server that works may be replaced although no stand-in answers for it.

A stand-in that runs proves that the last known good configuration still starts. Without one, a file may have
gone since the running server read it, and that process is then the only working server that there is.
"""

from lastgood.api.config import StandIn
from lastgood.host import container_log
from lastgood.manifest.risk import Risk, entry_of
from lastgood.node.store.journal import Trial
from lastgood.node.trial.blame import ServerFailure, Symptom

_NO_FALLBACK = "no-fallback"


def real_server_would_meet(finding: ServerFailure | None) -> bool:
    """Return whether a second server failed of its configuration, and not of being the second, or slow."""
    if not finding or finding.symptom is not Symptom.EXITED:
        return False
    # The running server keeps its connections to etcd after its certificate has expired.
    return not container_log.timed_out(finding.log) or container_log.failed_tls_with_etcd(finding.log)


def is_waived(trial: Trial) -> bool:
    return entry_of(_NO_FALLBACK, trial.change) in trial.accept_risks


def refusal(trial: Trial, cannot_start: str) -> str:
    """Return why the swap is refused, if it is. `cannot_start` is what is wrong with the fallback."""
    if cannot_start and not is_waived(trial):
        reason = (
            "the running server could not start again, so there would be no way back if this revision "
            f"failed: {cannot_start}"
        )
        safe_way = "Fix that on the node first; if a file has moved, put a copy at its old path"
        return Risk(_NO_FALLBACK, reason, safe_way).refusal(trial.change).message
    if trial.options.stand_in is StandIn.ALWAYS:
        return (
            f"spec.rollout.standIn is Always, but the stand-in was {trial.stand_in}. "
            "Fix that, or set it to Auto to accept an outage"
        )
    return ""
