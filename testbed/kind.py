"""A kind cluster of our own making, and the clients that talk to it.

Each has a folder in .work/clusters with its kubeconfig and the id of its first container. No client ever
sees the user's kubeconfig, and a cluster whose container is not the recorded one is never used or deleted.
"""

import http.client
import json
import os
import re
import shutil
import ssl
from base64 import b64decode
from contextlib import closing
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any, Literal
from urllib.parse import urlsplit

import yaml

from testbed.node import PORT, Node
from testbed.shell import WORK, CommandFailed, run
from tools import binaries

CLUSTERS = WORK / "clusters"
PREFIX = "LASTGOOD_E2E_PREFIX"  # begins the clusters' names, so that two checkouts can share one Docker
VERSION = "LASTGOOD_E2E_VERSION"  # the Kubernetes version, unless a test asks for another


class NotOurs(Exception):
    """A kind cluster has our name, but was made by someone else."""


@dataclass(frozen=True, order=True)
class Shape:
    control_planes: int = 1
    workers: int = 0
    proxy_mode: Literal["iptables", "nftables"] = "iptables"
    version: str = os.environ.get(VERSION, "")
    """The Kubernetes version; empty for the default."""
    port: int = PORT
    """The API's port. kind's load balancer knows only 6443, so another needs a single control-plane node."""

    @property
    def name(self) -> str:
        unusual = self.version.replace(".", "") + ("" if self.port == PORT else f"-{self.port}")
        prefix = os.environ.get(PREFIX) or "lastgood"
        return f"{prefix}-{self.control_planes}-{self.workers}-{self.proxy_mode}{unusual}"

    @property
    def node_image(self) -> str:
        usual = os.environ.get("KIND_NODE_IMAGE", f"kindest/node:v{binaries.KUBERNETES}")
        return f"{usual.rpartition(':')[0]}:v{self.version}" if self.version else usual

    def kind_config(self, first_node: str) -> dict[str, Any]:
        roles = ["control-plane"] * self.control_planes + ["worker"] * self.workers
        nodes: list[dict[str, Any]] = [{"role": role} for role in roles]
        if self.port != PORT:
            patches = (
                {"kind": "InitConfiguration", "localAPIEndpoint": {"bindPort": self.port}},
                {"kind": "ClusterConfiguration", "controlPlaneEndpoint": f"{first_node}:{self.port}"},
            )
            nodes[0]["kubeadmConfigPatches"] = list(map(json.dumps, patches))
            nodes[0]["extraPortMappings"] = [{"containerPort": self.port, "listenAddress": "127.0.0.1"}]
        return {
            "apiVersion": "kind.x-k8s.io/v1alpha4",
            "kind": "Cluster",
            "networking": {"kubeProxyMode": self.proxy_mode},
            "nodes": nodes,
        }


class KindCluster:
    def __init__(self, shape: Shape, name: str | None = None) -> None:
        self.shape = shape
        self.name = name or shape.name
        self.folder = CLUSTERS / self.name
        self.kubeconfig = self.folder / "kubeconfig"
        self.control_planes = self._nodes("control-plane", shape.control_planes)
        self.workers = self._nodes("worker", shape.workers)
        self._record = self.folder / "container-id"

    def _nodes(self, role: str, count: int) -> list[Node]:
        names = (f"{self.name}-{role}{number if number > 1 else ''}" for number in range(1, count + 1))
        return [Node(name, self.shape.port) for name in names]

    @property
    def node(self) -> Node:
        """Return the first control-plane node."""
        return self.control_planes[0]

    @property
    def env(self) -> dict[str, str]:
        """Return an environment in which kind, kubectl, helm and lastgood reach only this cluster."""
        foreign = ("HELM_", "KUBECTL_", "KUBERNETES_")
        return {name: value for name, value in os.environ.items() if not name.startswith(foreign)} | {
            "KUBECONFIG": str(self.kubeconfig),
            "KUBECACHEDIR": str(self.folder / "cache"),
            "KUBERC": "off",
            "KIND_EXPERIMENTAL_PROVIDER": "docker",
        }

    def exists(self) -> bool:
        found = self._container_id()
        if found and not (self._record.exists() and self._record.read_text() == found):
            raise NotOurs(
                f"the kind cluster {self.name} was not made from this checkout, so it is left alone. "
                f"If it can go: e2e/run kind delete cluster --name {self.name}"
            )
        return bool(found)

    def _container_id(self) -> str:
        return run("docker", "ps", "--all", "--quiet", f"--filter=name=^/?{self.node.name}$").strip()

    def create(self) -> None:
        """Create the cluster. An earlier one that this checkout made is deleted first."""
        self.delete()
        self.folder.mkdir(parents=True)
        config = json.dumps(self.shape.kind_config(self.node.name))
        try:
            self._kind("create", "cluster", "--image", self.shape.node_image, "--config=-", stdin=config)
        finally:  # an interrupted start leaves containers too
            self._record.write_text(self._container_id())
        if self.shape.port != PORT:
            published = run("docker", "port", self.node.name, str(self.shape.port)).strip()
            self.kubectl("config", "set-cluster", f"kind-{self.name}", f"--server=https://{published}")

    def delete(self) -> None:
        if self.exists():
            self._kind("delete", "cluster")
        shutil.rmtree(self.folder, ignore_errors=True)

    def load(self, image: str) -> None:
        """Copy an image from Docker to every node."""
        self._kind("load", "docker-image", image)

    def is_balanced_to(self, node: Node) -> bool:
        """Return whether kind's load balancer sends connections to this node. Only its log tells."""
        log = run("sh", "-c", 'docker logs "$1" 2>&1', "sh", f"{self.name}-external-load-balancer")
        states = re.findall(rf"/{re.escape(node.name)} is (UP|DOWN)", log)
        return states[-1:] != ["DOWN"]

    def _kind(self, *args: str, stdin: str = "") -> None:
        run(binaries.path("kind"), *args, "--name", self.name, stdin=stdin, env=self.env, timeout=1200)

    def kubectl(self, *args: str | Path, stdin: str = "", check: bool = True, timeout: float = 180) -> str:
        command = [binaries.path("kubectl"), f"--context=kind-{self.name}", *args]
        return run(*command, stdin=stdin, check=check, timeout=timeout, env=self.env)

    def helm(self, *args: str | Path, stdin: str = "", version: str | None = None) -> str:
        command = [binaries.path("helm", version), f"--kube-context=kind-{self.name}", *args]
        return run(*command, stdin=stdin, env=self.env)

    def get(self, *args: str) -> dict[str, Any]:
        """Return the JSON of `kubectl get`: one object, or a list with `items`."""
        found: dict[str, Any] = json.loads(self.kubectl("get", *args, "-o=json", "--request-timeout=10s"))
        return found

    def read(self, path: str) -> dict[str, Any]:
        """Return the JSON of one GET, with no retry. Unlike kubectl, this is cheap enough to poll with."""
        address, context = self.admin
        try:
            with closing(http.client.HTTPSConnection(address, context=context, timeout=10)) as connection:
                connection.request("GET", path)
                response = connection.getresponse()
                body = response.read()
        except (OSError, http.client.HTTPException) as error:
            raise CommandFailed(["GET", path], repr(error)) from error
        if response.status != http.HTTPStatus.OK:
            raise CommandFailed(["GET", path], f"{response.status}: {body.decode(errors='replace')}")
        found: dict[str, Any] = json.loads(body)
        return found

    @cached_property
    def admin(self) -> tuple[str, ssl.SSLContext]:
        """Return the API's address, and a TLS context with the cluster's CA and the admin's certificate."""
        kubeconfig = yaml.safe_load(self.kubeconfig.read_text())
        server, user = kubeconfig["clusters"][0]["cluster"], kubeconfig["users"][0]["user"]
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        context.load_verify_locations(cadata=b64decode(server["certificate-authority-data"]).decode())
        with NamedTemporaryFile(buffering=0) as identity:
            identity.write(b64decode(user["client-certificate-data"]) + b64decode(user["client-key-data"]))
            context.load_cert_chain(identity.name)
        return urlsplit(server["server"]).netloc, context

    def apply(self, *objects: dict[str, Any]) -> None:
        """Apply the objects server-side, so that the last-applied annotation does not limit their size."""
        text = json.dumps({"apiVersion": "v1", "kind": "List", "items": objects})
        self.kubectl("apply", "--server-side", "--force-conflicts", "--filename=-", stdin=text)
