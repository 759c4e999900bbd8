"""A container registry that serves a kind cluster the images which its first node has already.

While it runs, the nodes ask it in place of every other registry. So a pod with `imagePullPolicy: Always`
starts without the internet, under its image's usual name.
"""

import base64
import re
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple
from urllib.parse import parse_qs, urlsplit

from testbed.kind import KindCluster
from testbed.node import PORT, Node
from testbed.shell import wait_for

_CONFIG = "/etc/containerd/config.toml"
_HOSTS_FOLDER = "/etc/containerd/certs.d"
_HOSTS = f"{_HOSTS_FOLDER}/_default/hosts.toml"
_CTR = ("ctr", "--namespace=k8s.io")
_MANIFEST = re.compile(r"/v2/(.+)/manifests/([^/]+)")


class _Manifest(NamedTuple):
    media_type: str
    digest: str


class Registry(ThreadingHTTPServer):
    """Serves only manifests. A node asks for no layer that it has."""

    def __init__(self, node: Node) -> None:
        super().__init__((address_towards(node), 0), _Handler)
        self.node = node
        self.url = f"http://{self.socket.getsockname()[0]}:{self.server_port}"
        self.lacks: tuple[str, ...] = ()
        """It has no image whose name contains one of these."""
        self.logins: dict[str, str] = {}
        """The "user:password" that it asks for, by a part of the image's name."""
        self.pulled: list[str] = []
        """The images that it has served."""

    def find(self, image: str) -> _Manifest | None:
        if any(part in image for part in self.lacks):
            return None
        for line in self.node.run(*_CTR, "images", "list").splitlines()[1:]:
            name, media_type, digest, *_ = line.split()
            if name == image or image.endswith(f"@{digest}"):
                return _Manifest(media_type, digest)
        return None


class _Handler(BaseHTTPRequestHandler):
    server: Registry

    def do_HEAD(self) -> None:
        self._answer()

    def do_GET(self) -> None:
        self.wfile.write(self._answer())

    def _answer(self) -> bytes:
        """Send the status and the headers, and return the body."""
        url = urlsplit(self.path)
        if not (asked := _MANIFEST.fullmatch(url.path)):
            return self._begin(HTTPStatus.NOT_FOUND, {})
        upstream, (repository, version) = parse_qs(url.query).get("ns", [""])[0], asked.groups()
        image = f"{upstream}/{repository}{'@' if ':' in version else ':'}{version}"
        login = next((login for part, login in self.server.logins.items() if part in image), "")
        if login and self.headers["Authorization"] != f"Basic {base64.b64encode(login.encode()).decode()}":
            return self._begin(HTTPStatus.UNAUTHORIZED, {"WWW-Authenticate": 'Basic realm="tests"'})
        if not (manifest := self.server.find(image)):
            return self._begin(HTTPStatus.NOT_FOUND, {})
        self.server.pulled.append(image)
        headers = {"Content-Type": manifest.media_type, "Docker-Content-Digest": manifest.digest}
        content = self.server.node.run(*_CTR, "content", "get", manifest.digest)
        return self._begin(HTTPStatus.OK, headers, content.encode())

    def _begin(self, status: HTTPStatus, headers: dict[str, str], body: bytes = b"") -> bytes:
        self.send_response(status)
        for name, value in (headers | {"Content-Length": str(len(body))}).items():
            self.send_header(name, value)
        self.end_headers()
        return body

    def log_message(self, *_: object) -> None:
        pass


@contextmanager
def registry(cluster: KindCluster) -> Iterator[Registry]:
    """Yield a registry that every node of the cluster pulls from, until the block ends."""
    nodes = [*cluster.control_planes, *cluster.workers]
    with Registry(cluster.node) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            for node in nodes:
                _read_hosts_folder(node)
                # With `server`, containerd never goes on to the real registry. Its 1.7 needs a host too.
                node.write(_HOSTS, f'server = "{server.url}"\n[host."{server.url}"]\n')
            yield server
        finally:
            server.shutdown()
            for node in nodes:
                node.run("rm", "-f", _HOSTS)


def address_towards(node: Node) -> str:
    """Return the address at which a node reaches this machine."""
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        probe.connect((node.address, PORT))  # this only picks a route, and sends nothing
        return str(probe.getsockname()[0])


def _read_hosts_folder(node: Node) -> None:
    """Make containerd read its hosts folder. That takes one restart, which leaves the containers running."""
    if _HOSTS_FOLDER in (config := node.read(_CONFIG)):
        return
    setting = f'[plugins."io.containerd.grpc.v1.cri".registry]\n  config_path = "{_HOSTS_FOLDER}"\n'
    node.write(_CONFIG, f"{config}\n{setting}")
    node.kill(*node.processes("([^ ]*/)?containerd"))
    wait_for("containerd to restart", lambda: node.run(*_CTR, "version"))
