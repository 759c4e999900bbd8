"""Whether a new threshold would make kube-controller-manager delete finished pods that exist now."""

from collections.abc import Iterator
from itertools import chain, islice

from lastgood.components.controller_manager.pod_gc import THRESHOLD_FLAG, threshold_of
from lastgood.components.elected.api import METADATA_ONLY, Api
from lastgood.manifest.change import Change
from lastgood.manifest.risk import Risk, RiskKind


def deleted_pods(change: Change, api: Api) -> Iterator[Risk]:
    """Yield a risk if the threshold falls below the number of finished pods that exist now."""
    if (threshold := threshold_of(change.candidate)) >= threshold_of(change.running):
        return
    phases = ("Succeeded", "Failed")
    finished = chain(*(api.items("/api/v1/pods", f"status.phase={each}", METADATA_ONLY) for each in phases))
    if next(islice(finished, int(threshold), None), None):
        yield Risk(
            "finished-pods-deleted",
            f"the cluster has more finished pods than --{THRESHOLD_FLAG}={threshold}, so a leader would "
            "delete the oldest at once, with their logs",
            "Delete those that you do not need first",
            RiskKind.NODE,
        )
