"""Reads the discovery of one API server.

A starting server lists only some of its types, and does not say that the list is incomplete. So readiness is
checked before each read, and again afterwards if the types may have changed.
"""

import time
from collections.abc import Collection
from http import HTTPStatus

from lastgood.common.discovery import ACCEPT_BETA, ACCEPT_OWN_TYPES, is_aggregated
from lastgood.coverage.discovery import Served, built_in, from_aggregated, from_resource_list, united
from lastgood.coverage.servers import Reading
from lastgood.kube.client import ApiError, Client, Response
from lastgood.kube.tasks import together

_ACCEPT = f"{ACCEPT_OWN_TYPES},{ACCEPT_BETA},application/json"
_DEADLINE_SECONDS = 5.0
_REREAD_AT_ONCE = 16
_STALE_RETRY_SECONDS = 30.0


class NotReady(ApiError):
    """The server answers, but is starting or stopping, or cannot reach etcd. A starting one may say 403."""


class Reader:
    """Polls one server. It sends ETags, so an unchanged document costs only a 304."""

    def __init__(self, server: Client) -> None:
        self._server = server
        self._forget()

    def _forget(self) -> None:
        self._documents: dict[str, tuple[str, Served]] = {}
        self._old = _PerGroupVersion(self._server)
        self._last: Reading | None = None

    async def read(self, disputed: Collection[str] = ()) -> Reading:
        """Return the server's version and types. Raise NotReady unless the server is ready.

        `disputed` names the group/versions in which servers differ. A server without aggregated discovery is
        asked about those on every read.
        """
        try:
            return await self._read(disputed)
        except BaseException as error:
            self._forget()  # whatever answers next may be another process
            if isinstance(error, KeyError | TypeError | AttributeError):
                raise ApiError(f"its discovery is malformed: {error!r}") from error
            raise

    async def _read(self, disputed: Collection[str]) -> Reading:
        await require_ready(self._server)
        before = dict(self._documents)
        aggregated = await self._refresh("/apis") and await self._refresh("/api")
        if aggregated and self._last and before == self._documents:
            return self._last
        served = (
            united(part for _, part in self._documents.values())
            if aggregated
            else await self._old.read(disputed)
        )
        version = (await _get(self._server, "/version")).json()["gitVersion"]
        await require_ready(self._server)
        self._last = Reading(version, served)
        return self._last

    async def _refresh(self, path: str) -> bool:
        """Update one cached document, and return False if the server has no aggregated discovery."""
        known = {"If-None-Match": self._documents[path][0]} if path in self._documents else {}
        response = await _get(self._server, path, {"Accept": _ACCEPT, **known})
        if response.status == HTTPStatus.NOT_MODIFIED:
            return True
        document = response.json()
        if not is_aggregated(document):
            self._old.listed = {
                version["groupVersion"]
                for group in document.get("groups", [])
                for version in group["versions"]
            }
            return False
        self._documents[path] = response.headers.get("ETag", '""'), from_aggregated(document)
        return True


class _PerGroupVersion:
    """Reads a server before 1.27, which has neither aggregated discovery nor ETags.

    The first read asks for every group/version, and later reads refresh a few at a time. Such a server's list
    of groups reflects whichever server started last. So that list, like the server's index of paths, is used
    only to choose what to ask for. The answer for each group/version says whether it is served.
    """

    def __init__(self, server: Client) -> None:
        self.listed: set[str] = set()
        self._server = server
        self._indexed: set[str] | None = None
        self._parts: dict[str, Served] = {}
        self._asked: dict[str, float] = {}

    async def read(self, disputed: Collection[str]) -> Served:
        if self._indexed is None:
            index = await _get(self._server, "/")
            paths = index.json()["paths"] if index.status == HTTPStatus.OK else []
            self._indexed = {
                path.removeprefix("/apis/")
                for path in paths
                if path.startswith("/apis/") and path.count("/") == 3
            }
        serving = {name for name, part in self._parts.items() if part.types}
        names = {"v1", *self.listed, *self._indexed, *disputed, *serving}
        self._parts = {name: part for name, part in self._parts.items() if name in names}
        self._asked = {name: self._asked[name] for name in self._parts}
        resting = {
            name
            for name, part in self._parts.items()
            if part.stale and time.monotonic() - self._asked[name] < _STALE_RETRY_SECONDS
        }
        oldest = sorted(self._parts.keys() - resting, key=self._asked.__getitem__)[:_REREAD_AT_ONCE]
        due = sorted({*oldest, *disputed, *(names - self._parts.keys())} - resting)
        for start in range(0, len(due), _REREAD_AT_ONCE):
            batch = due[start : start + _REREAD_AT_ONCE]
            self._parts.update(zip(batch, await together(*map(self._ask, batch)), strict=True))
        return united(self._parts.values())

    async def _ask(self, group_version: str) -> Served:
        self._asked[group_version] = time.monotonic()
        try:
            response = await _get(
                self._server, "/api/v1" if group_version == "v1" else f"/apis/{group_version}"
            )
            if response.status == HTTPStatus.NOT_FOUND:
                return Served()
            return from_resource_list(group_version, response.json())
        except ApiError:
            if built_in(group_version):
                raise
            return Served(stale=frozenset({group_version}))


async def require_ready(server: Client) -> None:
    response = await _get(server, "/readyz")
    if response.status >= HTTPStatus.INTERNAL_SERVER_ERROR:
        raise NotReady("it is not ready")
    if response.status != HTTPStatus.OK:
        raise NotReady(f"GET /readyz: {response.status}")


async def _get(server: Client, path: str, headers: dict[str, str] | None = None) -> Response:
    return await server.request("GET", path, headers=headers, deadline=_DEADLINE_SECONDS)
