"""API servers that announce themselves, the real chart, and the operator under the chart's own rights."""

import json
import subprocess
import sys
from collections.abc import Callable, Mapping, Sequence

from lastgood.api.coverage import CoverageStatus, DiscoveryCoverage
from tests.support import scrape
from tests.support.api import Api, Json
from tests.support.cluster import NAMESPACE, ROOT, ApiServer, Cluster, Flags
from tests.support.process import Process, free_port
from tests.support.waiting import eventually
from tools import binaries

COVERAGE = "/apis/lastgood.dev/v1alpha1/discoverycoverages/cluster"
CRDS = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions"
NO_DAEMON_SETS = {"runtime-config": "apps/v1/daemonsets=false"}


class Fleet:
    """Its servers share a port, as the EndpointSlice demands. The first is everyone's way in."""

    def __init__(self, cluster: Cluster) -> None:
        self.cluster = cluster
        self.operator: Process | None = None
        self._port = free_port()

    @property
    def api(self) -> Api:
        return self.cluster.servers[0].api

    def join(
        self, flags: Flags | None = None, version: str | None = None, *, own_hostname: bool = False
    ) -> ApiServer:
        """Start a server. Coverage knows it by its `host`."""
        host = f"127.0.0.{len(self.cluster.servers) + 1}"
        server = self.cluster.server(
            flags, version=version, host=host, port=self._port, own_hostname=own_hostname
        )
        self.announce([each for each in self.cluster.servers if each.running])
        return server

    def announce(self, servers: Sequence[ApiServer]) -> None:
        """The servers cannot list loopback addresses themselves, and only a slice of names takes them."""
        self.api.apply(
            "/apis/discovery.k8s.io/v1/namespaces/default/endpointslices/kubernetes",
            {
                "apiVersion": "discovery.k8s.io/v1",
                "kind": "EndpointSlice",
                "addressType": "FQDN",
                "endpoints": [{"addresses": [server.host]} for server in servers],
                "ports": [{"name": "https", "port": self._port}],
            },
        )

    def helm(self, *words: str, stdin: str = "") -> None:
        command = [str(binaries.path("helm")), f"--kubeconfig={self.cluster.servers[0].kubeconfig}", *words]
        env = {"HOME": str(self.cluster.folder), "HELM_NAMESPACE": NAMESPACE}
        done = subprocess.run(command, input=stdin, env=env, capture_output=True, text=True, timeout=300)
        assert done.returncode == 0, done.stderr

    def install(self, values: Mapping[str, object] | None = None) -> Process:
        """Install or upgrade the chart, by default for coverage alone, and run its operator as a process."""
        if self.operator:
            self.operator.kill()
        chosen = json.dumps({"rollout": {"enabled": False}, **(values or {})})
        chart = str(ROOT / "charts/lastgood")
        self.helm("upgrade", "--install", "lastgood", chart, "--create-namespace", "--values=-", stdin=chosen)
        deployment = self.api.get(f"/apis/apps/v1/namespaces/{NAMESPACE}/deployments/lastgood-operator")
        pod = deployment["spec"]["template"]["spec"]
        env = {variable["name"]: variable.get("value") for variable in pod["containers"][0]["env"]}
        env["LASTGOOD_POD_UID"] = deployment["metadata"]["uid"]
        del env["LASTGOOD_HEALTH_PORT"]
        env["LASTGOOD_METRICS_PORT"] = str(free_port())
        first = self.cluster.servers[0]
        token = first.token(NAMESPACE, pod["serviceAccountName"])
        self.operator = self.cluster.operator(self.cluster.kubeconfig(first, token), **env)
        return self.operator

    def status(self) -> CoverageStatus:
        found = self.api.find(COVERAGE)
        return DiscoveryCoverage.model_validate(found).status if found else CoverageStatus()

    def until(
        self, holds: Callable[[CoverageStatus], object], what: str, seconds: float = 60
    ) -> CoverageStatus:
        """The first published status of which this holds."""
        return eventually(
            lambda: status if (status := self.status()).conditions and holds(status) else None, what, seconds
        )

    def metric(self, name: str, **labels: str) -> float:
        assert self.operator, "nothing is installed"
        return scrape.metric(self.operator, name, **labels)

    def lastgood(self, *words: str) -> subprocess.CompletedProcess[str]:
        """Run the command line as an admin."""
        env = {"KUBECONFIG": str(self.cluster.servers[0].kubeconfig)}
        command = [sys.executable, "-m", "lastgood.cli", *words]
        return subprocess.run(command, env=env, capture_output=True, text=True, timeout=120)


def crd(group: str, kind: str = "Widget") -> Json:
    plural = f"{kind.lower()}s"
    version = {
        "name": "v1",
        "served": True,
        "storage": True,
        "schema": {"openAPIV3Schema": {"type": "object"}},
    }
    return {
        "metadata": {"name": f"{plural}.{group}"},
        "spec": {
            "group": group,
            "scope": "Namespaced",
            "names": {"plural": plural, "kind": kind},
            "versions": [version],
        },
    }
