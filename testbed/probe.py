"""The least forgiving client: a new TLS connection for every request, and no retry.

It needs only the standard library, because this file is also the program of the pods that use the Service.
"""

import http.client
import json
import os
import ssl
import sys
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

TIMEOUT_SECONDS = 10
FAILURES = (OSError, http.client.HTTPException)


class Sample(NamedTuple):
    """One request."""

    sent: float  # by the wall clock, which the nodes of a kind cluster share with us
    seconds: float
    error: str = ""


class Endpoint(NamedTuple):
    address: str
    context: ssl.SSLContext

    @contextmanager
    def open(
        self, path: str, headers: Mapping[str, str] | None = None, timeout: float = TIMEOUT_SECONDS
    ) -> Iterator[http.client.HTTPResponse]:
        connection = http.client.HTTPSConnection(self.address, context=self.context, timeout=timeout)
        with closing(connection):
            connection.request("GET", path, headers=headers or {})
            with connection.getresponse() as response:
                yield response

    def get(self, path: str, headers: Mapping[str, str] | None = None) -> tuple[int, bytes]:
        with self.open(path, headers) as response:
            return response.status, response.read()

    def try_get(self, path: str, headers: Mapping[str, str] | None = None) -> Sample:
        sent = time.time()
        try:
            status, body = self.get(path, headers)
            error = "" if status == 200 else f"{status}: {body[:200].decode(errors='replace')}"
        except FAILURES as failure:
            error = f"{type(failure).__name__}: {failure}"
        return Sample(sent, time.time() - sent, error)


def repeat(action: Callable[[], object], every: float, stop: threading.Event) -> None:
    """Act at a steady rate, but never catch up in a burst after a slow turn."""
    due = time.monotonic()
    while not stop.wait(max(0, due - time.monotonic())):
        due = time.monotonic() + every
        action()


def main(path: str, every: str) -> None:
    account = Path("/var/run/secrets/kubernetes.io/serviceaccount")
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.load_verify_locations(account / "ca.crt")
    host, port = (os.environ[f"KUBERNETES_SERVICE_{part}"] for part in ("HOST", "PORT"))
    service = Endpoint(f"[{host}]:{port}" if ":" in host else f"{host}:{port}", context)

    def ask() -> None:
        headers = {"Authorization": f"Bearer {(account / 'token').read_text()}"}
        print(json.dumps(service.try_get(path, headers)), flush=True)

    repeat(ask, float(every), threading.Event())


if __name__ == "__main__":
    main(*sys.argv[1:])
