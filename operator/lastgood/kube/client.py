"""A client for the Kubernetes API that works on plain JSON, with a deadline on every call.

Only the official client's raw calls are used: its typed API classes cost 24 MiB and seconds of start-up.
No write is retried here. After a failure the caller reads the state again, so it never repeats a stale one.
"""

import asyncio
import copy
import json
import os
import ssl
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from http import HTTPStatus
from typing import Any
from urllib.parse import urlencode

import aiohttp
import yaml
from kubernetes.aio.client import Configuration
from kubernetes.aio.client.rest import RESTClientObject
from kubernetes.aio.config import (
    ConfigException,
    list_kube_config_contexts,
    load_incluster_config,
    load_kube_config,
)

from lastgood.kube.resources import ResourceType

Json = dict[str, Any]
# Awaited before each write. It returns how many seconds the write may take, or raises an ApiError.
WriteGate = Callable[[], Awaitable[float]]

DEADLINE_SECONDS = 10.0
_READ_ATTEMPTS = 10
_RETRY_AFTER_SECONDS = 1.0  # what a server asks for while its cache fills
# The API server takes the name of a write's field manager from the user agent.
MANAGER = "lastgood"
METADATA_ONLY = "application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1"


class ApiError(Exception):
    """A call failed. Unless a subclass says otherwise, the server understood the request and refused it."""


class Unreachable(ApiError):
    """There was no answer in time, or it was 429 or 5xx. A write may still have been applied."""


class Denied(ApiError):
    """401 or 403. A starting server can return these even if the caller has the right."""


class NotFound(ApiError):
    """404."""


class Conflict(ApiError):
    """409: the object has changed since it was read, or it exists already."""


class AlreadyExists(Conflict):
    """409 to a create: the name is taken."""


class NoCredentials(Exception):
    """Neither a kubeconfig nor a service account says how to reach a cluster."""


_ERRORS = {401: Denied, 403: Denied, 404: NotFound, 409: Conflict, 429: Unreachable}


@dataclass(frozen=True)
class Response:
    request: str
    status: int
    headers: Mapping[str, str]
    body: bytes

    def json(self) -> Json:
        """Return the body of a successful response, or raise the ApiError that matches the status."""
        document = self.document()
        if self.status >= HTTPStatus.MULTIPLE_CHOICES:
            error = _ERRORS.get(self.status, Unreachable if self.status >= 500 else ApiError)
            if error is Conflict and document.get("reason") == "AlreadyExists":
                error = AlreadyExists
            raise error(f"{self.request}: {self.status} {document.get('message', '')}".rstrip())
        if not document:
            raise Unreachable(f"{self.request}: the answer is not from a Kubernetes API")
        return document

    def document(self) -> Json:
        """Return the body whatever the status, or {} if it is not JSON, like a load balancer's error page."""
        try:
            document = json.loads(self.body)
        except ValueError:
            return {}
        return document if isinstance(document, dict) else {}


class Client:
    """A connection to a cluster, or to one of its servers. Bodies need no apiVersion or kind."""

    def __init__(self, configuration: Configuration, credentials: Configuration | None = None) -> None:
        # HTTPS_PROXY is set on many nodes, and a proxy cannot reach the control plane's own addresses.
        configuration.client_session_kwargs = {"trust_env": False}
        # Python 3.13 would refuse older clusters' CAs, which every Kubernetes component accepts.
        configuration.disable_strict_ssl_verification = True
        self._configuration = credentials or configuration
        self._rest = RESTClientObject(configuration)
        self.server: str = configuration.host
        self.tls_server_name: str | None = configuration.tls_server_name
        self.proxy: str | None = configuration.proxy
        self.ssl_context: ssl.SSLContext = self._rest.ssl_context
        self._gate: WriteGate | None = None
        self._read_attempts = 1

    def patient(self) -> "Client":
        """Return a client that repeats a read which gets 429, as kubectl does. It shares these connections.

        A server that has just started answers so until it has filled its cache of a type. That is for a
        command, which has no next reconcile.
        """
        client = copy.copy(self)
        client._read_attempts = _READ_ATTEMPTS
        return client

    def gated(self, gate: WriteGate) -> "Client":
        """Return a client whose every write must pass the gate. It shares this one's connections."""
        client = copy.copy(self)
        client._gate = gate
        return client

    def at(self, address: str) -> "Client":
        """Return a client for the single server at `host:port`, with the same credentials.

        Close it after use.
        """
        configuration = copy.copy(self._configuration)
        configuration.host = f"https://{address}"
        configuration.tls_server_name = "kubernetes.default.svc"
        # The token stays with the original: refreshing it also resets the host of its configuration.
        client = Client(configuration, credentials=self._configuration)
        client._gate = self._gate
        return client

    async def close(self) -> None:
        await self._rest.close()

    async def common_headers(self) -> dict[str, str]:
        """Return the headers for every request: the user agent, and the current token if there is one."""
        token = await self._configuration.get_api_key_with_prefix("BearerToken")
        return {"User-Agent": MANAGER} | ({"Authorization": token.strip()} if token else {})

    async def request(
        self,
        method: str,
        path: str,
        *,
        query: Mapping[str, str] | None = None,
        headers: Mapping[str, str] | None = None,
        body: object = None,
        deadline: float = DEADLINE_SECONDS,
    ) -> Response:
        """Send a request and return the response, whatever its status. Raise Unreachable if none comes."""
        given = {name: value for name, value in (query or {}).items() if value}
        url = self.server + path + (f"?{urlencode(given)}" if given else "")
        sent = {"Accept": "application/json", **await self.common_headers(), **(headers or {})}
        if self._gate and method != "GET":
            deadline = min(deadline, await self._gate())
        attempts = self._read_attempts if method == "GET" else 1
        try:
            while True:
                answer = await self._rest.request(  # type: ignore[no-untyped-call]
                    method, url, headers=sent, body=body, _request_timeout=deadline
                )
                response = Response(f"{method} {path}", answer.status, answer.headers, await answer.read())
                attempts -= 1
                if response.status != HTTPStatus.TOO_MANY_REQUESTS or not attempts:
                    return response
                await asyncio.sleep(_RETRY_AFTER_SECONDS)
        except (aiohttp.ClientError, OSError) as error:
            cause = f"no answer in {deadline:.3g} s" if isinstance(error, TimeoutError) else error
            raise Unreachable(f"{method} {path}: {cause}") from error

    async def get(self, resource: ResourceType, name: str) -> Json | None:
        """Return the object, or None if it does not exist. Raise NotFound if its type is not served."""
        response = await self.request("GET", resource.path(name))
        try:
            return response.json()
        except NotFound:
            # A server that does not serve the type says 404 too, but cannot name the object.
            if (response.document().get("details") or {}).get("name"):
                return None
            raise

    async def list(
        self, resource: ResourceType, *, labels: str = "", fields: str = "", metadata_only: bool = False
    ) -> Sequence[Json]:
        """Return the objects that match both selectors, from a consistent read."""
        query = {"labelSelector": labels, "fieldSelector": fields}
        headers = {"Accept": METADATA_ONLY} if metadata_only else {}
        return (await self.request("GET", resource.path(), query=query, headers=headers)).json()[
            "items"
        ] or []

    async def create(self, resource: ResourceType, body: Json) -> Json:
        return (await self.request("POST", resource.path(), body=_typed(resource, body))).json()

    async def post(self, resource: ResourceType, name: str, subresource: str, body: Json) -> Json:
        """Create a subresource, such as a service account's `token`."""
        return (await self.request("POST", resource.path(name, subresource), body=body)).json()

    async def update(self, resource: ResourceType, body: Json) -> Json:
        path = resource.path(body["metadata"]["name"])
        return (await self.request("PUT", path, body=_typed(resource, body))).json()

    async def patch(self, resource: ResourceType, name: str, patch: Json, *, subresource: str = "") -> Json:
        """Apply a JSON merge patch. If it has `metadata.resourceVersion`, a changed object is a Conflict."""
        return await self._patch(resource.path(name, subresource), "merge-patch+json", patch)

    async def apply(self, resource: ResourceType, body: Json) -> Json:
        """Create or update by server-side apply, taking over the fields given."""
        path, query = resource.path(body["metadata"]["name"]), {"fieldManager": MANAGER, "force": "true"}
        return await self._patch(path, "apply-patch+yaml", _typed(resource, body), query)

    async def write_spec(
        self, resource: ResourceType, name: str, spec: Json, *, resource_version: str | None = None
    ) -> Json:
        """Replace the whole spec. Given a resourceVersion, a changed object is a Conflict."""
        return await self._patch(resource.path(name), "json-patch+json", _set("spec", spec, resource_version))

    async def write_status(
        self, resource: ResourceType, name: str, status: Json, *, resource_version: str | None = None
    ) -> Json:
        """Replace the whole status. Given a resourceVersion, a changed object is a Conflict."""
        path = resource.path(name, "status")
        return await self._patch(path, "json-patch+json", _set("status", status, resource_version))

    async def delete(self, resource: ResourceType, name: str, *, uid: str | None = None) -> None:
        """Delete the object if it exists. Given a UID, another object of that name is a Conflict."""
        options = {"preconditions": {"uid": uid}} if uid else None
        response = await self.request("DELETE", resource.path(name), body=options)
        if response.status != HTTPStatus.NOT_FOUND:
            response.json()

    async def _patch(
        self, path: str, kind: str, body: object, query: Mapping[str, str] | None = None
    ) -> Json:
        headers = {"Content-Type": f"application/{kind}"}
        return (await self.request("PATCH", path, query=query, headers=headers, body=body)).json()


@asynccontextmanager
async def connect(kubeconfig: str | None = None, context: str | None = None) -> AsyncIterator[Client]:
    """Yield a client.

    Try the given kubeconfig, KUBECONFIG, the pod's service account, then ~/.kube/config.
    """
    configuration = Configuration()
    kubeconfig = kubeconfig or os.environ.get("KUBECONFIG")
    try:
        if not kubeconfig and "KUBERNETES_SERVICE_HOST" in os.environ:
            load_incluster_config(configuration)  # type: ignore[no-untyped-call]
        else:
            loader = await load_kube_config(  # type: ignore[no-untyped-call]
                kubeconfig or "~/.kube/config", context, configuration, persist_config=False
            )
            if hasattr(loader, "exec_plugin_expiry"):
                _renew_token(loader, configuration)
        client = Client(configuration)
    except (
        ConfigException,
        OSError,
        yaml.YAMLError,
        TypeError,
        AttributeError,
        KeyError,
        ValueError,
    ) as error:
        # The loader raises all of these for a malformed file. Their messages could quote credentials from it.
        cause = error if isinstance(error, ConfigException | OSError) else "it is not a kubeconfig"
        raise NoCredentials(f"cannot load {kubeconfig or 'the default credentials'}: {cause}") from None
    try:
        yield client
    finally:
        await client.close()


def default_namespace(kubeconfig: str | None, context: str | None) -> str:
    """Return the namespace of the kubeconfig's context, or "default"."""
    with suppress(ConfigException):
        path = kubeconfig or os.environ.get("KUBECONFIG")
        contexts, current = list_kube_config_contexts(path)  # type: ignore[no-untyped-call]
        chosen = next((each for each in contexts if each["name"] == context), current)
        return str(chosen["context"].get("namespace") or "default")
    return "default"


def _renew_token(loader: Any, configuration: Configuration) -> None:
    """Make the client rerun its exec plugin when the token expires, as it may during a long command."""
    one_at_a_time = asyncio.Lock()

    async def renew(_: Configuration) -> None:
        async with one_at_a_time:
            if loader.exec_plugin_expiry - timedelta(seconds=DEADLINE_SECONDS) <= datetime.now(UTC):
                del loader.exec_plugin_expiry  # or the loader would judge it again, by a deprecated clock
                await loader.load_from_exec_plugin()
                loader.exec_plugin_expiry = getattr(loader, "exec_plugin_expiry", datetime.now(UTC))
                configuration.api_key["BearerToken"] = loader.token

    configuration.refresh_api_key_hook = renew  # type: ignore[assignment]


def _typed(resource: ResourceType, body: Json) -> Json:
    return {"apiVersion": resource.api_version, "kind": resource.kind, **body}


def _set(field: str, value: Json, resource_version: str | None) -> list[Json]:
    check = {"op": "replace", "path": "/metadata/resourceVersion", "value": resource_version}
    return [*([check] if resource_version else []), {"op": "add", "path": f"/{field}", "value": value}]
