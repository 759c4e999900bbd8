"""Requests to the API server that the component itself uses, with the credentials of the node's admin."""

from collections.abc import Iterator
from dataclasses import dataclass
from http import HTTPStatus
from urllib.parse import quote, urlencode

from lastgood.checks.credentials import CheckCredentials, Credential, Identity
from lastgood.checks.http import JSON, Connection, Reply, no_answer
from lastgood.checks.lease import Election, Lease
from lastgood.checks.results import DEADLINE_SECONDS
from lastgood.manifest.pod import Json

METADATA_ONLY = "application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1"
_PAGE = 100  # a Node can take 40 KiB, and a reply may have 8 MiB


class Unreadable(Exception):
    """A list could not be read to its end."""


@dataclass(frozen=True)
class Api:
    credentials: CheckCredentials
    own_identity: Identity
    """The component's, which may at least read and write its Lease on a node that has no admin.conf."""
    seconds: float = DEADLINE_SECONDS

    def request(self, path: str, method: str = "GET", body: object = None, accept: str = JSON) -> Reply:
        """Return the reply to the first identity that is not refused, or else the first refusal."""
        clients, refusals = self.credentials.clients, []
        # The controller manager could create the checks' Secrets, but not delete them.
        own = [] if method == "POST" else [self.own_identity]
        for who in (Identity.ADMIN, *own, Identity.SUPER_ADMIN):
            if who in clients:
                reply = self.request_as(clients[who], path, method, body, accept)
                if reply.status not in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN):
                    return reply
                refusals.append(reply)
        return refusals[0] if refusals else Reply(HTTPStatus.UNAUTHORIZED, b"the node has no kubeconfig")

    def request_as(
        self, client: Credential, path: str, method: str = "GET", body: object = None, accept: str = JSON
    ) -> Reply:
        if not (address := self.credentials.api):
            return no_answer("no kubeconfig on the node names the API server")
        with Connection(address, client, self.credentials.authority, direct=False) as connection:
            return connection.request(path, self.seconds, method=method, body=body, accept=accept)

    def items(self, path: str, fields: str = "", accept: str = JSON) -> Iterator[Json]:
        """Yield the objects of a list, a page at a time. Raises Unreadable."""
        query = {"limit": str(_PAGE), "fieldSelector": fields}
        while True:
            if not (reply := self.request(f"{path}?{urlencode(query)}", accept=accept)).ok:
                raise Unreadable(f"{path} got {reply}")
            page = reply.json()
            yield from page.get("items") or []
            if not (token := page.get("metadata", {}).get("continue")):
                return
            query["continue"] = token

    def read_lease(self, election: Election) -> Lease | None:
        """Return the Lease, which is empty if there is none; or None if it cannot be read."""
        reply = self.request(lease_path(election))
        if reply.status == HTTPStatus.NOT_FOUND:
            return Lease()
        return Lease(reply.json()) if reply.ok else None

    def write_lease(self, election: Election, lease: Lease) -> bool:
        """Write the Lease unless it has changed since it was read, and return whether it was written."""
        return self.request(lease_path(election), "PUT", lease.document).ok


def lease_path(election: Election) -> str:
    namespace, name = (quote(part, safe="") for part in (election.namespace, election.name))
    return f"/apis/coordination.k8s.io/v1/namespaces/{namespace}/leases/{name}"
