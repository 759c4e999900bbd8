"""Whether the API answers during a trial, measured as a client meets it.

The meter opens a new connection to the node's usual address several times a second. Unlike lastgood's other
probes it is steered and gated, so it reaches whichever server a client would, or none.
"""

import socket
import threading
import time
from http import HTTPStatus
from urllib.parse import quote

from lastgood.api.node import Availability
from lastgood.checks.credentials import CheckCredentials, Credential, Identity
from lastgood.checks.http import Connection
from lastgood.common.address import Address
from lastgood.node.handover.nft_steering import Incidents

_EVERY_SECONDS = 0.25
_TIMEOUT_SECONDS = 3.0
_LONGEST_ROUND_SECONDS = _TIMEOUT_SECONDS + 2
_METADATA_ONLY = "application/json;as=PartialObjectMetadata;g=meta.k8s.io;v=v1,application/json"


def is_answer(status: int) -> bool:
    """Return whether a client can act on a reply with this status. A refusal is for the checks to judge."""
    return 0 < status < HTTPStatus.INTERNAL_SERVER_ERROR and status != HTTPStatus.TOO_MANY_REQUESTS


def with_round(total: Availability, seconds: float, *, answered: bool) -> Availability:
    """Return the total after one more request. A round that took too long saw the monitor paused."""
    if seconds > _LONGEST_ROUND_SECONDS:
        known = 0 if answered else _TIMEOUT_SECONDS
        return plus(total, unavailable=known, unmeasured=seconds - known)
    return total if answered else plus(total, unavailable=seconds)


def plus(total: Availability, *, unavailable: float = 0, unmeasured: float = 0) -> Availability:
    return Availability(
        unavailable_seconds=round(total.unavailable_seconds + unavailable, 2),
        unmeasured_seconds=round(total.unmeasured_seconds + unmeasured, 2),
    )


def of_clients(measured: Availability | None, incidents: Incidents) -> Availability | None:
    """Return the meter's reading, plus the time in which a firewall dropped other clients' packets."""
    return measured and plus(measured, unavailable=incidents.dropped_seconds)


class _AsClient(Address):
    def connect(self, timeout: float, *, direct: bool = False) -> socket.socket:
        return super().connect(timeout, direct=direct)


class Meter:
    def __init__(self) -> None:
        self.reading: Availability | None = None
        """The total so far; None unless it was started."""
        self._stopped = threading.Event()

    def start(self, address: Address, credentials: CheckCredentials | None, so_far: Availability) -> None:
        self.reading = so_far
        threading.Thread(
            target=self._measure, args=(address, credentials, so_far), name="meter", daemon=True
        ).start()

    def stop(self) -> None:
        self._stopped.set()

    def _measure(self, address: Address, credentials: CheckCredentials | None, total: Availability) -> None:
        # A read that reaches etcd, and that adds no failed login to the server's metrics or its audit log.
        if credentials and Identity.KUBELET in credentials.clients:
            credential, path = (
                credentials.clients[Identity.KUBELET],
                f"/api/v1/nodes/{quote(credentials.node_name, safe='')}",
            )
        else:
            credential, path = Credential(), "/version"
        last = time.monotonic()
        while not self._stopped.wait(_EVERY_SECONDS):
            with Connection(_AsClient(*address), credential) as connection:
                reply = connection.request(path, _TIMEOUT_SECONDS, accept=_METADATA_ONLY)
            began, last = last, time.monotonic()
            self.reading = total = with_round(total, last - began, answered=is_answer(reply.status))
