"""One round of checks against one server. They run side by side, and each has a deadline of its own."""

import base64
import json
import random
import time
from collections import defaultdict
from collections.abc import Iterable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from queue import Empty, SimpleQueue
from typing import Any, NamedTuple, Self

from lastgood.checks.concurrency import Lanes
from lastgood.checks.credentials import CheckCredentials, Credential, Identity
from lastgood.checks.http import JSON, Connection, Deadline, Reply, connect, no_answer
from lastgood.checks.results import DEADLINE_SECONDS, Check, CheckAnswer, CheckResults, RegressionKind
from lastgood.common.address import Address

# A table's rows hold no more of an object than its printed columns: no secret, and no CRD's schema.
TABLE = "application/json;as=Table;g=meta.k8s.io;v=v1"
ROWS_ONLY = "includeObject=None"

_WORKERS = 16  # more than the checks that admission webhooks can hold up, and fewer than a burst
HEADROOM = 4  # a check may take this many times as long as it took on the old server
_THROTTLED_PAUSES = (0.05, 0.1, 0.2, 0.4, 0.8)
_ROUND_SECONDS = 60  # about as long as a round takes on a server that answers nothing


class Action(NamedTuple):
    """A request that a check makes. Together with one client it forms a `Check`."""

    id: str
    doing: str
    """Completes "the kubelet, ..., got 403". After a rollback, the release 41fca6f matches answers by it."""
    kind: RegressionKind
    type_name: str = ""

    def by(self, who: Identity) -> Check:
        return Check(f"{who}/{self.id}", f"{who.description}, {self.doing},", self.kind, self.type_name)


class Request(NamedTuple):
    who: Identity
    path: str
    method: str = "GET"
    body: object = None
    accept: str = JSON
    impersonates: str = ""


class CheckSession:
    """Runs checks concurrently. Call it from one thread only; its workers just send requests."""

    def __init__(
        self,
        address: Address,
        credentials: CheckCredentials,
        baseline: CheckResults | None = None,
        slowdown: float = 1,
    ) -> None:
        self.address, self.credentials, self.baseline = address, credentials, baseline
        self.deadline_seconds = DEADLINE_SECONDS * slowdown
        self.ends = time.time() + _ROUND_SECONDS * slowdown
        """The latest time at which the round ends. Tokens that expire earlier are not used."""
        self.clients = {Identity.ANONYMOUS: Credential()} | {
            who: credential
            for who, credential in credentials.clients.items()
            if not expires(credential.token, self.ends)
        }
        self.skipped: dict[str, str] = {}
        self._answers: dict[str, CheckAnswer | None] = {}
        self._idle: dict[tuple[Identity, str], SimpleQueue[Connection]] = defaultdict(SimpleQueue)
        self._workers = ThreadPoolExecutor(_WORKERS, "check")
        self._lanes = Lanes()
        self._started: list[Future[Reply]] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._workers.shutdown(cancel_futures=True)
        self._close_idle_connections()

    @property
    def answers(self) -> dict[str, CheckAnswer]:
        """Return the answers so far, in the order of asking."""
        return {description: answer for description, answer in self._answers.items() if answer}

    def known(self, *clients: Identity) -> list[Identity]:
        """Return the given clients for which the session has a credential."""
        return [who for who in clients if who in self.clients]

    def lack(self, who: Identity) -> str:
        """Return a message that says why the session has no credential for this client."""
        if who in self.credentials.clients:
            return f"the credential of {who.description} is about to expire"
        if who is Identity.FRESH_TOKEN:
            return "the server issued no token to ask with"
        return f"the node has no credential of {who.description} that lastgood can read"

    def connect(self, who: Identity, impersonates: str = "") -> Connection:
        if not impersonates:
            return connect(self.address, self.clients[who], self.credentials)
        authority = self.credentials.authority if self.clients[who].token else ""
        headers = [("Impersonate-User", impersonates)]
        return Connection(self.address, self.clients[who], authority, headers=headers)

    def open_all(self, connections: list[Connection], seconds: float) -> Reply | None:
        """Open these connections side by side, and return the first failure."""
        return next(filter(None, list(self._workers.map(lambda one: one.open(seconds), connections))), None)

    def seconds_for(self, check: Check) -> float | None:
        """Return the timeout for a check, or None to skip it because it did not pass on the old server."""
        then = self.baseline.answer_to(check.id, check.description) if self.baseline else None
        if then is None:
            return self.deadline_seconds
        if not then.is_comparable:
            return None
        return max(self.deadline_seconds, HEADROOM * (then.seconds or 0))

    def ask(self, action: Action, request: Request) -> Future[Reply]:
        """Start a check, and return the future of its reply. A skipped check gets an empty reply at once."""
        check = action.by(request.who)
        if request.who not in self.clients:
            self.skipped[check.description] = self.lack(request.who)
            return _unanswered(self.skipped[check.description])
        if (seconds := self.seconds_for(check)) is None:
            return _unanswered("it did not pass on the old server")
        self._answers[check.description] = None  # keeps the answers in the order of asking
        connections = self._idle_for(request)

        def run() -> Reply:
            with self._lanes.one():
                began = time.monotonic()
                reply = self._send(request, connections, seconds)
            self.note(check, reply, time.monotonic() - began)
            return reply

        self._started.append(self._workers.submit(run))
        return self._started[-1]

    def request(self, request: Request) -> Reply:
        """Send a request from this thread and return its reply, without recording it as a check."""
        return self._send(request, self._idle_for(request), self.deadline_seconds)

    def request_all(self, requests: Iterable[Request], seconds: float = 0) -> list[Reply]:
        """Send requests side by side and return their replies, without recording them as checks.

        Each has `seconds`, or the usual deadline. One whose turn has not come by then is not sent.
        """
        seconds = seconds or self.deadline_seconds
        last_start = Deadline(seconds)

        def run(request: Request, connections: SimpleQueue[Connection]) -> Reply:
            with self._lanes.one():
                if last_start.has_passed:
                    return no_answer("the requests before it took too long")
                return self._send(request, connections, seconds)

        started = [self._workers.submit(run, request, self._idle_for(request)) for request in requests]
        return [reply.result() for reply in started]

    def note(self, check: Check, reply: Reply, seconds: float) -> None:
        """Record the reply as the answer to a check."""
        self._answers[check.description] = CheckAnswer(
            id=check.id,
            type_name=check.type_name,
            reason=check.kind,
            status=reply.status,
            said="" if reply.ok else str(reply),
            seconds=round(seconds, 3),
        )

    def settle(self) -> None:
        """Wait until every check that was started has ended, and close their connections."""
        for reply in wait(self._started).done:
            reply.result()  # raises what a worker has raised
        self._close_idle_connections()

    def _idle_for(self, request: Request) -> SimpleQueue[Connection]:
        return self._idle[request.who, request.impersonates]

    def _send(self, request: Request, idle: SimpleQueue[Connection], seconds: float) -> Reply:
        try:
            connection = idle.get_nowait()
        except Empty:
            connection = self.connect(request.who, request.impersonates)
        deadline = Deadline(seconds)
        for pause in (*_THROTTLED_PAUSES, None):
            reply = connection.open(deadline.left) or connection.request(
                request.path, deadline.left, method=request.method, body=request.body, accept=request.accept
            )
            if reply.status != 429 or pause is None or deadline.left < 2 * pause:
                break
            # Under a low in-flight limit the checks throttle each other. Only the burst check judges limits.
            time.sleep(random.uniform(pause, 2 * pause))
        idle.put(connection)
        if not reply.status and deadline.has_passed:
            return no_answer(f"no answer within {seconds:.0f} s")
        return reply

    def _close_idle_connections(self) -> None:
        for idle in self._idle.values():
            while not idle.empty():
                idle.get().close()


def whole_table(who: Identity, path: str) -> Request:
    """Return a request for a full list from the watch cache. Listing CRDs from etcd can take many seconds."""
    return Request(who, f"{path}?{ROWS_ONLY}&resourceVersion=0", accept=TABLE)


def rows(table: Reply) -> list[list[Any]]:
    return [row["cells"] for row in table.json().get("rows") or []]


def _unanswered(why: str) -> Future[Reply]:
    reply: Future[Reply] = Future()
    reply.set_result(no_answer(why))
    return reply


def expires(token: str, before: float) -> bool:
    """Return whether the token is a JWT that expires before this time."""
    try:
        claims = json.loads(base64.urlsafe_b64decode(token.split(".")[1] + "=="))
        return bool(claims["exp"] < before)
    except (LookupError, RecursionError, TypeError, ValueError):
        return False
