"""HTTP requests to one specific server, using only the standard library. Failures are returned as replies.

While a server is down, any local user can listen on its port. A client certificate reveals no secret to such
a listener, so it is presented to any server. A token is sent only to a server that a known CA has signed.
"""

import http.client
import io
import json
import os
import socket
import ssl
import time
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple, Self

from lastgood.checks.credentials import CheckCredentials, Credential
from lastgood.checks.quotes import without_webhooks_body
from lastgood.common.address import Address
from lastgood.host import tcp

JSON = "application/json"
MAX_BODY = 8 << 20
MAX_QUOTE = 400
PROBE_SECONDS = 3.0  # kube-apiserver gives its own etcd check two seconds
_PIECE = 64 << 10
_FAILURES = (OSError, http.client.HTTPException, ValueError)


class Reply(NamedTuple):
    status: int  # 0 if there was no answer; the body then says why
    body: bytes
    tls_failed: bool = False  # something listens there, but the TLS handshake failed
    warnings: tuple[str, ...] = ()  # its Warning headers

    @property
    def ok(self) -> bool:
        return 200 <= self.status < 300

    @property
    def text(self) -> str:
        return self.body.decode(errors="replace")

    def json(self) -> dict[str, Any]:
        """Return the body as a JSON object, or an empty dict if it is anything else."""
        try:
            parsed = json.loads(self.body)
        except ValueError:
            return {}
        return parsed if isinstance(parsed, dict) else {}

    def __str__(self) -> str:
        """Return the status and the server's error message on one line. The body of a success is left out."""
        if self.ok:
            return str(self.status)
        words = " ".join(without_webhooks_body(str(self.json().get("message") or self.text)).split())
        if len(words) > MAX_QUOTE:
            words = words[:MAX_QUOTE].rpartition(" ")[0] + " [...]"
        return f"{self.status} {words}" if self.status else words


class Deadline:
    """A time limit that several steps share."""

    def __init__(self, seconds: float) -> None:
        self._end = time.monotonic() + seconds

    @property
    def has_passed(self) -> bool:
        return time.monotonic() >= self._end

    @property
    def left(self) -> float:
        """Return the seconds left. This is never zero, so that data which has arrived can still be read."""
        return max(0.01, self._end - time.monotonic())


def no_answer(why: object) -> Reply:
    """Return a reply with status 0 whose body gives this reason."""
    return Reply(0, (getattr(why, "strerror", None) or str(why) or type(why).__name__).encode())


@lru_cache(maxsize=16)
def _tls(certificate: str, authority: str, check_name: bool) -> ssl.SSLContext:
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname = check_name
    if authority:
        # As Go does: any certificate of the bundle is an anchor, and a common name is no host name.
        context.verify_flags |= ssl.VERIFY_X509_PARTIAL_CHAIN
        context.hostname_checks_common_name = False
        context.load_verify_locations(cadata=authority)
    else:
        context.verify_mode = ssl.CERT_NONE
    if certificate:
        # OpenSSL takes a key only from a file, so use one that exists only in memory.
        with os.fdopen(os.memfd_create("certificate"), "w") as file:
            file.write(certificate)
            file.flush()
            context.load_cert_chain(f"/proc/self/fd/{file.fileno()}", password="")
    return context


class Connection:
    """One client's connection, opened when it is needed and kept for the next request."""

    def __init__(
        self,
        address: Address,
        credential: Credential,
        authority: str = "",
        *,
        name: str = "",
        tls: bool = True,
        direct: bool = True,
        headers: Sequence[tuple[str, str]] = (),
        enough: int | None = None,
    ) -> None:
        """Verify the server's certificate if `authority` is given, and its host name if `name` is too.

        `headers` go with every request. With `enough`, a body is cut off after about that many bytes.
        """
        self._headers, self._enough = headers, enough
        self._address, self._credential, self._authority = address, credential, authority
        self._name, self._tls, self._direct = name, tls, direct
        self._http = http.client.HTTPConnection(*address)
        self._http.auto_open = 0  # it would bypass tcp.connect

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._http.close()

    def request(
        self,
        path: str,
        timeout: float,
        *,
        method: str = "GET",
        body: object = None,
        accept: str = JSON,
        only_lines: bytes | tuple[bytes, ...] = b"",
    ) -> Reply:
        """Send a request and return its reply. `only_lines` is as in `receive`."""
        data = b"" if body is None else json.dumps(body).encode()
        return (
            self.begin(path, timeout, method=method, length=len(data), accept=accept)
            or self.send(data)
            or self.receive(timeout, only_lines)
        )

    def open(self, timeout: float) -> Reply | None:
        """Connect if not yet connected. Return a reply only on failure, as `begin` and `send` do.

        With a token and no CA to verify the server, this fails without connecting.
        """
        if self._credential.token and not self._authority:
            return no_answer("no CA is known to verify the server with")
        try:
            if self._http.sock is None:
                self._http.sock = tcp.connect(self._address, timeout, direct=self._direct)
                # Headers and body are separate writes, and the second would wait for a delayed ACK.
                self._http.sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                if self._tls:
                    context = _tls(
                        self._credential.certificate, self._authority, bool(self._authority and self._name)
                    )
                    self._http.sock = context.wrap_socket(self._http.sock, server_hostname=self._name or None)
            self._http.sock.settimeout(timeout)
        except _FAILURES as error:
            return self._failed(error)
        return None

    def server_certificate(self, timeout: float) -> bytes | None:
        """Connect, and return the certificate that the server presents, in DER; or None if that fails."""
        stream = None if self.open(timeout) else self._http.sock
        return stream.getpeercert(binary_form=True) if isinstance(stream, ssl.SSLSocket) else None

    def begin(
        self, path: str, timeout: float, *, method: str = "GET", length: int = 0, accept: str = JSON
    ) -> Reply | None:
        """Send the request line and headers. Return a reply only on failure."""
        if failure := self.open(timeout):
            return failure
        headers = {"Accept": accept, "User-Agent": "lastgood-checks"}
        if self._credential.token:
            headers["Authorization"] = f"Bearer {self._credential.token.strip()}"
        if length:
            headers["Content-Length"] = str(length)
            headers["Content-Type"] = "application/merge-patch+json" if method == "PATCH" else JSON
        try:
            self._http.putrequest(method, path)
            for header, value in headers.items():
                self._http.putheader(header, value)
            for header, value in self._headers:
                self._http.putheader(header, value.encode())
            self._http.endheaders()
        except ValueError:  # its message would quote the token
            return self._failed(ValueError("the request cannot be spelled in HTTP"))
        except _FAILURES as error:
            return self._failed(error)
        return None

    def send(self, body: bytes) -> Reply | None:
        try:
            if body:
                self._http.send(body)
        except _FAILURES as error:
            return self._failed(error)
        return None

    def receive(self, timeout: float, only_lines: bytes | tuple[bytes, ...] = b"") -> Reply:
        """Return the reply.

        The timeout covers the whole body, which an aggregated API may send very slowly. With
        `only_lines`, the body keeps only the lines that start so, and may be of any size.
        """
        deadline, stream, body = Deadline(timeout), self._http.sock, bytearray()
        try:
            stream.settimeout(timeout)
            with self._http.getresponse() as response:
                while piece := response.read1(_PIECE):
                    if only_lines:  # asking the response for each line takes several times as long
                        lines = io.BytesIO(piece + response.readline(_PIECE))
                        piece = b"".join(line for line in lines if line.startswith(only_lines))
                    body += piece
                    if self._enough and len(body) >= self._enough:
                        self.close()
                        break
                    if len(body) >= MAX_BODY:
                        raise ValueError(f"the answer is larger than {MAX_BODY >> 20} MiB")
                    if not response.isclosed():
                        stream.settimeout(deadline.left)
        except _FAILURES as error:
            return self._failed(error)
        return Reply(response.status, bytes(body), warnings=tuple(response.headers.get_all("Warning", ())))

    def _failed(self, error: Exception) -> Reply:
        self.close()
        why: object = error
        if isinstance(error, ssl.SSLCertVerificationError):
            why = f"x509: certificate verify failed: {error.verify_message}"
        return no_answer(why)._replace(tls_failed=isinstance(error, ssl.SSLError))


def connect(address: Address, credential: Credential, credentials: CheckCredentials | None) -> Connection:
    """Return a connection that verifies the server's certificate only if the credential is a token."""
    return Connection(address, credential, credentials.authority if credentials and credential.token else "")
