"""The one rule that comes after pre-flight, and so runs in the monitor.

A key file that lastgood cannot read or understand is left for the server to reject. If the server takes it
instead, none of the key rules has seen what it would write with.
"""

from collections.abc import Collection

from lastgood.api.node import Keys
from lastgood.manifest.risk import Risk, RiskKind, RuleRefusal

_FLAGS = {"encryption": "--encryption-provider-config", "token-key": "the service account key flags"}


def unreadable_keys(
    running: Keys, candidate: Keys, change: str, accepted: Collection[str]
) -> RuleRefusal | None:
    """Return a refusal if the server accepted key files that lastgood cannot read, and otherwise None."""
    before, after = ({line.partition(" ")[0] for line in keys.reads} for keys in (running, candidate))
    if not (flags := [flag for kind, flag in _FLAGS.items() if kind in before - after]):
        return None
    refusal = Risk(
        "unseen-keys",
        f"the server accepts the files of {' and '.join(flags)}, but the agent cannot read or understand "
        "them, so nobody knows whether going back would be safe",
        "Bring them in through spec.files, as plain YAML and PEM",
        RiskKind.NODE,
    ).refusal(change)
    return None if refusal.entry in accepted else refusal
