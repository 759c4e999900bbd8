"""What the guards cover, and when the garbage collector's may lift.

The garbage collector remembers that an owner was absent, so lifting its guard would only postpone the harm.
Only the leading controller manager runs one, its identity is unique to its process, and it exits when it
loses the lease. So once another identity leads than the one that led after the gap had closed, no wrong
verdict is left. Taking the lease for one lease duration brings that about, by the rules of the election.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto

from lastgood.api.base import GROUP
from lastgood.api.coverage import ANY
from lastgood.coverage.discovery import ServedType
from lastgood.coverage.servers import ClientView

# How long the servers must have agreed. It spans the pause between two nodes of a rollout.
SETTLE_SECONDS = 10.0
RETAKE_SECONDS = 120.0
LEASE_HOLDER = "lastgood"
RESTARTED_ANNOTATION = f"{GROUP}/controller-managers-restarted"
# A policy that runs out of its cost budget guards nothing.
_MAX_PARAMETER_BYTES = 32 * 1024


def owner_name(each: ServedType) -> str:
    """The garbage collector asks for an owner in the very version that the reference names."""
    return f"{each.group_version}/{each.kind}"


def any_owner_in(group_version: str) -> str:
    return f"{group_version}/{ANY}"


def owners_at_risk(client_view: ClientView) -> frozenset[str]:
    return bounded(owner_name(gap.type) for gap in client_view.gaps)


def contents_at_risk(client_view: ClientView) -> frozenset[str]:
    """The resources that a namespace's deletion would miss: some server has them in no version at all."""
    swept = {
        view.name: {each.name for each in view.served.types.values() if each.swept}
        for view in client_view.views
        if view.served and client_view.gaps
    }
    return bounded(
        gap.type.name
        for gap in client_view.gaps
        if gap.type.swept and any(gap.type.name not in swept[server] for server in gap.missing_on)
    )


def bounded(names: Iterable[str]) -> frozenset[str]:
    """These names, or the one that stands for all if they are too many for a policy's parameters."""
    unique = frozenset(names)
    return unique if sum(len(name) + 1 for name in unique) <= _MAX_PARAMETER_BYTES else frozenset({ANY})


def servers_by_resource(
    client_view: ClientView, names: frozenset[str]
) -> dict[str, Sequence[tuple[str, ServedType]]]:
    """For each of these resources that is served anywhere, where to list it, the likeliest server first."""
    found: dict[str, list[tuple[str, ServedType]]] = {}
    for view in sorted(client_view.views, key=lambda view: bool(view.problem)):
        served = view.served.types.values() if view.served else ()
        for name, each in {each.name: each for each in served if each.swept}.items():
            if name in names or ANY in names:
                found.setdefault(name, []).append((view.address, each))
    return dict(sorted(found.items()))


@dataclass(frozen=True)
class Precaution:
    """Owner types that were guarded for a rollout, and since then without an upset."""

    types: frozenset[str] = frozenset()
    disruptions: int = -1

    def widened(self, types: frozenset[str], client_view: ClientView) -> "Precaution":
        """Add types that were not guarded until now."""
        kept = self.types if self.disruptions == client_view.disruptions else frozenset()
        return Precaution(kept | types, client_view.disruptions)

    def was_needless(self, types: frozenset[str], client_view: ClientView) -> bool:
        """Whether every address answered as before all along. Then nobody was misled, and nobody restarts."""
        return types <= self.types and self.disruptions == client_view.disruptions


class RestartAction(Enum):
    WAIT = auto()
    TAKE_LEASE = auto()
    LIFT = auto()


@dataclass(frozen=True)
class RestartWait:
    """The wait for a new controller manager, which begins when the servers have settled."""

    leader: str = ""  # the first that was seen leading
    taken: float | None = None  # when its lease was taken

    def next(self, holder: str, now: float, *, may_take: bool) -> "tuple[Restart, Action]":
        """`holder` has the lease now; it is empty if nobody has, or if there is no lease."""
        if holder in ("", LEASE_HOLDER):
            return self, RestartAction.WAIT
        if self.leader and holder != self.leader:
            return self, RestartAction.LIFT
        # A leader that is slow to give up can win its lease back.
        due = self.taken is None or now - self.taken >= RETAKE_SECONDS
        return replace(
            self, leader=holder
        ), RestartAction.TAKE_LEASE if may_take and due else RestartAction.WAIT
