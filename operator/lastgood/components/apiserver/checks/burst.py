"""Whether many requests at once are served, as they must be when every client reconnects after a restart.

All requests are sent before any answer is read, so they overlap without threads. The bodies of the writes
are held back until the last write has begun, so those are all in flight whatever the server's speed.
"""

import json
import time
from contextlib import ExitStack

from lastgood.checks.credentials import Identity
from lastgood.checks.http import Connection, Deadline, Reply
from lastgood.checks.results import Check, RegressionKind
from lastgood.checks.session import CheckSession

SIZE = 24
_BYSTANDERS_SHARE = 0.2  # of the deadline

_READ = "/api/v1/namespaces/kube-system"
_REVIEW = "/apis/authorization.k8s.io/v1/selfsubjectaccessreviews"
_REVIEW_BODY = json.dumps({"spec": {"nonResourceAttributes": {"path": "/version", "verb": "get"}}}).encode()
_BURSTS = {
    Check("read-burst", f"one of {SIZE} reads at once", RegressionKind.BURST): ("GET", _READ, b""),
    Check("write-burst", f"one of {SIZE} writes at once", RegressionKind.BURST): (
        "POST",
        _REVIEW,
        _REVIEW_BODY,
    ),
}


def check_burst(session: CheckSession) -> None:
    """Send a burst of reads and a burst of writes, and record the worst reply of each."""
    # Avoid system:masters, which is exempt from all limits. Prefer lastgood's own account, so that
    # priority and fairness queues the burst apart from the cluster's real work.
    clients = session.known(Identity.FRESH_TOKEN, Identity.OLD_TOKEN, Identity.ADMIN)
    if not clients:
        session.skipped |= {check.description: session.lack(Identity.ADMIN) for check in _BURSTS}
        return
    with ExitStack() as stack:
        connections = [stack.enter_context(session.connect(clients[0])) for _ in range(SIZE)]
        for check, (method, path, body) in _BURSTS.items():
            if (seconds := session.seconds_for(check)) is None:
                continue
            began = time.monotonic()
            failure = session.open_all(connections, seconds)
            replies = [failure] if failure else _at_once(session, connections, method, path, body, seconds)
            failed = [reply for reply in replies if not reply.ok]
            worst = max(failed or replies, key=lambda reply: reply.status)
            session.note(check, worst, time.monotonic() - began)


def _at_once(
    session: CheckSession, connections: list[Connection], method: str, path: str, body: bytes, seconds: float
) -> list[Reply]:
    deadline = Deadline(seconds)
    begun = [c.begin(path, deadline.left, method=method, length=len(body)) for c in connections]
    if body:
        # A busy server may not have read the headers yet, and would then find each body waiting. By the time
        # it has answered a new client, it has taken the writes up.
        with session.connect(Identity.ANONYMOUS) as bystander:
            bystander.request("/livez", seconds * _BYSTANDERS_SHARE)
    sent = [failure or c.send(body) for c, failure in zip(connections, begun, strict=True)]
    return [failure or c.receive(deadline.left) for c, failure in zip(connections, sent, strict=True)]
