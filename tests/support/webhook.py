"""A real HTTPS webhook that takes audit events, knows no token, and has no opinion on access."""

import json
import ssl
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.support.pki import Authority


class Webhook:
    """The path `/denied` answers 401."""

    def __init__(self, folder):
        self.folder, self.ca, self.is_up = folder, Authority(folder, "webhook-ca"), True
        webhook = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                review = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
                self.send_response(401 if self.path.startswith("/denied") or not webhook.is_up else 200)
                self.send_header("Content-Type", "application/json")
                self.end_headers()
                self.wfile.write(json.dumps({key: review[key] for key in ("apiVersion", "kind")}).encode())

            def log_message(self, *_):
                pass

        tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        tls.load_cert_chain(*self.ca.server("webhook", names=()))
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self._server.socket = tls.wrap_socket(self._server.socket, server_side=True)
        self.url = f"https://127.0.0.1:{self._server.server_port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=[0.05], daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def kubeconfig(self, name, url=None, ca=None):
        """Write a kubeconfig for this webhook, or for another address, and return its path."""
        cluster = {"server": url or self.url, "certificate-authority": str(ca or self.ca.cert)}
        config = {
            "current-context": "a",
            "contexts": [{"name": "a", "context": {"cluster": "a", "user": "a"}}],
            "clusters": [{"name": "a", "cluster": cluster}],
            "users": [{"name": "a", "user": {}}],
        }
        (self.folder / name).write_text(json.dumps(config))
        return str(self.folder / name)
