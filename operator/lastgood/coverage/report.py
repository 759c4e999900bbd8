"""Builds the status of DiscoveryCoverage, and shortens it to fit its size limit."""

import json
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from datetime import datetime
from typing import Literal

from lastgood.api.base import Condition
from lastgood.api.coverage import (
    ANY,
    CONSISTENT,
    CoverageStatus,
    Gap,
    GroupVersion,
    Guards,
    Resource,
    Server,
    StaleAPI,
)
from lastgood.common.text import few
from lastgood.coverage.compare import ServerView, without_deleted_types
from lastgood.coverage.discovery import built_in, united
from lastgood.coverage.servers import Findings

MAX_BYTES = 512 * 1024
MAX_LISTED = 20


def report(
    findings: Findings,
    guards: Guards,
    blocked: Mapping[str, Sequence[str]],
    earlier: Sequence[Condition],
    now: datetime,
) -> CoverageStatus:
    """Return the status for these findings.

    `blocked` maps each stale aggregated API to the namespaces that it keeps from finishing.
    """
    status = CoverageStatus(
        servers=[
            Server(
                name=view.name,
                address=view.address,
                version=view.version,
                ready=view.ready,
                last_observed_time=view.observed,
                message=view.problem,
            )
            for view in findings.views
        ],
        group_versions=_group_versions(findings.views),
        gaps=[
            Gap(
                group_version=group_version,
                resource=resource,
                served_by=gap.served_by,
                missing_on=gap.missing_on,
                unknown_on=gap.unknown_on,
                since=since,
            )
            for (group_version, resource), (gap, since) in findings.gaps.items()
        ],
        stale=[
            StaleAPI(
                group_version=name,
                servers=servers,
                since=since,
                api_service=".".join(reversed(name.split("/"))),
                held_namespaces=sorted(blocked.get(name, ()))[:MAX_LISTED],
                held_namespace_count=len(blocked.get(name, ())),
            )
            for name, (servers, since) in findings.stale.items()
        ],
        guards=guards,
        conditions=[_condition(findings, earlier, now)],
    )
    for shorter in _abridgements(status):
        if size(shorter) <= MAX_BYTES:
            break
    return shorter


def size(status: CoverageStatus) -> int:
    return len(json.dumps(status.wire(), separators=(",", ":")))


def _group_versions(views: Sequence[ServerView]) -> list[GroupVersion]:
    sets = {view.name: view.served for view in without_deleted_types(views) if view.served}
    offered = {name: {key[0] for key in served.types} for name, served in sets.items()}
    resources: dict[str, list[Resource]] = {}
    for each in sorted(united(sets.values()).types.values()):
        resources.setdefault(each.group_version, []).append(
            Resource(name=each.resource, kind=each.kind, namespaced=each.namespaced, verbs=list(each.verbs))
        )
    return [
        GroupVersion(
            group_version=group_version,
            served_by=[name for name in sets if group_version in offered[name]],
            resources=listed,
        )
        for group_version, listed in resources.items()
    ]


def _condition(findings: Findings, earlier: Sequence[Condition], now: datetime) -> Condition:
    status, reason, message = _consistency(findings)
    same = (old.last_transition_time for old in earlier if (old.type, old.status) == (CONSISTENT, status))
    return Condition(
        type=CONSISTENT, status=status, reason=reason, message=message, last_transition_time=next(same, now)
    )


def _consistency(findings: Findings) -> tuple[Literal["True", "False", "Unknown"], str, str]:
    """Return the status, reason and message of the condition that says whether the servers agree."""
    if not findings.views:
        return "Unknown", "NoServers", "neither a node nor the kubernetes EndpointSlice names a server"
    unread = {view.name: view.problem for view in findings.views if view.problem}
    gaps = [gap for gap, _ in findings.gaps.values()]
    if certain := [gap for gap in gaps if {*gap.served_by} - {*unread} and {*gap.missing_on} - {*unread}]:
        lacking = sorted({name for gap in certain for name in gap.missing_on})
        types = [" ".join(gap.type.key) for gap in certain]
        return "False", "ServersDiffer", f"{few(types)} missing on {few(lacking)}"
    if unread:
        reasons = [f"cannot read {name}: {problem}" for name, problem in unread.items()]
        return "Unknown", "ServerUnreadable", "; ".join(reasons[:3])
    return "True", "ServersAgree", "every server serves the same types"


def _abridgements(status: CoverageStatus) -> Iterator[CoverageStatus]:
    """Yield the status, and then shorter and shorter versions of it.

    Built-in types are always listed in full. They are few, and a restarted operator has no other record of
    what an unavailable server serves.
    """
    yield status

    def abridged(what: str) -> CoverageStatus:
        message = f"to stay under {MAX_BYTES // 1024} KiB, {what}"
        return status.changed(abridged=message)

    in_gap = {gap.group_version for gap in status.gaps}
    without_resources = [
        entry
        if built_in(entry.group_version) or entry.group_version in in_gap
        else entry.changed(resources=[])
        for entry in status.group_versions
    ]
    yield abridged("fully covered groups that are not built in list no resources").changed(
        group_versions=without_resources
    )

    own = [entry for entry in status.group_versions if built_in(entry.group_version)]
    only_own = "only built-in groups are listed"
    yield abridged(only_own).changed(group_versions=own)

    by_group = _merged(status.gaps, lambda gap: gap.group_version)
    yield abridged(f'{only_own}, and like gaps of another group are merged as "*"').changed(
        group_versions=own, gaps=by_group
    )

    gaps = _merged(status.gaps, lambda _: ANY)
    merged = f'{only_own}, and like gaps of all other groups are merged as "*"'
    yield abridged(merged).changed(group_versions=own, gaps=gaps)
    yield abridged(f"{merged}; {MAX_LISTED} of {len(status.stale)} stale APIs are listed").changed(
        group_versions=own, gaps=gaps, stale=status.stale[:MAX_LISTED]
    )


def _merged(gaps: Sequence[Gap], scope: Callable[[Gap], str]) -> list[Gap]:
    """Return the gaps, with those of the same scope and servers merged. Built-in types are not merged."""
    merged: dict[Hashable, Gap] = {}
    for gap in sorted(gaps, key=lambda gap: gap.since):
        if built_in(gap.group_version):
            merged[gap.group_version, gap.resource] = gap
        else:
            alike = (scope(gap), tuple(gap.served_by), tuple(gap.missing_on))
            merged.setdefault(alike, gap.changed(group_version=scope(gap), resource=ANY))
    return list(merged.values())
