"""Gets a token by the OAuth 2.0 client-credentials grant: over verified HTTPS, and with no redirect.

No message quotes what the endpoint sent, since an error page may echo the secret.
"""

import base64
import http.client
import re
import ssl
import threading
from collections.abc import Sequence
from contextlib import closing, suppress
from queue import Empty, SimpleQueue
from typing import NamedTuple
from urllib.parse import quote_plus, urlencode, urlsplit

from lastgood.api.checks import ClientCredentials
from lastgood.checks.http import JSON, Reply

_MAX_BYTES = 256 << 10
_GRANT = {"grant_type": "client_credentials"}


class Login(NamedTuple):
    token: str = ""
    obstacle: str = ""
    """Why there is no token."""

    def __repr__(self) -> str:
        return f"Login(obstacle={self.obstacle!r})"


def is_token(text: str) -> bool:
    """Return whether the text can be sent as a bearer token."""
    return bool(re.fullmatch(r"[!-~]+", text))


def log_in(client: ClientCredentials, secret: str, authorities: Sequence[str], seconds: float) -> Login:
    """Return a token, or why there is none. `authorities` are PEM bundles to trust beside the system's."""
    result: SimpleQueue[Login] = SimpleQueue()

    def run() -> None:
        result.put(_log_in(client, secret, authorities, seconds))

    # A socket's timeout covers neither the name's lookup nor an answer that trickles in.
    threading.Thread(target=run, name="login", daemon=True).start()
    try:
        return result.get(timeout=seconds)
    except Empty:
        return _failed(f"did not answer within {seconds:.0f} s")


def _log_in(client: ClientCredentials, secret: str, authorities: Sequence[str], seconds: float) -> Login:
    try:
        context = _tls(authorities)
        basic = base64.b64encode(f"{quote_plus(client.client_id)}:{quote_plus(secret)}".encode()).decode()
        reply = _post(client.token_url, _GRANT, {"Authorization": f"Basic {basic}"}, context, seconds)
        if reply.status in (400, 401, 403):  # some providers take the secret only in the form
            form = _GRANT | {"client_id": client.client_id, "client_secret": secret}
            reply = _post(client.token_url, form, {}, context, seconds)
    except ssl.SSLCertVerificationError as error:
        return _failed(f"has a certificate that is not trusted: {error.verify_message}")
    except TimeoutError:
        return _failed(f"did not answer within {seconds:.0f} s")
    except OSError as error:
        return _failed(f"cannot be reached: {error.strerror or type(error).__name__}")
    except (http.client.HTTPException, ValueError):
        return _failed("has an invalid address, or does not speak HTTP")
    return _token_in(reply)


def _token_in(reply: Reply) -> Login:
    if 300 <= reply.status < 400:
        return _failed(
            f"answered {reply.status}, and no redirect is followed; put its final address in tokenURL"
        )
    if not reply.ok:
        advice = "; check clientID and the secret" if reply.status in (400, 401, 403) else ""
        return _failed(f"answered {reply.status}{advice}")
    with suppress(RecursionError):
        document = reply.json()
        token = document.get("id_token") or document.get("access_token")
        if isinstance(token, str) and is_token(token):
            return Login(token)
    return _failed("answered without a token")


def _failed(how: str) -> Login:
    return Login(obstacle=f"the token endpoint {how}")


def _tls(authorities: Sequence[str]) -> ssl.SSLContext:
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.verify_flags |= ssl.VERIFY_X509_PARTIAL_CHAIN
    context.load_default_certs()
    for bundle in authorities:
        with suppress(ssl.SSLError, ValueError):  # a malformed one vouches for nobody
            context.load_verify_locations(cadata=bundle)
    return context


def _post(
    url: str, form: dict[str, str], headers: dict[str, str], context: ssl.SSLContext, seconds: float
) -> Reply:
    parts = urlsplit(url)
    target = (parts.path or "/") + (f"?{parts.query}" if parts.query else "")
    sent = {
        "Accept": JSON,
        "Content-Type": "application/x-www-form-urlencoded",
        "User-Agent": "lastgood-checks",
    }
    connection = http.client.HTTPSConnection(
        parts.hostname or "", parts.port or 443, timeout=seconds, context=context
    )
    with closing(connection):
        connection.request("POST", target, urlencode(form), sent | headers)
        with connection.getresponse() as response:
            return Reply(response.status, response.read(_MAX_BYTES))
