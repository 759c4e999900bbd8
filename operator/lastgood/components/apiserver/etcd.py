"""Checks etcd's health directly.

A server that fails while etcd is unavailable is not held against a revision.
"""

from urllib.parse import urlsplit

from lastgood.checks.credentials import CheckCredentials, Etcd
from lastgood.checks.http import Connection
from lastgood.common.address import Address
from lastgood.host import tcp

TIMEOUT = 2.0  # what kube-apiserver's own check allows
_CLIENT_PORT = 2379


def reachable(credentials: CheckCredentials) -> bool:
    """Return whether an etcd member of the last known good configuration answers and has a quorum.

    An etcd that cannot be queried from here counts as reachable. Otherwise no revision could ever fail.
    """
    return not credentials.etcd.endpoints or any(
        _healthy(endpoint, credentials.etcd) for endpoint in credentials.etcd.endpoints
    )


def _healthy(endpoint: str, etcd: Etcd) -> bool:
    try:
        url = urlsplit(endpoint if "://" in endpoint else f"//{endpoint}")
        address = Address(url.hostname or "", url.port or _CLIENT_PORT)
    except ValueError:
        return True
    if url.scheme.startswith("unix"):
        return True
    tls = url.scheme == "https" or (not url.scheme and bool(etcd.authority))
    if tls and not etcd.credential.certificate:
        return tcp.is_open(address)
    with Connection(address, etcd.credential, etcd.authority, tls=tls) as connection:
        # /health makes a linearizable read, which only a member with a quorum can serve.
        reply = connection.request("/health", TIMEOUT)
    # A proxy, or a port for gRPC alone, has no such path.
    return reply.json().get("health") == "true" or reply.status in (404, 415)
