"""A control-plane node as kubeadm leaves it, but for the kubelet: PKI, kubeconfigs, etcd behind TLS."""

import itertools
import os
import shutil
from pathlib import Path

from lastgood.checks.credentials import CheckCredentials, with_kubeconfigs
from lastgood.checks.results import Regression, find_regression
from lastgood.common.address import Address
from lastgood.components.apiserver.checks.pods import ordinary_pod
from lastgood.components.apiserver.checks.run import run_checks
from lastgood.components.apiserver.credentials import with_server_credentials
from lastgood.components.apiserver.readiness import check_ready
from lastgood.controllers.operator.namespace import ENFORCE
from lastgood.manifest.effective_config import EffectiveConfig
from tests.components.apiserver.faults import Configuration
from tests.manifest.samples import base
from tests.support.cluster import NAMESPACE, ApiServer, Cluster, Flags, arguments
from tests.support.pki import Authority
from tests.support.process import free_port
from tests.support.waiting import eventually

NODE = "cp1"
AGENT = "lastgood-agent"
HOST = "127.0.0.2"  # stands for the node's own address, beside loopback

_CLIENTS = {
    "admin.conf": ("kubernetes-admin", "kubeadm:cluster-admins"),
    "super-admin.conf": ("kubernetes-super-admin", "system:masters"),
    "controller-manager.conf": ("system:kube-controller-manager",),
    "scheduler.conf": ("system:kube-scheduler",),
    "kubelet.conf": (f"system:node:{NODE}", "system:nodes"),
}
_RBAC = "rbac.authorization.k8s.io"


def read(path: str) -> bytes | None:
    return Path(path).read_bytes() if os.path.isfile(path) else None  # noqa: PTH113 (any text may come)


def address(server: ApiServer) -> Address:
    return Address(server.host, server.port)


def collect(config: EffectiveConfig, read, kubernetes_dir: str, token: str = "") -> CheckCredentials:
    """Return the credentials that an agent would find for this configuration, in kubeadm's manifest."""
    names = CheckCredentials(
        node_name=NODE, namespace=NAMESPACE, service_account=AGENT, kubernetes_dir=kubernetes_dir
    )
    return with_server_credentials(with_kubeconfigs(names, read, token), base(), config, read)


class Rig(Cluster):
    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        (self.pki / "etcd").mkdir()
        etcd_ca = Authority(self.pki / "etcd", "ca")
        serving, self._etcd_client = etcd_ca.server("server"), etcd_ca.client("client", "kube-apiserver")
        plain, self.etcd.url = self.etcd.url, self.etcd.url.replace("http:", "https:")
        self.etcd.command = [word.replace(plain, self.etcd.url) for word in self.etcd.command]
        tls = {"cert-file": serving.cert, "key-file": serving.key, "trusted-ca-file": etcd_ca.cert}
        self.etcd.command += ["--client-cert-auth", *arguments({k: str(v) for k, v in tls.items()})]
        for file, subject in _CLIENTS.items():
            shutil.move(self.kubeconfig(f"{HOST}:6443", self.user(*subject)), folder / file)
        self._revisions = itertools.count(1)

    def default_flags(self) -> dict[str, str]:
        return super().default_flags() | {
            "advertise-address": HOST,
            "etcd-cafile": f"{self.pki}/etcd/ca.crt",
            "etcd-certfile": str(self._etcd_client.cert),
            "etcd-keyfile": str(self._etcd_client.key),
        }

    def stage(self, configuration: Configuration) -> Flags:
        """Write a configuration's files, and return its flags with this rig's paths in them."""
        folder = self.folder / f"revision-{next(self._revisions)}"
        folder.mkdir()

        def local(text: str) -> str:
            return text.replace("/etc/lastgood", str(folder)).replace("/etc/kubernetes", str(self.folder))

        for name, content in configuration.files.items():
            (folder / name).write_text(local(content))
        return {
            name: value and [local(item) for item in ([value] if isinstance(value, str) else value)]
            for name, value in configuration.args.items()
        }

    def describe(self, flags: Flags) -> EffectiveConfig:
        """The server that these flags make, as the agent would see it."""
        merged = {**self.default_flags(), **flags}
        listed = {name: [v] if isinstance(v, str) else list(v) for name, v in merged.items() if v is not None}
        files = {path: read(path) for values in listed.values() for path in values}
        return EffectiveConfig(
            listed, {path: content for path, content in files.items() if content is not None}
        )

    def launch(self, flags: Flags, *, version: str | None = None, wait: bool = False) -> ApiServer:
        return self.server(flags, version=version, wait=wait, host=HOST)

    def preflight(self, flags: Flags, *, version: str | None = None) -> ApiServer:
        return self.launch({**flags, "etcd-servers": f"https://127.0.0.1:{free_port()}"}, version=version)

    def credentials(self, server: ApiServer, flags: Flags) -> CheckCredentials:
        token = server.token(NAMESPACE, AGENT)
        return collect(self.describe(flags), read, str(self.folder), token)

    def populate(self, server: ApiServer) -> None:
        """The objects that kubeadm, the controllers and the chart would have made."""

        def make(path: str, name: str, **fields: object) -> None:
            server.api.create(path, {"metadata": {"name": name}, **fields})

        def bind(role: str, subject: dict[str, str]) -> None:
            reference = {"apiGroup": _RBAC, "kind": "ClusterRole", "name": role}
            make(
                f"/apis/{_RBAC}/v1/clusterrolebindings", f"rig:{role}", roleRef=reference, subjects=[subject]
            )

        make("/api/v1/nodes", NODE)
        server.api.create(
            "/api/v1/namespaces", {"metadata": {"name": NAMESPACE, "labels": {ENFORCE: "privileged"}}}
        )
        eventually(lambda: server.api.find("/api/v1/namespaces/default"), "the namespace default exists")
        for namespace in ("default", "kube-system", NAMESPACE):
            make(f"/api/v1/namespaces/{namespace}/serviceaccounts", "default")
        make(f"/api/v1/namespaces/{NAMESPACE}/serviceaccounts", AGENT)
        rules = [
            {
                "apiGroups": [""],
                "resources": ["namespaces"],
                "resourceNames": ["kube-system"],
                "verbs": ["get"],
            },
            {
                "apiGroups": ["apiextensions.k8s.io"],
                "resources": ["customresourcedefinitions"],
                "verbs": ["list"],
            },
        ]
        make(f"/apis/{_RBAC}/v1/clusterroles", AGENT, rules=rules)
        bind(AGENT, {"kind": "ServiceAccount", "namespace": NAMESPACE, "name": AGENT})
        bind("cluster-admin", {"kind": "Group", "name": "kubeadm:cluster-admins"})
        for holder in ("kube-controller-manager", "kube-scheduler"):
            make("/apis/coordination.k8s.io/v1/namespaces/kube-system/leases", holder)
        make(
            "/api/v1/namespaces/kube-system/secrets",
            "bootstrap-token-abcdef",
            type="bootstrap.kubernetes.io/token",
            stringData={
                "token-id": "abcdef",
                "token-secret": "0123456789abcdef",
                "usage-bootstrap-authentication": "true",
            },
        )
        # Fit for any level of Pod Security, or the good configurations that enforce one would do harm.
        labels, container = {"app": "web"}, ordinary_pod()["spec"]["containers"][0] | {"image": "web"}
        template = {"metadata": {"labels": labels}, "spec": {"containers": [container]}}
        spec = {"selector": {"matchLabels": labels}, "template": template}
        make("/apis/apps/v1/namespaces/default/deployments", "web", spec=spec)


class Trial:
    """A running server with its credentials and baseline. Candidates start beside it on the same etcd."""

    def __init__(self, rig: Rig, before: Configuration | None = None, version: str | None = None) -> None:
        self.rig = rig
        flags = rig.stage(before or Configuration())
        self.running = rig.launch(flags, version=version, wait=True)
        self.address = address(self.running)
        rig.populate(self.running)
        self.credentials = rig.credentials(self.running, flags)
        self.before = run_checks(self.address, self.credentials)

    def harm_of(self, candidate: Configuration) -> Regression | None:
        server = self.rig.launch(self.rig.stage(candidate))
        server.wait_until(lambda: check_ready(address(server), self.credentials).ok, "it is ready")
        return find_regression(self.before, run_checks(address(server), self.credentials, self.before))
