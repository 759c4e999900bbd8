"""Reads the running server's objects and counters for an inspection, within limits of size and time."""

import re
from collections.abc import Iterator
from http import HTTPStatus
from typing import Any, NamedTuple
from urllib.parse import urlencode

from lastgood.checks.credentials import Identity
from lastgood.checks.http import JSON, Deadline, Reply, no_answer
from lastgood.checks.session import CheckSession, Request
from lastgood.common.discovery import ACCEPT_OWN_TYPES, DiscoveredVersion, is_aggregated, parse_aggregated
from lastgood.manifest.pod import Json

METADATA_ONLY = "application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1"
LOGINS = "apiserver_authentication_jwt_authenticator_latency_seconds_count"
DECISIONS = "apiserver_authorization_decisions_total"
REQUESTS = "apiserver_request_total"
CALLS = "rest_client_requests_total"

_COUNTERS = tuple(f"{name}{{".encode() for name in (LOGINS, DECISIONS, REQUESTS, CALLS))
_LABEL = re.compile(r'(\w+)="((?:[^"\\]|\\.)*)"')
_PAGE, _MOST_PAGES = 250, 80
_SLOW_DEADLINES = 3  # a large cluster has many megabytes of metrics
_ALL_DEADLINES = 4


class Sample(NamedTuple):
    name: str
    labels: dict[str, str]
    value: float


class ServerReader:
    """Asks as the node's admin. What it could not read is listed in `gaps`, and never raises."""

    def __init__(self, session: CheckSession) -> None:
        self.session = session
        self.gaps: list[str] = []
        self._deadline = Deadline(_ALL_DEADLINES * session.deadline_seconds)
        self._samples: list[Sample] | None = None
        self._has_read_metrics = False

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
        if not self._has_read_metrics:
            self._samples, self._has_read_metrics = self._read_metrics(), True
        if self._samples is None:
            return None
        return [
            each
            for each in self._samples
            if each.name == name and each.value and labels.items() <= each.labels.items()
        ]

    def _read_metrics(self) -> list[Sample] | None:
        reply = no_answer(self.session.lack(Identity.ADMIN))
        # super-admin.conf still gets an answer while an authorization webhook fails everyone else.
        for who in self.session.known(Identity.ADMIN, Identity.SUPER_ADMIN):
            with self.session.connect(who) as connection:
                seconds = _SLOW_DEADLINES * self.session.deadline_seconds
                reply = connection.request("/metrics", seconds, accept="text/plain", only_lines=_COUNTERS)
            if reply.ok:
                return [_sample(line) for line in reply.text.splitlines()]
        self.note_gap("the server's metrics", reply)
        return None


def _sample(line: str) -> Sample:
    return Sample(line.partition("{")[0], dict(_LABEL.findall(line)), float(line.rpartition(" ")[2]))


def name_of(item: Json) -> str:
    """Return an object's name, behind its namespace if it has one."""
    metadata = item["metadata"]
    return "/".join(filter(None, (metadata.get("namespace"), metadata["name"])))
