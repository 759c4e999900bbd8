"""A real webhook on loopback that reviews tokens and access, and converts custom resources."""

import json
import ssl
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from tests.support.pki import Authority

TOKEN, USER, ERROR_PAGE = "token-of-pat", "pat", "the webhook's own error page"


def _reviewed(review: dict) -> dict:
    if review["kind"] == "TokenReview":
        known = review["spec"]["token"] == TOKEN
        return {"status": {"authenticated": True, "user": {"username": USER}} if known else {}}
    if review["kind"] == "SubjectAccessReview":
        return {"status": {"allowed": review["spec"]["user"] == USER}}
    request = review["request"]
    objects = [each | {"apiVersion": request["desiredAPIVersion"]} for each in request["objects"]]
    return {"response": {"uid": request["uid"], "result": {"status": "Success"}, "convertedObjects": objects}}


class ReviewWebhook:
    def __init__(self, folder: Path, name: str) -> None:
        self.ca, self.status = Authority(folder, f"{name}-ca"), 200
        webhook = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                review = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
                body = ERROR_PAGE if webhook.status != 200 else json.dumps(review | _reviewed(review))
                self.send_response(webhook.status)
                self.send_header(
                    "Content-Type", "text/plain" if webhook.status != 200 else "application/json"
                )
                self.send_header("Content-Length", str(len(body)))
                self.end_headers()
                self.wfile.write(body.encode())

            def log_message(self, *_):
                pass

        tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        tls.load_cert_chain(*self.ca.server(name))
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self._server.socket = tls.wrap_socket(self._server.socket, server_side=True)
        self.url = f"https://127.0.0.1:{self._server.server_port}"
        self.kubeconfig = str(folder / f"{name}.kubeconfig")
        cluster = {"server": self.url, "certificate-authority": str(self.ca.cert)}
        config = {
            "apiVersion": "v1",
            "kind": "Config",
            "clusters": [{"name": "a", "cluster": cluster}],
            "users": [{"name": "a", "user": {}}],
            "contexts": [{"name": "a", "context": {"cluster": "a", "user": "a"}}],
            "current-context": "a",
        }
        Path(self.kubeconfig).write_text(json.dumps(config))

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=[0.05], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.stop()

    def stop(self) -> None:
        self._server.shutdown()
        self._server.server_close()
