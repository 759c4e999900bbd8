"""Reads the running server's objects and counters for an inspection, within limits of size and time."""

from collections.abc import Iterator
from functools import cached_property
from http import HTTPStatus
from typing import Any
from urllib.parse import urlencode

from lastgood.checks.credentials import Identity
from lastgood.checks.http import JSON, Deadline, Reply, no_answer
from lastgood.checks.session import CheckSession, Request
from lastgood.common.discovery import ACCEPT_OWN_TYPES, DiscoveredVersion, is_aggregated, parse_aggregated
from lastgood.components.apiserver.metric_names import CALLS, DECISIONS, LOGINS, REQUESTS
from lastgood.components.common.metrics import DEADLINES, Metrics, Sample, read_metrics
from lastgood.manifest.pod import Json

METADATA_ONLY = "application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1"

_COUNTERS = (LOGINS, DECISIONS, REQUESTS, CALLS)
_PAGE, _MOST_PAGES = 250, 80
_ALL_DEADLINES = 4


class ServerReader:
    """Asks as the node's admin. What it could not read is listed in `gaps`, and never raises."""

    def __init__(self, session: CheckSession) -> None:
        self.session = session
        self.gaps: list[str] = []
        self._deadline = Deadline(_ALL_DEADLINES * session.deadline_seconds)

    @property
    def is_out_of_time(self) -> bool:
        return self._deadline.has_passed

    def request(self, path: str, method: str = "GET", body: object = None, accept: str = JSON) -> Reply:
        if self.is_out_of_time:
            return no_answer("the inspection ran out of time")
        if not self.admin:
            return no_answer(self.session.lack(Identity.ADMIN))
        return self.session.request(Request(self.admin, path, method, body, accept))

    @property
    def admin(self) -> Identity | None:
        return next(iter(self.session.known(Identity.ADMIN, Identity.SUPER_ADMIN)), None)

    def note_gap(self, what: str, reply: Reply) -> None:
        """Record that something could not be read. An error's body may be a webhook's, and is left out."""
        why = f"the server answered {reply.status}" if reply.status else reply.text
        self.gaps.append(f"{what} ({why})")

    def items(self, path: str, accept: str = JSON, **selectors: str) -> Iterator[Json]:
        """Yield the objects of a list, page by page, up to 20,000. A type that is not served has none."""
        query: dict[str, Any] = {"limit": _PAGE, **selectors}
        plural = path.rpartition("/")[2]
        for _ in range(_MOST_PAGES):
            reply = self.request(f"{path}?{urlencode(query)}", accept=accept)
            if not reply.ok:
                if reply.status != HTTPStatus.NOT_FOUND:
                    self.note_gap(f"the {plural}", reply)
                return
            page = reply.json()
            yield from page.get("items") or []
            if not (token := page.get("metadata", {}).get("continue")):
                return
            query["continue"] = token
        self.gaps.append(f"the {plural} after the first {_PAGE * _MOST_PAGES:,}")

    def discovery(self) -> list[DiscoveredVersion]:
        """Return every version of the named groups, with each group's preferred version first."""
        reply = self.request("/apis", accept=ACCEPT_OWN_TYPES)
        if not is_aggregated(document := reply.json()):
            self.note_gap("the types in discovery", reply)
            return []
        return parse_aggregated(document)

    def counters(self, name: str, /, **labels: str) -> list[Sample] | None:
        """Return the samples above zero that have these labels, or None if the metrics cannot be read."""
        return self._metrics.of(name, **labels) if self._metrics else None

    @cached_property
    def _metrics(self) -> Metrics | None:
        session = self.session
        seconds = DEADLINES * session.deadline_seconds
        if not (metrics := read_metrics(session.address, session.credentials, _COUNTERS, seconds)):
            self.gaps.append("the server's metrics (no admin of the node could read them)")
        return metrics


def name_of(item: Json) -> str:
    """Return an object's name, behind its namespace if it has one."""
    metadata = item["metadata"]
    return "/".join(filter(None, (metadata.get("namespace"), metadata["name"])))
