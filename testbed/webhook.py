"""A real admission webhook, served by the test's own process, by URL or behind a Service."""

import base64
import json
import ssl
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from ipaddress import ip_address
from tempfile import NamedTemporaryFile
from typing import Any, Self

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from testbed.kind import KindCluster
from testbed.registry import address_towards

Json = dict[str, Any]
SERVICE, SERVICE_NAMESPACE = "test-webhook", "default"


class Webhook(ThreadingHTTPServer):
    """Serves any number of webhooks, each under its name as the path. One without a verdict allows."""

    request_queue_size = 64

    def __init__(self, host: str = "127.0.0.1") -> None:
        super().__init__((host, 0), _Handler)
        self.host = host
        self.verdicts: dict[str, Callable[[Json], Json]] = {}
        """By a webhook's name, what makes the response of an admission request."""
        self.requests: list[tuple[str, Json]] = []
        """The admission requests so far, each with the webhook's name."""
        self._certificate, key = _self_signed(host)
        tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        with NamedTemporaryFile(buffering=0) as file:
            file.write(self._certificate + key)
            tls.load_cert_chain(file.name)
        self.socket = tls.wrap_socket(self.socket, server_side=True, do_handshake_on_connect=False)

    def __enter__(self) -> Self:
        threading.Thread(target=self.serve_forever, args=[0.05], daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.shutdown()
        self.server_close()

    def handle_error(self, *_: object) -> None:
        """Say nothing of a connection that breaks. Tests end API servers at any time."""

    def entry(
        self,
        name: str,
        resource: str,
        operations: Sequence[str] = ("CREATE",),
        *,
        by_service: bool = False,
        **fields: object,
    ) -> Json:
        """Return an entry of a webhook configuration, for a resource such as `pods` or `deployments.apps`."""
        client: Json = {"url": f"https://{self.host}:{self.server_port}/{name}"}
        if by_service:
            service = {"name": SERVICE, "namespace": SERVICE_NAMESPACE, "port": self.server_port}
            client = {"service": service | {"path": f"/{name}"}}
        plural, _, group = resource.partition(".")
        return {
            "name": name,
            "clientConfig": client | {"caBundle": base64.b64encode(self._certificate).decode()},
            "rules": [
                {"operations": operations, "apiGroups": [group], "apiVersions": ["*"], "resources": [plural]}
            ],
            "sideEffects": "None",
            "admissionReviewVersions": ["v1"],
            **fields,
        }


class _Handler(BaseHTTPRequestHandler):
    server: Webhook

    def do_POST(self) -> None:
        review = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        name, request = self.path[1:].partition("?")[0], review.pop("request")
        self.server.requests.append((name, request))
        verdict = self.server.verdicts.get(name, lambda _: {"allowed": True})(request)
        body = json.dumps(review | {"response": verdict | {"uid": request["uid"]}}).encode()
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_: object) -> None:
        pass


def denial(message: str) -> Json:
    return {"allowed": False, "status": {"message": message}}


def mutation(*operations: Json) -> Json:
    """Return a response that applies this JSON patch."""
    patch = base64.b64encode(json.dumps(operations).encode()).decode()
    return {"allowed": True, "patchType": "JSONPatch", "patch": patch}


def configuration(phase: str, *entries: Json) -> Json:
    """Return a Validating or Mutating webhook configuration."""
    return {
        "apiVersion": "admissionregistration.k8s.io/v1",
        "kind": f"{phase}WebhookConfiguration",
        "metadata": {"name": SERVICE},
        "webhooks": entries,
    }


@contextmanager
def webhook(cluster: KindCluster) -> Iterator[Webhook]:
    """Yield a webhook server with its Service. Afterwards, delete that and what `configuration` named."""
    with Webhook(address_towards(cluster.node)) as server:
        metadata = {"name": SERVICE, "namespace": SERVICE_NAMESPACE}
        ports = [{"port": server.server_port, "protocol": "TCP"}]
        endpoints = {
            "apiVersion": "discovery.k8s.io/v1",
            "kind": "EndpointSlice",
            "metadata": metadata | {"labels": {"kubernetes.io/service-name": SERVICE}},
            "addressType": "IPv4",
            "endpoints": [{"addresses": [server.host]}],
            "ports": ports,
        }
        cluster.apply(
            {"apiVersion": "v1", "kind": "Service", "metadata": metadata, "spec": {"ports": ports}}, endpoints
        )
        try:
            yield server
        finally:
            kinds = "validatingwebhookconfiguration,mutatingwebhookconfiguration,endpointslice,service"
            cluster.kubectl(
                "delete", kinds, SERVICE, f"--namespace={SERVICE_NAMESPACE}", "--ignore-not-found"
            )


def _self_signed(host: str) -> tuple[bytes, bytes]:
    """Return a certificate for this address and for the Service, and its key, in PEM."""
    key, start = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC) - timedelta(hours=1)
    subject = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, SERVICE)])
    names = [x509.IPAddress(ip_address(host)), x509.DNSName(f"{SERVICE}.{SERVICE_NAMESPACE}.svc")]
    builder = x509.CertificateBuilder(
        subject, subject, key.public_key(), x509.random_serial_number(), start, start + timedelta(1)
    )
    certificate = builder.add_extension(x509.SubjectAlternativeName(names), critical=False).sign(
        key, hashes.SHA256()
    )
    pem = serialization.Encoding.PEM
    return certificate.public_bytes(pem), key.private_bytes(
        pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
