"""Helpers that read why a rollout has stalled, and which risks it asks the admin to accept."""

import re

from lastgood.api.config import ConfigStatus
from testbed import QUICKEST, Cluster, condition


def why_stalled(status: ConfigStatus) -> tuple[str, str]:
    stalled = condition(status, "Stalled")
    return stalled.reason, stalled.message


def entries(status: ConfigStatus) -> list[str]:
    """Return the entries that the Stalled message says to add to spec.acceptRisks."""
    return re.findall(r'add "([^"]+)" to spec\.acceptRisks', condition(status, "Stalled").message)


def risks(status: ConfigStatus) -> list[str]:
    return [entry.partition(":")[0] for entry in entries(status)]


def empty_the_spec(cluster: Cluster) -> None:
    """Go back to an empty spec, and accept any risk in that, such as dropping an issuer that is in use."""
    cluster.configure({"rollout": QUICKEST})
    cluster.roll_out({"rollout": QUICKEST, "acceptRisks": entries(cluster.settle())})
