"""The kube-apiserver settings of other distributions, as specs. lastgood must stop none of them.

Each file names its sources, and says what it leaves out. That the rest is harmless is model-labelled.

A distribution makes its own encryption keys. The sets that encrypt use those of examples/encryption instead,
and follow its first step, since every server must read with a key before any writes with it.
"""

from pathlib import Path
from typing import Any

import yaml

GOOD_SETS: dict[str, dict[str, Any]] = {
    file.stem: yaml.safe_load(file.read_text()) for file in sorted(Path(__file__).parent.glob("*.yaml"))
}
TRUE_WARNINGS = {
    "gardener": {"AuditPolicyRecordsNothing"},
    "kubespray": {"PodsChanged"},  # by AlwaysPullImages
    "openshift": {"PodsChanged"},  # by PodTolerationRestriction
}


def encrypts(spec: dict[str, Any]) -> bool:
    return "encryption-provider-config" in spec["args"]
