"""Whether a server is ready, in its own opinion.

This is kept apart from whether clients can use it: a ready server that refuses anonymous requests, or one
kind of credential, or has a bad certificate, is reported as ready, so that a check can name the cause.
"""

import re

from lastgood.checks.credentials import CheckCredentials, Credential, Identity
from lastgood.checks.http import PROBE_SECONDS, Reply, connect
from lastgood.common.address import Address
from lastgood.common.result import OK, Result, failed

_ORDINARY = (
    Identity.KUBELET,
    Identity.OLD_TOKEN,
    Identity.SCHEDULER,
    Identity.CONTROLLER_MANAGER,
    Identity.ADMIN,
)
_FAILING = re.compile(r"^\[-\](\S+) failed", re.MULTILINE)
_NAMED_CHECKS = 5


def check_ready(address: Address, credentials: CheckCredentials | None = None) -> Result:
    """Return whether /readyz answers 200, and otherwise which of its checks fail."""
    credential, reply = _readyz(address, credentials)
    if reply.ok:
        return OK
    if not reply.status:
        return failed(f"no answer at {address}: {reply}")
    failing = _FAILING.findall(reply.text)
    if not failing:
        return failed(f"/readyz answered {reply}")
    said = [f"[-]{check} failed" for check in failing[:_NAMED_CHECKS]]
    if len(failing) > _NAMED_CHECKS:
        said.append(f"and {len(failing) - _NAMED_CHECKS} more")
    # Only /readyz/<check> gives a reason. It is not asked for etcd and KMS, which are slow to fail.
    if "informer-sync" in failing:
        detail = _get(address, credential, credentials, "/readyz/informer-sync")
        if stuck := re.search(r"\d+ informers not started yet: .*", str(detail)):
            said.append(stuck[0])
    return failed("/readyz: " + ", ".join(said))


def _readyz(address: Address, credentials: CheckCredentials | None) -> tuple[Credential, Reply]:
    """Return the reply of /readyz, and the least privileged credential that could get it.

    If the server refuses every credential, return the most informative refusal.
    """
    best = Credential(), _get(address, Credential(), credentials, "/readyz")
    if credentials is None or not best[1].status or _is_verdict(best[1]):
        return best
    # Once the authorizer has refused one ordinary client, it will refuse the others too.
    # system:masters bypasses the authorizer, so it is tried last.
    for group in (_ORDINARY, (Identity.SUPER_ADMIN,)):
        for credential in (credentials.clients[who] for who in group if who in credentials.clients):
            reply = _get(address, credential, credentials, "/readyz")
            if _is_verdict(reply):
                return credential, reply
            if reply.status not in (0, 401) and "system:anonymous" not in reply.text:
                best = credential, reply
                break
    return best


def _is_verdict(reply: Reply) -> bool:
    """Return whether the reply reports the server's readiness, as opposed to refusing the client."""
    return reply.ok or bool(_FAILING.search(reply.text))


def _get(address: Address, credential: Credential, credentials: CheckCredentials | None, path: str) -> Reply:
    with connect(address, credential, credentials) as connection:
        return connection.request(path, PROBE_SECONDS)
