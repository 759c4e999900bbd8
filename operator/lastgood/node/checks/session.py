"""One round of questions to one server: a connection for each client, and one deadline for all."""

import base64
import json
import time
from typing import Any, Self

from lastgood.node.address import Address
from lastgood.node.checks.verdict import Answer, Reason
from lastgood.node.client import connect
from lastgood.node.https import JSON, Connection, Reply, no_answer
from lastgood.node.kit import Credential, Kit, Who

REQUEST_SECONDS = 5.0
ROUND_SECONDS = 20.0
# A table's rows hold no more of an object than its printed columns: no secret, and no CRD's schema.
TABLE = "application/json;as=Table;g=meta.k8s.io;v=v1"
ROWS_ONLY = "includeObject=None"


class Session:
    def __init__(self, address: Address, kit: Kit) -> None:
        self.address, self.kit = address, kit
        self.answers: dict[str, Answer] = {}
        self.credentials = {Who.ANONYMOUS: Credential()} | {
            who: credential for who, credential in kit.credentials.items() if not _expires(credential.token)
        }
        self._connections: dict[Who, Connection] = {}
        self._deadline = time.monotonic() + ROUND_SECONDS

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for connection in self._connections.values():
            connection.close()

    @property
    def timeout(self) -> float:
        return max(0.01, min(REQUEST_SECONDS, self._deadline - time.monotonic()))

    def known(self, *clients: Who) -> list[Who]:
        """Those of these clients that there is a credential for."""
        return [who for who in clients if who in self.credentials]

    def connect(self, who: Who) -> Connection:
        return connect(self.address, self.credentials[who], self.kit)

    def request(
        self, who: Who, path: str, *, method: str = "GET", body: object = None, accept: str = JSON
    ) -> Reply:
        if who not in self.credentials:
            return no_answer(f"there is no credential of {who}")
        if time.monotonic() > self._deadline:
            return no_answer(f"no answer: the questions before it took all of {ROUND_SECONDS:.0f} s")
        if who not in self._connections:
            self._connections[who] = self.connect(who)
        return self._connections[who].request(path, self.timeout, method=method, body=body, accept=accept)

    def ask(
        self,
        reason: Reason,
        who: Who,
        doing: str,
        path: str,
        *,
        method: str = "GET",
        body: object = None,
        accept: str = JSON,
    ) -> Reply:
        """Make a request and note the answer, unless there is no credential to ask with."""
        reply = self.request(who, path, method=method, body=body, accept=accept)
        if who in self.credentials:
            self.note(reason, f"{who}, {doing},", reply)
        return reply

    def note(self, reason: Reason, question: str, reply: Reply) -> None:
        self.answers[question] = Answer(
            reason=reason, status=reply.status, said="" if reply.ok else str(reply)
        )

    def table(self, who: Who, path: str) -> Reply:
        """A whole list, from the server's cache: reading every CRD from etcd can take many seconds."""
        return self.request(who, f"{path}?{ROWS_ONLY}&resourceVersion=0", accept=TABLE)


def rows(table: Reply) -> list[list[Any]]:
    return [row["cells"] for row in table.json().get("rows") or []]


def _expires(token: str) -> bool:
    """Whether a token runs out during this round. Its refusal would then be no fault of the server's."""
    try:
        claims = json.loads(base64.urlsafe_b64decode(token.split(".")[1] + "=="))
        return bool(claims["exp"] < time.time() + ROUND_SECONDS)
    except (LookupError, TypeError, ValueError):
        return False
