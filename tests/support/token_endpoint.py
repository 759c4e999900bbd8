"""An OIDC issuer with a token endpoint for the client-credentials grant."""

import base64
import threading
from pathlib import Path
from urllib.parse import parse_qsl, unquote_plus

from tests.support.issuer import Handler, Issuer

CLIENT, SECRET, AUDIENCE = "probe", "s3cret+of the&client", "kubernetes"


class _TokenHandler(Handler):
    def do_POST(self):  # noqa: N802 (the base class's name)
        endpoint = self.server.issuer
        form = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        endpoint.posts.append(self.path)
        if self.path == "/hangs":
            endpoint.closing.wait()
            return
        status, document = endpoint.grant(self.path, self.headers.get("Authorization", ""), form)
        self.answer(status, document, {"Location": f"{endpoint.url}/token"})


class TokenEndpoint(Issuer):
    """`/token` takes Basic authentication, and `/form` the secret in the form. The others misbehave."""

    handler = _TokenHandler

    def __init__(self, folder: Path, host: str = "127.0.0.1") -> None:
        super().__init__(folder, host)
        self.posts: list[str] = []
        self.issued: list[str] = []
        self.closing = threading.Event()

    def __exit__(self, *_):
        self.closing.set()
        super().__exit__()

    def grant(self, path: str, authorization: str, form: dict[str, str]) -> tuple[int, dict]:
        basic = base64.b64decode(authorization.removeprefix("Basic ")).decode()
        given = {
            "/token": [unquote_plus(part) for part in basic.split(":")],
            "/form": [form.get("client_id"), form.get("client_secret")],
        }
        if not self.is_up or path not in given:
            return {"/moved": 307, "/empty": 200}.get(path, 503), {"error": f"{SECRET} {form}"}
        if given[path] != [CLIENT, SECRET] or form.get("grant_type") != "client_credentials":
            return 401, {"error": f"{given} is wrong"}
        self.issued.append(self.token(CLIENT, AUDIENCE, seconds=300))
        return 200, {"access_token": self.issued[-1], "token_type": "Bearer"}
