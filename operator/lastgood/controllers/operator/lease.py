"""Leader election. Only the holder of the Lease may write, but losing it never ends the process.

Clocks of different machines are never compared. The leader counts its time from before it sent a renewal, and
a standby from after it saw that renewal. So the leader's time always runs out first.

A term of leadership lasts until another operator takes the Lease. An outage of the API only suspends the
term: nobody else can take the Lease meanwhile, and the leader resumes with its next renewal.
"""

import asyncio
import logging
import socket
import time
import uuid
from collections.abc import Callable
from contextlib import suppress

from lastgood.controllers.runtime.controller import Controller
from lastgood.kube.client import ApiError, Client, Conflict, Denied, Unreachable
from lastgood.kube.leases import Lease, LeaseRecord

log = logging.getLogger(__name__)

NAME = "lastgood-operator"
# This adds to the time that Kubernetes takes to replace the pod of a dead node.
DURATION_SECONDS = 10
_RENEW_SECONDS = 2.0
_STANDBY_SECONDS = 0.5
# The holder gives up a write this long before a standby may take over.
_MARGIN_SECONDS = 1.0
_RELEASE_SECONDS = 2.0


class NotLeading(Unreachable):
    """A write was not sent, because this operator's Lease has expired."""


class Term:
    """A period in which no other operator has led, so that this one's in-memory state is still valid."""

    def __init__(self, ask_for_renewal: Callable[[], None]) -> None:
        self.ended = asyncio.Event()
        self._ask_for_renewal = ask_for_renewal
        self._renewed = asyncio.Event()
        self._expiry = 0.0

    @property
    def seconds_left(self) -> float:
        return 0 if self.ended.is_set() else max(0, self._expiry - time.monotonic())

    def extend(self, sent: float) -> None:
        """Extend the term after a successful renewal, counting from when that renewal was sent."""
        self._expiry = sent + DURATION_SECONDS - _MARGIN_SECONDS
        self._renewed.set()

    async def admit_write(self) -> float:
        """Return how many seconds a write may take, or raise NotLeading.

        If the Lease is about to expire, this first asks for a renewal and waits up to 2 s for it.
        """
        if self.seconds_left < _RENEW_SECONDS and not self.ended.is_set():
            # The first write after an outage need not wait for the election's back-off to end.
            self._renewed.clear()
            self._ask_for_renewal()
            with suppress(TimeoutError):
                await asyncio.wait_for(self._renewed.wait(), _RENEW_SECONDS)
        if seconds := self.seconds_left:
            return seconds
        raise NotLeading(f"the Lease {NAME} is not renewed, so this operator writes nothing")


class Election:
    """Takes the Lease when it is free, and renews it. Run `controller`, and call `aclose` after it stops."""

    def __init__(self, client: Client, namespace: str, pod_uid: str) -> None:
        """Prepare to run for leader.

        The identity includes the pod's UID, so a restarted container gets its Lease back without waiting.
        """
        self.controller = Controller("lease", self._reconcile)
        self._lease = Lease(client, namespace, NAME)
        self._identity = f"{socket.gethostname()}_{pod_uid or uuid.uuid4()}"
        # A chart that passes no UID is older than the Lease, and grants no right to it.
        self._may_lack_rights = not pod_uid
        self._term: Term | None = None
        self._began = asyncio.Event()
        self._rival = ""
        self._seen_version = ""
        self._seen_at = 0.0

    async def next_term(self) -> Term:
        """Wait until this operator holds the Lease, and return its term."""
        while self._term is None:
            self._began.clear()
            await self._began.wait()
        return self._term

    async def aclose(self) -> None:
        """Release the Lease, so that the next operator need not wait for it to expire."""
        if self._term is None:
            return
        self._end_term()
        try:
            async with asyncio.timeout(_RELEASE_SECONDS):
                while (record := await self._lease.read()).holder == self._identity:
                    with suppress(Conflict):  # a last renewal may still have been in flight
                        await self._lease.release(record)
        except (ApiError, TimeoutError) as error:
            log.info("the Lease %s was not released, and expires by itself: %r", NAME, error)

    async def _reconcile(self) -> float:
        try:
            record = await self._lease.read()
        except ApiError as error:
            # The holder may be unable to renew for the same reason, so a standby restarts its wait.
            self._seen_version = ""
            if isinstance(error, Denied) and self._may_lack_rights and not self._rival:
                return self._go_without_lease()
            raise
        self._may_lack_rights = False
        if record.holder != self._identity:
            self._end_term()
            if not self._is_free(record):
                return _STANDBY_SECONDS
        sent = time.monotonic()
        await self._lease.hold(record, self._identity, DURATION_SECONDS)
        if self._term is None:
            log.info("holds the Lease %s as %s", NAME, self._identity)
        self._rival = ""
        self._extend_term(sent)
        return _RENEW_SECONDS

    def _is_free(self, record: LeaseRecord) -> bool:
        """Return whether the Lease may be taken: it was released, is new, or was not renewed in time.

        The wait for its expiry starts over whenever this sees that the Lease has changed.
        """
        if record.version != self._seen_version:
            self._seen_version, self._seen_at = record.version, time.monotonic()
        if record.holder and record.holder != self._rival:
            self._rival = record.holder
            log.info("stands by while %s holds the Lease %s", record.holder, NAME)
        # If someone deleted the Lease, its holder may not know yet.
        if record.released or not self._rival:
            return True
        return time.monotonic() - self._seen_at >= (record.duration_seconds or DURATION_SECONDS)

    def _go_without_lease(self) -> float:
        if self._term is None:
            log.warning("acts without the Lease %s, which it may not read; upgrade the chart", NAME)
        self._extend_term(time.monotonic())
        return _RENEW_SECONDS

    def _extend_term(self, sent: float) -> None:
        self._term = self._term or Term(self.controller.wake)
        self._term.extend(sent)
        self._began.set()

    def _end_term(self) -> None:
        if self._term:
            self._term.ended.set()
            self._term = None
