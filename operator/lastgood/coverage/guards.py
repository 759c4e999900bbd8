"""Decides which types the guards cover, and when the garbage collector's guard may be lifted.

The garbage collector caches that an owner was absent. If its guard were lifted as soon as a gap closed, it
would still delete that owner's dependents. So kube-controller-manager must restart first.

Only the leading controller manager collects garbage, its identity is unique to its process, and it exits when
it loses its Lease. So the cache is gone once the Lease has another holder than it had after the gap closed.
lastgood brings that about by taking the Lease for one lease duration.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto

from lastgood.api.base import GROUP
from lastgood.api.coverage import ANY
from lastgood.common.leases import PLACEHOLDER
from lastgood.coverage.discovery import ServedType
from lastgood.coverage.servers import ClientView

# How long the servers must have agreed. It spans the pause between two nodes of a rollout.
SETTLE_SECONDS = 10.0
RETAKE_SECONDS = 120.0
RESTARTED_ANNOTATION = f"{GROUP}/controller-managers-restarted"
# A policy that runs out of its cost budget guards nothing.
_MAX_PARAMETER_BYTES = 32 * 1024


def owner_name(each: ServedType) -> str:
    """Return the name under which an owner's type is guarded, such as `apps/v1/DaemonSet`.

    It includes the version, since the garbage collector looks up the exact version in an owner reference.
    """
    return f"{each.group_version}/{each.kind}"


def any_owner_in(group_version: str) -> str:
    return f"{group_version}/{ANY}"


def owners_at_risk(client_view: ClientView) -> frozenset[str]:
    """Return the types whose objects the garbage collector could wrongly take for deleted."""
    return bounded(owner_name(gap.type) for gap in client_view.gaps)


def contents_at_risk(client_view: ClientView) -> frozenset[str]:
    """Return the resources that deleting a namespace could miss: some server lacks all their versions."""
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
    """Return the names, or only the wildcard if they are too many for a policy's parameters."""
    unique = frozenset(names)
    return unique if sum(len(name) + 1 for name in unique) <= _MAX_PARAMETER_BYTES else frozenset({ANY})


def servers_by_resource(
    client_view: ClientView, names: frozenset[str]
) -> dict[str, Sequence[tuple[str, ServedType]]]:
    """Return the addresses at which each of these resources can be listed, with readable servers first."""
    found: dict[str, list[tuple[str, ServedType]]] = {}
    for view in sorted(client_view.views, key=lambda view: bool(view.problem)):
        served = view.served.types.values() if view.served else ()
        for name, each in {each.name: each for each in served if each.swept}.items():
            if name in names or ANY in names:
                found.setdefault(name, []).append((view.address, each))
    return dict(sorted(found.items()))


@dataclass(frozen=True)
class Precaution:
    """The owner types that were guarded ahead of a trial, and the count of disruptions at that time."""

    types: frozenset[str] = frozenset()
    disruptions: int = -1

    def widened(self, types: frozenset[str], client_view: ClientView) -> "Precaution":
        """Return a precaution that adds these types. Earlier types are dropped if there was a disruption."""
        kept = self.types if self.disruptions == client_view.disruptions else frozenset()
        return Precaution(kept | types, client_view.disruptions)

    def was_needless(self, types: frozenset[str], client_view: ClientView) -> bool:
        """Return whether no server has failed to answer or changed its types since these were guarded.

        In that case the garbage collector got no wrong answer, and does not need a restart.
        """
        return types <= self.types and self.disruptions == client_view.disruptions


class RestartAction(Enum):
    WAIT = auto()
    TAKE_LEASE = auto()
    LIFT = auto()


@dataclass(frozen=True)
class RestartWait:
    """The wait for a new kube-controller-manager, which begins once the servers have agreed for a while."""

    leader: str = ""  # the first holder of the Lease that was seen
    taken: float | None = None  # when its lease was taken

    def next(self, holder: str, now: float, *, may_take: bool) -> "tuple[RestartWait, RestartAction]":
        """Return the new state of the wait, and what to do now.

        `holder` is the current holder of the Lease. It is empty if there is no holder or no Lease.
        """
        if holder in ("", PLACEHOLDER):
            return self, RestartAction.WAIT
        if self.leader and holder != self.leader:
            return self, RestartAction.LIFT
        # A leader that is slow to give up can win its lease back.
        due = self.taken is None or now - self.taken >= RETAKE_SECONDS
        return replace(
            self, leader=holder
        ), RestartAction.TAKE_LEASE if may_take and due else RestartAction.WAIT
