"""A real OIDC issuer: discovery and keys over HTTPS, and signed tokens."""

import base64
import json
import ssl
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import padding, rsa

from tests.support.pki import Authority


def _encoded(data: bytes) -> str:
    return base64.urlsafe_b64encode(data).rstrip(b"=").decode()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        issuer = self.server.issuer
        status, document = (200, issuer.document(self.path)) if issuer.is_up else (503, {})
        self.answer(status, document, {"Cache-Control": issuer.cache_control})

    def answer(self, status: int, document: dict, headers: dict[str, str]) -> None:
        body = json.dumps(document).encode()
        self.send_response(status)
        for name, value in {
            "Content-Type": "application/json",
            "Content-Length": len(body),
            **headers,
        }.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


class Issuer:
    handler = Handler

    def __init__(self, folder, host: str = "127.0.0.1") -> None:
        self.ca, self.is_up, self.cache_control = Authority(folder, "issuer-ca"), True, "no-cache"
        self._key = rsa.generate_private_key(65537, 2048)
        serving, tls = self.ca.server("issuer", [host]), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        tls.load_cert_chain(serving.cert, serving.key)
        self._server = ThreadingHTTPServer((host, 0), self.handler)
        self._server.issuer = self
        self._server.socket = tls.wrap_socket(self._server.socket, server_side=True)
        self.port = self._server.server_port
        self.url = f"https://{host}:{self.port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=[0.05], daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def token(self, subject: str, audience: str, seconds: int = 3600) -> str:
        claims = {"iss": self.url, "sub": subject, "aud": audience, "exp": int(time.time()) + seconds}
        signed = ".".join(
            _encoded(json.dumps(part).encode()) for part in ({"alg": "RS256", "kid": "1"}, claims)
        )
        return f"{signed}.{_encoded(self._key.sign(signed.encode(), padding.PKCS1v15(), hashes.SHA256()))}"

    def document(self, path: str) -> dict:
        if path == "/keys":
            modulus = _encoded(self._key.public_key().public_numbers().n.to_bytes(256))
            return {
                "keys": [{"kty": "RSA", "kid": "1", "alg": "RS256", "use": "sig", "n": modulus, "e": "AQAB"}]
            }
        return {"issuer": self.url, "jwks_uri": f"{self.url}/keys"}
