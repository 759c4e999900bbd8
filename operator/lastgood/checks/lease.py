"""A component's Lease, as client-go's leader election keeps it. Pure."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Self

from lastgood.api.base import Model
from lastgood.common.leases import PLACEHOLDER, TAKEN_ANNOTATION, taken_note
from lastgood.manifest.pod import Json

_JITTER = 2.2  # client-go waits for the retry period, and for up to 1.2 times as long again


class Election(Model):
    """Which Lease an instance competes for, and at what pace."""

    name: str
    namespace: str = "kube-system"
    lease_seconds: float = 15
    renew_deadline_seconds: float = 10
    retry_seconds: float = 2

    @property
    def longest_pause(self) -> float:
        """Return the most seconds between two of a standby's attempts to take the Lease."""
        return _JITTER * self.retry_seconds

    @property
    def overrun(self) -> float:
        """Return for how long a leader acts after its last renewal. client-go lets that exceed the Lease."""
        return self.retry_seconds + self.renew_deadline_seconds


@dataclass(frozen=True)
class Lease:
    document: Json = field(default_factory=dict)
    """Empty if the Lease does not exist."""

    @property
    def _spec(self) -> Json:
        return self.document.get("spec") or {}

    @property
    def _annotations(self) -> dict[str, str]:
        return self.document.get("metadata", {}).get("annotations") or {}

    @property
    def holder(self) -> str:
        return str(self._spec.get("holderIdentity") or "")

    @property
    def has_leader(self) -> bool:
        return self.holder not in ("", PLACEHOLDER)

    @property
    def renewal(self) -> tuple[str, str]:
        """Return a value that changes whenever the Lease is renewed or changes hands."""
        return self.holder, str(self._spec.get("renewTime"))

    @property
    def duration_seconds(self) -> int:
        return int(self._spec.get("leaseDurationSeconds") or 0)

    @property
    def is_coordinated(self) -> bool:
        """Return whether the API server chooses the leader. No instance then takes a free Lease."""
        return bool(self._spec.get("strategy"))

    def is_held_on(self, host_name: str) -> bool:
        return _is_of_host(self.holder, host_name)

    def was_taken_from(self, host_name: str) -> bool:
        """Return whether lastgood took it from an instance on that host, and at most one has led since."""
        holder, _, transitions = self._annotations.get(TAKEN_ANNOTATION, "").rpartition(" ")
        is_recent = transitions.isdecimal() and self._transitions - int(transitions) in (0, 1)
        return is_recent and _is_of_host(holder, host_name)

    def released(self) -> Self:
        """Return the Lease with no holder. The next instance that asks takes it."""
        return type(self)(self.document | {"spec": self._spec | {"holderIdentity": ""}})

    def with_placeholder(self, seconds: int, now: datetime, *, holder_is_dead: bool) -> Self:
        """Return the Lease as held by nobody for so many seconds. After that it is free again by itself."""
        moment = now.strftime("%Y-%m-%dT%H:%M:%S.%fZ")
        spec = {"holderIdentity": PLACEHOLDER, "leaseDurationSeconds": seconds, "renewTime": moment}
        annotations = dict(self._annotations)
        if holder_is_dead:
            annotations.pop(TAKEN_ANNOTATION, None)
        elif self.has_leader:
            annotations[TAKEN_ANNOTATION] = taken_note(self.holder, self._transitions)
        metadata = self.document["metadata"] | {"annotations": annotations}
        return type(self)(self.document | {"metadata": metadata, "spec": self._spec | spec})

    @property
    def _transitions(self) -> int:
        return int(self._spec.get("leaseTransitions") or 0)


def _is_of_host(identity: str, host_name: str) -> bool:
    # An identity is the host name and an id that is new for each process.
    return bool(host_name) and identity.rpartition("_")[0] == host_name
