"""How many finished pods kube-controller-manager keeps, and how many a new threshold would delete."""

import math
from collections.abc import Iterator
from itertools import chain, islice

from lastgood.components.elected.api import METADATA_ONLY, Api
from lastgood.manifest.change import Change
from lastgood.manifest.effective_config import EffectiveConfig
from lastgood.manifest.risk import Risk, RiskKind
from lastgood.manifest.yaml_scalars import parse_unquoted

_FLAG = "terminated-pod-gc-threshold"


def threshold_of(config: EffectiveConfig) -> float:
    """Return how many finished pods are kept. It is infinite if none is ever deleted."""
    # Go reads a flag's integer as it does one in YAML, so 0100 is 64. The pre-flight refuses anything else.
    threshold = parse_unquoted(config.value(_FLAG, "12500"))
    return threshold if type(threshold) is int and threshold > 0 else math.inf


def deleted_pods(change: Change, api: Api) -> Iterator[Risk]:
    """Yield a risk if the threshold falls below the number of finished pods that exist now."""
    if (threshold := threshold_of(change.candidate)) >= threshold_of(change.running):
        return
    phases = ("Succeeded", "Failed")
    finished = chain(*(api.items("/api/v1/pods", f"status.phase={each}", METADATA_ONLY) for each in phases))
    if next(islice(finished, int(threshold), None), None):
        yield Risk(
            "finished-pods-deleted",
            f"the cluster has more finished pods than --{_FLAG}={threshold}, so a leader would delete the "
            "oldest at once, with their logs",
            "Delete those that you do not need first",
            RiskKind.NODE,
        )
