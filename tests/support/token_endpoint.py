"""An OIDC issuer on loopback, with a token endpoint for the client-credentials grant."""

import base64
import json
import ssl
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qsl, unquote_plus

from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import padding, rsa

from tests.support.pki import Authority

CLIENT, SECRET, AUDIENCE = "probe", "s3cret+of the&client", "kubernetes"


def _encoded(data: bytes) -> str:
    return base64.urlsafe_b64encode(data).decode().rstrip("=")


class TokenEndpoint:
    """`/token` takes Basic authentication, and `/form` the secret in the form. The others misbehave."""

    def __init__(self, folder: Path) -> None:
        self.ca = Authority(folder, "issuer-ca")
        self.posts: list[str] = []
        self.issued: list[str] = []
        self.is_down = False
        self._key = rsa.generate_private_key(65537, 2048)
        self._closing = threading.Event()
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(*self.ca.server("issuer", names=()))
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), self._handler())
        self._server.socket = context.wrap_socket(self._server.socket, server_side=True)
        self.port = self._server.server_port
        self.url = f"https://127.0.0.1:{self.port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=[0.05], daemon=True).start()
        return self

    def __exit__(self, *_):
        self._closing.set()
        self._server.shutdown()
        self._server.server_close()

    def token(self, seconds: int = 300) -> str:
        claims = {"iss": self.url, "sub": CLIENT, "aud": AUDIENCE, "exp": int(time.time()) + seconds}
        signed = ".".join(_encoded(json.dumps(part).encode()) for part in ({"alg": "RS256"}, claims))
        signature = self._key.sign(signed.encode(), padding.PKCS1v15(), hashes.SHA256())
        self.issued.append(f"{signed}.{_encoded(signature)}")
        return self.issued[-1]

    def _get(self, path: str) -> dict:
        if path == "/keys":
            modulus = _encoded(self._key.public_key().public_numbers().n.to_bytes(256))
            return {"keys": [{"kty": "RSA", "alg": "RS256", "use": "sig", "n": modulus, "e": "AQAB"}]}
        return {"issuer": self.url, "jwks_uri": f"{self.url}/keys"}

    def _post(self, path: str, authorization: str, form: dict[str, str]) -> tuple[int, dict]:
        self.posts.append(path)
        basic = base64.b64decode(authorization.removeprefix("Basic ")).decode()
        given = {
            "/token": [unquote_plus(part) for part in basic.split(":")],
            "/form": [form.get("client_id"), form.get("client_secret")],
        }
        if path == "/hangs":
            self._closing.wait()
        if self.is_down or path not in given:
            return {"/moved": 307, "/empty": 200}.get(path, 503), {"error": f"{SECRET} {form}"}
        if given[path] != [CLIENT, SECRET] or form.get("grant_type") != "client_credentials":
            return 401, {"error": f"{given} is wrong"}
        return 200, {"access_token": self.token(), "token_type": "Bearer"}

    def _handler(self):
        endpoint = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                self._send(200, endpoint._get(self.path))

            def do_POST(self):
                form = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
                self._send(*endpoint._post(self.path, self.headers.get("Authorization", ""), form))

            def _send(self, status, document):
                if endpoint._closing.is_set():
                    return
                body = json.dumps(document).encode()
                self.send_response(status)
                self.send_header("Location", f"{endpoint.url}/token")
                self.send_header("Content-Type", "application/json")
                self.send_header("Content-Length", str(len(body)))
                self.end_headers()
                self.wfile.write(body)

            def log_message(self, *_):
                pass

        return Handler
