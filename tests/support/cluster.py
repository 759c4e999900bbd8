"""A control plane without a kubelet: one etcd, and any number of API servers and their clients."""

import contextlib
import itertools
import json
import socket
import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Self, TypeVar

import yaml

from tests.support.api import Api
from tests.support.pki import Authority, KeyPair, write_token_key
from tests.support.process import Process, free_port
from tools import binaries

ROOT = Path(__file__).parents[2]
NAMESPACE = "lastgood-system"
OLDER = "1.33.4"

# Flags without their dashes. A list repeats the flag, and None takes a default away.
Flags = Mapping[str, str | Sequence[str] | None]
P = TypeVar("P", bound=Process)


def arguments(flags: Flags) -> list[str]:
    return [
        f"--{name}={value}"
        for name, values in flags.items()
        for value in ([values] if isinstance(values, str) else values or [])
    ]


class Etcd(Process):
    def __init__(self, folder: Path) -> None:
        self.port = free_port()
        self.url, peers = f"http://127.0.0.1:{self.port}", f"http://127.0.0.1:{free_port()}"
        flags = {
            "data-dir": str(folder / "etcd"),
            "listen-client-urls": self.url,
            "advertise-client-urls": self.url,
            "listen-peer-urls": peers,
            "unsafe-no-fsync": "true",
        }
        super().__init__([str(binaries.path("etcd")), *arguments(flags)], folder / "etcd.log")

    def start(self) -> None:
        self.spawn()
        self.wait_until(lambda: _listens(self.port), "etcd listens")


class ApiServer(Process):
    """One kube-apiserver. `api` is an admin's client of it, and `kubeconfig` an admin's kubeconfig."""

    def __init__(self, cluster: "Cluster", name: str, host: str, port: int) -> None:
        super().__init__([], cluster.folder / f"{name}.log")
        self.name, self.host, self.port, self.address = name, host, port, f"{host}:{port}"
        self.launcher: list[str] = []
        self._cluster = cluster
        self.api = Api(self.address, cluster.ca.cert, cluster.admin)
        self.kubeconfig = cluster.kubeconfig(self, cluster.admin)

    def start(self, flags: Flags | None = None, *, version: str | None = None, wait: bool = True) -> None:
        """Start with these flags laid over kubeadm's. Earlier flags and versions are not remembered."""
        own = {"bind-address": self.host, "advertise-address": self.host, "secure-port": str(self.port)}
        merged = {**self._cluster.default_flags(), **own, **(flags or {})}
        self.command = [*self.launcher, str(binaries.path("kube-apiserver", version)), *arguments(merged)]
        self.spawn()
        if wait:
            self.wait_ready()

    def restart(self, flags: Flags | None = None, *, version: str | None = None, wait: bool = True) -> None:
        self.kill()
        self.start(flags, version=version, wait=wait)

    def ready(self) -> bool:
        with contextlib.suppress(OSError):
            return self.api.request("GET", "/readyz").status == 200
        return False

    def wait_ready(self) -> None:
        self.wait_until(self.ready, f"{self.name} is ready")
        # A new cluster's first server may be ready before it has made these.
        paths = [f"/api/v1/namespaces/{name}" for name in ("default", "kube-system")]
        self.wait_until(
            lambda: all(self.api.request("GET", path).status != 404 for path in paths), "namespaces exist"
        )

    def kubectl(self, *words: str, stdin: str = "") -> subprocess.CompletedProcess[str]:
        """Run kubectl as an admin. The caller judges the exit status."""
        cache = f"--cache-dir={self._cluster.folder / 'kubectl'}"
        command = [str(binaries.path("kubectl")), f"--kubeconfig={self.kubeconfig}", cache, *words]
        return subprocess.run(command, input=stdin, capture_output=True, text=True, timeout=120)

    def install_crds(self) -> None:
        """Create lastgood's CRDs and its namespace, and wait until this server serves them."""
        self.api.apply(f"/api/v1/namespaces/{NAMESPACE}", {"apiVersion": "v1", "kind": "Namespace"})
        crds = [yaml.safe_load(file.read_text()) for file in sorted((ROOT / "crds").glob("*.yaml"))]
        for crd in crds:
            name = crd["metadata"]["name"]
            self.api.apply(f"/apis/apiextensions.k8s.io/v1/customresourcedefinitions/{name}", crd)
        paths = [f"/apis/lastgood.dev/v1alpha1/{crd['spec']['names']['plural']}" for crd in crds]
        self.wait_until(
            lambda: all(self.api.request("GET", path).status == 200 for path in paths), "the CRDs are served"
        )

    def token(self, namespace: str, service_account: str) -> str:
        path = f"/api/v1/namespaces/{namespace}/serviceaccounts/{service_account}/token"
        return str(self.api.create(path, {"spec": {}})["status"]["token"])


class Cluster:
    """Use it as a context manager: every process that it started is killed on the way out."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.pki = folder / "pki"
        self.pki.mkdir(parents=True)
        self.ca = Authority(self.pki, "ca")
        self.ca.server("apiserver")
        self.ca.client(
            "apiserver-kubelet-client", "kube-apiserver-kubelet-client", ["kubeadm:cluster-admins"]
        )
        Authority(self.pki, "front-proxy-ca").client("front-proxy-client", "front-proxy-client")
        write_token_key(self.pki)
        self.admin = self.ca.client("super-admin", "kubernetes-super-admin", ["system:masters"])
        self._numbers = itertools.count(1)
        self._processes: list[Process] = []
        self.servers: list[ApiServer] = []
        self.etcd = self.adopt(Etcd(folder))

    def __enter__(self) -> Self:
        self.etcd.spawn()  # an API server waits for it
        return self

    def __exit__(self, *_: object) -> None:
        for process in reversed(self._processes):
            process.kill()

    def adopt(self, process: P) -> P:
        """Have a process killed together with this cluster."""
        self._processes.append(process)
        return process

    def default_flags(self) -> dict[str, str]:
        """kubeadm's flags, but for an etcd without TLS, and no Endpoints: they cannot hold loopback."""
        return {
            "allow-privileged": "true",
            "authorization-mode": "Node,RBAC",
            "client-ca-file": f"{self.pki}/ca.crt",
            "enable-admission-plugins": "NodeRestriction",
            "enable-bootstrap-token-auth": "true",
            "endpoint-reconciler-type": "none",
            "etcd-servers": self.etcd.url,
            "kubelet-client-certificate": f"{self.pki}/apiserver-kubelet-client.crt",
            "kubelet-client-key": f"{self.pki}/apiserver-kubelet-client.key",
            "proxy-client-cert-file": f"{self.pki}/front-proxy-client.crt",
            "proxy-client-key-file": f"{self.pki}/front-proxy-client.key",
            "requestheader-allowed-names": "front-proxy-client",
            "requestheader-client-ca-file": f"{self.pki}/front-proxy-ca.crt",
            "requestheader-extra-headers-prefix": "X-Remote-Extra-",
            "requestheader-group-headers": "X-Remote-Group",
            "requestheader-username-headers": "X-Remote-User",
            "service-account-issuer": "https://kubernetes.default.svc.cluster.local",
            "service-account-key-file": f"{self.pki}/sa.pub",
            "service-account-signing-key-file": f"{self.pki}/sa.key",
            "service-cluster-ip-range": "10.96.0.0/16",
            "tls-cert-file": f"{self.pki}/apiserver.crt",
            "tls-private-key-file": f"{self.pki}/apiserver.key",
        }

    def server(
        self,
        flags: Flags | None = None,
        *,
        version: str | None = None,
        wait: bool = True,
        host: str = "127.0.0.1",
        port: int | None = None,
        own_hostname: bool = False,
    ) -> ApiServer:
        """Start a server, named cp1, cp2 and so on. A host name of its own needs user namespaces."""
        server = self.adopt(ApiServer(self, f"cp{len(self.servers) + 1}", host, port or free_port()))
        self.servers.append(server)
        if own_hostname:
            rename = ["sh", "-c", 'hostname "$0" && exec "$@"', server.name]
            server.launcher = ["unshare", "--map-root-user", "--uts", *rename]
        server.start(flags, version=version, wait=wait)
        return server

    def user(self, name: str, *groups: str) -> KeyPair:
        """A client certificate."""
        return self.ca.client(f"user-{next(self._numbers)}", name, groups)

    def kubeconfig(self, server: ApiServer | str, identity: KeyPair | str) -> Path:
        """A kubeconfig for a server or an address, with a client certificate or a token."""
        address = server if isinstance(server, str) else server.address
        user = (
            {"token": identity}
            if isinstance(identity, str)
            else {"client-certificate": str(identity.cert), "client-key": str(identity.key)}
        )
        cluster = {"server": f"https://{address}", "certificate-authority": str(self.ca.cert)}
        document = {
            "apiVersion": "v1",
            "kind": "Config",
            "current-context": "test",
            "clusters": [{"name": "test", "cluster": cluster}],
            "users": [{"name": "test", "user": user}],
            "contexts": [{"name": "test", "context": {"cluster": "test", "user": "test"}}],
        }
        path = self.folder / f"{next(self._numbers)}.kubeconfig"
        path.write_text(json.dumps(document))
        path.chmod(0o600)
        return path

    def controller_manager(self, server: ApiServer | str, flags: Flags | None = None) -> Process:
        """Start kube-controller-manager with its two clean-up controllers, under their own accounts."""
        defaults = {
            "kubeconfig": str(self.kubeconfig(server, self.user("system:kube-controller-manager"))),
            "controllers": "namespace,garbagecollector",
            "use-service-account-credentials": "true",
            "leader-elect": "false",
            "secure-port": "0",
        }
        program = str(binaries.path("kube-controller-manager"))
        return self._spawn("controller-manager", [program, *arguments({**defaults, **(flags or {})})])

    def operator(self, kubeconfig: Path, **env: str) -> Process:
        """Start the operator, and wait until its loops run. `spawn` starts it again after a `kill`."""
        port = free_port()
        defaults = {
            "KUBECONFIG": str(kubeconfig),
            "LASTGOOD_NAMESPACE": NAMESPACE,
            "LASTGOOD_HEALTH_PORT": str(port),
            "LASTGOOD_POD_UID": f"pod-{port}",
        }
        command = [sys.executable, "-m", "lastgood.controllers.operator"]
        operator = self._spawn("operator", command, defaults | env)
        operator.wait_until(lambda: _listens(port), "the operator runs")
        return operator

    def _spawn(self, name: str, command: Sequence[str], env: Mapping[str, str] | None = None) -> Process:
        process = self.adopt(Process(command, self.folder / f"{name}-{next(self._numbers)}.log", env))
        process.spawn()
        return process


def _listens(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
