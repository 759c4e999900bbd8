"""Tracks the API servers over time: which exist, what each last served, and since when they differ.

While a node is in a trial, a stand-in may answer at its address. That answer is not published as the server's
own. Clients do receive it, though, so the guards count it as one more server.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import NamedTuple

from lastgood.api.coverage import CoverageStatus
from lastgood.common.result import OK, Result, failed
from lastgood.coverage.compare import Difference, ServerView, differences, stale_apis
from lastgood.coverage.discovery import Key, Served, ServedType, built_in

# Each server learns of a new or deleted CRD by itself, and a busy one some seconds after the others.
CRD_GRACE = timedelta(seconds=15)
STALE_GRACE = timedelta(seconds=2)
# A server leaves the EndpointSlice both when it restarts and when it is removed.
LEAVE_GRACE = timedelta(minutes=1)
SOLE_SERVER_GRACE = timedelta(minutes=5)

_IN_TRIAL = "its node is in a trial, so a stand-in may answer at its address"
_NOT_READ = failed("the servers have not been read yet")


class Member(NamedTuple):
    """An API server, as its APIServerNode or the `kubernetes` EndpointSlice names it."""

    name: str
    address: str
    in_trial: bool = False
    ready_in_trial: bool = False  # from its agent, which probes the real server and not a stand-in


class Reading(NamedTuple):
    """What one successful read of a server's discovery returned."""

    version: str
    served: Served


@dataclass(frozen=True)
class Findings:
    """The servers, and the gaps and stale APIs that have outlasted their grace periods. This is published."""

    views: Sequence[ServerView]
    gaps: Mapping[Key, tuple[Difference, datetime]]
    stale: Mapping[str, tuple[list[str], datetime]]


@dataclass(frozen=True)
class ClientView:
    """What clients can get from the servers, including stand-ins. The guards decide on this."""

    views: Sequence[ServerView] = ()
    gaps: Sequence[Difference] = ()
    certainty: Result = _NOT_READ
    """Failed if there may be a gap that cannot be seen."""
    disruptions: int = 0
    """How often an address has failed to answer, or answered with different built-in types."""


def host_of(address: str) -> str:
    return address.rpartition(":")[0].strip("[]")


class ServerSet:
    def __init__(self, published: CoverageStatus) -> None:
        """Start from the published status, which is the only record of a server that is down."""
        self.members: dict[str, Member] = {}
        self._views = {view.name: view for view in _restored(published)}
        self._in_trial: dict[str, ServerView] = {}
        self._left: dict[str, datetime] = {}
        self._gap_since = {(gap.group_version, gap.resource): gap.since for gap in published.gaps}
        self._stale_since = {api.group_version: api.since for api in published.stale}
        self._disruptions = 0
        self._compared: tuple[list[Difference], list[Difference]] | None = None

    def set_members(self, announced: Sequence[Member], now: datetime) -> None:
        """Replace the list of servers. One that only the EndpointSlice named is kept for a grace period."""
        members = {member.name: member for member in announced}
        addresses = {member.address for member in announced}
        self._left = {
            name: self._left.get(name, now) if view.problem else now
            for name, view in self._views.items()
            if name == host_of(view.address) and name not in members and view.address not in addresses
        }
        for name, since in self._left.items():
            if self._views[name].served and now - since < self._grace(name):
                members[name] = Member(name, self._views[name].address)
        if members == self.members and members.keys() == self._views.keys():
            return
        by_address = {view.address: view for view in self._views.values()}
        views = {}
        for name, member in sorted(members.items()):
            view = self._views.get(name) or by_address.get(member.address) or ServerView(name, member.address)
            view = replace(view, name=name, address=member.address)
            views[name] = (
                replace(view, ready=member.ready_in_trial, problem=_IN_TRIAL, predates_trial=True)
                if member.in_trial
                else view
            )
        self._in_trial = {
            name: view for name, view in self._in_trial.items() if name in members and members[name].in_trial
        }
        self.members, self._views, self._compared = members, views, None

    def _grace(self, name: str) -> timedelta:
        """Return how long to remember a server that has left the EndpointSlice.

        The only server of a type is kept longer. Once it is forgotten, namespaces that still contain objects
        of that type can finish.
        """
        sole = any(gap.served_by == [name] for gap in self._compare()[0])
        return SOLE_SERVER_GRACE if sole else LEAVE_GRACE

    def record(self, name: str, answer: Reading | str, now: datetime) -> bool:
        """Store a server's reading, or the error from reading it. Return whether its view has changed.

        An error, or a change of the built-in types, also adds to `ClientView.disruptions`.
        """
        member = self.members[name]
        views = self._in_trial if member.in_trial else self._views
        old = views.get(name) or ServerView(f"{name} (in trial)", member.address)
        known = self._views[name].served
        if isinstance(answer, str) or not known or not _same_built_in_types(known, answer.served):
            self._disruptions += 1
        if isinstance(answer, str):
            views[name] = replace(old, ready=False, problem=answer, predates_trial=False)
            changed = old.problem != answer
        else:
            views[name] = ServerView(old.name, old.address, answer.version, True, answer.served, now, "")
            changed = (old.problem, old.version, old.served) != ("", answer.version, answer.served)
        if changed:
            self._compared = None
        return changed

    @property
    def disputed(self) -> set[str]:
        """Return the group/versions in which servers differ now, with no grace period."""
        return {gap.type.group_version for gap in self._compare()[1]}

    def assess(self, now: datetime) -> tuple[Findings, ClientView]:
        """Return the findings to publish, and the view on which the guards decide.

        This also starts the grace period of each new gap and stale API.
        """
        views = list(self._views.values())
        own, for_clients = self._compare()
        stale = stale_apis(views)
        self._gap_since = {
            gap.type.key: self._gap_since.get(gap.type.key, now) for gap in (*own, *for_clients)
        }
        self._stale_since = {name: self._stale_since.get(name, now) for name in stale}

        def counts(gap: Difference) -> bool:
            return built_in(gap.type.group_version) or now - self._gap_since[gap.type.key] >= CRD_GRACE

        findings = Findings(
            views,
            {gap.type.key: (gap, self._gap_since[gap.type.key]) for gap in own if counts(gap)},
            {
                name: (stale[name], since)
                for name, since in self._stale_since.items()
                if now - since >= STALE_GRACE
            },
        )
        gaps = list(filter(counts, for_clients))
        return findings, ClientView(self._all_views(), gaps, self._check_certainty(), self._disruptions)

    def _all_views(self) -> list[ServerView]:
        return [*self._views.values(), *(view for view in self._in_trial.values() if view.served)]

    def _compare(self) -> tuple[list[Difference], list[Difference]]:
        """Return two lists of the types in which the servers differ.

        The first compares the real servers. The second also counts whatever serves at the address of a node
        in a trial, which may be a stand-in.
        """
        if self._compared is None:
            own = differences(list(self._views.values()))
            self._compared = own, differences(self._all_views()) if self._in_trial else own
        return self._compared

    def _check_certainty(self) -> Result:
        """Check that every server's types are known, so that no gap can go unseen."""
        for view in self._views.values():
            if view.predates_trial:
                return failed(f"{view.name} is in a trial")
            if view.served is None:
                return failed(f"{view.name} has never been read")
        return OK if self._views else failed("no server is known")


def _same_built_in_types(one: Served, other: Served) -> bool:
    return one is other or not any(built_in(key[0]) for key in one.types.keys() ^ other.types.keys())


def _restored(status: CoverageStatus) -> list[ServerView]:
    """Return each server's view as the published status records it."""
    gaps = {(gap.group_version, gap.resource): gap for gap in status.gaps}
    types: dict[str, dict[Key, ServedType]] = {server.name: {} for server in status.servers}
    for entry in status.group_versions:
        for resource in entry.resources:
            each = ServedType(
                entry.group_version, resource.name, resource.kind, resource.namespaced, tuple(resource.verbs)
            )
            for name in types.keys() & (gaps.get(each.key) or entry).served_by:
                types[name][each.key] = each
    return [
        ServerView(
            server.name,
            server.address,
            server.version,
            served=Served(types[server.name]) if server.last_observed_time else None,
            observed=server.last_observed_time,
        )
        for server in status.servers
    ]
