"""Requests to one node's address, past the load balancer, as the admin or with a token alone."""

import http.client
import json
import ssl
from contextlib import closing
from typing import Any

from testbed import Cluster, Node
from testbed.clients import endpoint_of
from testbed.node import PORT


class Refused(Exception):
    pass


class Direct:
    def __init__(self, cluster: Cluster, node: Node) -> None:
        self._name, self._host = node.name, node.address
        self._admin = endpoint_of(cluster).context
        self._nobody = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        self._nobody.load_verify_locations(cadata=node.read("/etc/kubernetes/pki/ca.crt"))

    def call(self, method: str, path: str, body: object = None, token: str = "") -> Any:
        """Send one request on a new connection, with no retry, and return the answer's JSON."""
        headers = {
            "Content-Type": "application/merge-patch+json" if method == "PATCH" else "application/json"
        }
        if token:
            headers["Authorization"] = f"Bearer {token}"
        context = self._nobody if token else self._admin
        with closing(
            http.client.HTTPSConnection(self._host, PORT, context=context, timeout=30)
        ) as connection:
            connection.request(method, path, None if body is None else json.dumps(body), headers)
            response = connection.getresponse()
            answer = response.read().decode()
        if response.status >= http.HTTPStatus.MULTIPLE_CHOICES:
            raise Refused(f"{method} {path} on {self._name}: {response.status} {answer}")
        return json.loads(answer)
