"""Whether many requests at once are served, as they must be when every client reconnects after a restart.

All requests are sent before any answer is read, so they overlap without threads. The bodies of the writes
are held back until the last write has begun, so those are all in flight whatever the server's speed.
"""

import json
from contextlib import ExitStack

from lastgood.node.checks.session import Session
from lastgood.node.checks.verdict import Reason
from lastgood.node.https import Connection, Reply
from lastgood.node.kit import Who

SIZE = 24

_READ = "/api/v1/namespaces/kube-system"
_REVIEW = "/apis/authorization.k8s.io/v1/selfsubjectaccessreviews"
_REVIEW_BODY = json.dumps({"spec": {"nonResourceAttributes": {"path": "/version", "verb": "get"}}}).encode()


def survey_burst(session: Session) -> None:
    # Not system:masters, whom no limit applies to; and lastgood's own account first, so that
    # priority and fairness queues the burst apart from the cluster's real work.
    for who in session.known(Who.FRESH_TOKEN, Who.OLD_TOKEN, Who.ADMIN)[:1]:
        with ExitStack() as stack:
            connections = [stack.enter_context(session.connect(who)) for _ in range(SIZE)]
            for what, method, path, body in (
                ("reads", "GET", _READ, b""),
                ("writes", "POST", _REVIEW, _REVIEW_BODY),
            ):
                replies = _at_once(session, connections, method, path, body)
                failed = [reply for reply in replies if not reply.ok]
                worst = max(failed or replies, key=lambda reply: reply.status)
                session.note(Reason.BURST, f"one of {SIZE} {what} at once", worst)


def _at_once(
    session: Session, connections: list[Connection], method: str, path: str, body: bytes
) -> list[Reply]:
    for connection in connections:
        if failure := connection.open(session.timeout):
            return [failure]
    begun = [c.begin(path, session.timeout, method=method, length=len(body)) for c in connections]
    sent = [failure or c.send(body) for c, failure in zip(connections, begun, strict=True)]
    return [failure or c.receive(session.timeout) for c, failure in zip(connections, sent, strict=True)]
