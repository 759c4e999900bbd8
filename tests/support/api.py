"""A small blocking client for one server, independent of the code under test."""

import http.client
import json
import ssl
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from tests.support.pki import KeyPair

Json = dict[str, Any]


class Answer(NamedTuple):
    status: int
    body: bytes

    def json(self) -> Json:
        assert self.status < 300, f"{self.status}: {self.body.decode(errors='replace')}"
        document: Json = json.loads(self.body)
        return document


class Api:
    """Paths are whole, such as /api/v1/namespaces. Every method but `request` asserts success."""

    def __init__(self, address: str, ca: Path, identity: KeyPair | None = None) -> None:
        self._address = address
        self._context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        self._context.load_verify_locations(ca)
        if identity:
            self._context.load_cert_chain(*identity)

    def request(
        self, method: str, path: str, body: object = None, headers: Mapping[str, str] | None = None
    ) -> Answer:
        connection = http.client.HTTPSConnection(self._address, context=self._context, timeout=60)
        try:
            sent = {"Content-Type": "application/json", **(headers or {})}
            connection.request(method, path, None if body is None else json.dumps(body), sent)
            response = connection.getresponse()
            return Answer(response.status, response.read())
        finally:
            connection.close()

    def get(self, path: str) -> Json:
        return self.request("GET", path).json()

    def find(self, path: str) -> Json | None:
        """The object, or None after a 404."""
        answer = self.request("GET", path)
        return None if answer.status == 404 else answer.json()

    def create(self, path: str, body: Json) -> Json:
        return self.request("POST", path, body).json()

    def patch(self, path: str, body: Json) -> Json:
        """A JSON merge patch."""
        return self.request("PATCH", path, body, {"Content-Type": "application/merge-patch+json"}).json()

    def apply(self, path: str, body: Json) -> Json:
        """Server-side apply. The path ends in the object's name, which the body need not repeat."""
        body = {**body, "metadata": {"name": path.rpartition("/")[2], **body.get("metadata", {})}}
        headers = {"Content-Type": "application/apply-patch+yaml"}
        return self.request("PATCH", f"{path}?fieldManager=tests&force=true", body, headers).json()

    def delete(self, path: str) -> None:
        self.request("DELETE", path).json()
