"""How many finished pods kube-controller-manager keeps."""

import math

from lastgood.manifest.effective_config import EffectiveConfig
from lastgood.manifest.yaml_scalars import parse_unquoted

THRESHOLD_FLAG = "terminated-pod-gc-threshold"


def threshold_of(config: EffectiveConfig) -> float:
    """Return how many finished pods are kept. It is infinite if none is ever deleted."""
    # Go reads a flag's integer as it does one in YAML, so 0100 is 64. The pre-flight refuses anything else.
    threshold = parse_unquoted(config.value(THRESHOLD_FLAG, "12500"))
    return threshold if type(threshold) is int and threshold > 0 else math.inf
