"""How an instance takes part in its election, and the rules that keep an election sound. Pure."""

from collections.abc import Iterator

from lastgood.checks.lease import Election
from lastgood.components.common.documents import field_of, seconds_of
from lastgood.manifest.effective_config import EffectiveConfig
from lastgood.manifest.risk import Risk

_SHORTEST_RENEW_SECONDS = 5  # an election in etcd, or the restart of an API server, can take about as long


def election_of(config: EffectiveConfig, name: str, section: object = None) -> Election | None:
    """Return the election, or None if it is off. A flag wins over the `section` of a configuration file."""

    def setting(flag: str, field: str, default: str) -> str:
        in_file = field_of(section, field)
        return config.value(f"leader-elect-{flag}", str(in_file or default))

    def seconds(flag: str, field: str, default: int) -> float:
        # In the file, zero stands for the default. The pre-flight refuses it in a flag, and anything less.
        given = seconds_of(setting(flag, field, ""))
        return given if given > 0 else default

    if not config.is_on("leader-elect", default=field_of(section, "leaderElect") is not False):
        return None
    return Election(
        name=setting("resource-name", "resourceName", name),
        namespace=setting("resource-namespace", "resourceNamespace", "kube-system"),
        lease_seconds=seconds("lease-duration", "leaseDuration", 15),
        renew_deadline_seconds=seconds("renew-deadline", "renewDeadline", 10),
        retry_seconds=seconds("retry-period", "retryPeriod", 2),
    )


def election_risks(running: Election | None, candidate: Election | None) -> Iterator[Risk]:
    if running and not candidate:
        yield Risk(
            "second-leader",
            "leader election would be off, so this instance would act beside the leader on any other "
            "control-plane node, now or after one joins",
            "Leave leader-elect on",
        )
    if not candidate:
        return
    if running and (running.namespace, running.name) != (candidate.namespace, candidate.name):
        yield Risk(
            "second-leader",
            f"it would compete for the Lease {candidate.namespace}/{candidate.name}, and so act beside the "
            f"holder of {running.namespace}/{running.name}",
            "Keep the Lease's name and namespace",
        )
    if candidate.overrun > candidate.lease_seconds and candidate != running:
        yield Risk(
            "second-leader",
            f"a leader that cannot renew would act for {candidate.overrun:g} s more, and another could take "
            f"over after {candidate.lease_seconds:g} s",
            "Keep the lease duration at the sum of the renew deadline and the retry period, or above",
        )
    seconds = candidate.renew_deadline_seconds
    if seconds < _SHORTEST_RENEW_SECONDS and not (running and running.renew_deadline_seconds <= seconds):
        yield Risk(
            "short-renew-deadline",
            f"with a renew deadline of {seconds:g} s, the leader would exit whenever the API is slow for "
            "that long, which a short trial does not show",
            f"Keep leader-elect-renew-deadline at {_SHORTEST_RENEW_SECONDS}s or more; the default is 10s",
        )
