"""A real API server and the real operator, with model nodes behind them.

The agents' and the monitors' code is the real code, on `tests.node.model`. In the kubelet's place is a small
server that runs what is exec'd as a process of this machine.
"""

import asyncio
import contextlib
import json
import ssl
import sys
import threading

import yaml
from aiohttp import web
from typer.testing import CliRunner

from lastgood.api.base import now
from lastgood.api.node import APIServerNode
from lastgood.cli.cluster.agents import COMMAND
from lastgood.cli.main import app
from lastgood.controllers.agent.fetcher import RevisionFetcher
from lastgood.kube.client import ApiError, connect
from lastgood.kube.resources import SERVER_NODES
from tests.manifest.samples import ON_LOOPBACK
from tests.node.model import ModelNode
from tests.support.cluster import NAMESPACE
from tests.support.process import free_port
from tests.support.waiting import eventually

API = "/apis/lastgood.dev/v1alpha1"
CONFIG = f"{API}/apiserverconfigs/cluster"
OWN = f"/api/v1/namespaces/{NAMESPACE}"
AGENT = {"app.kubernetes.io/name": "lastgood", "app.kubernetes.io/component": "agent"}
# With this machine's root in place of the pod's /host. Its probes are real, so the node must run ON_LOOPBACK.
INQUIRY = f"import pathlib, {COMMAND[-1]} as inquiry; inquiry.main(pathlib.Path('/'))"


def document(spec, kind="APIServerConfig"):
    head = {"apiVersion": "lastgood.dev/v1alpha1", "kind": kind, "metadata": {"name": "cluster"}}
    return head | {"spec": spec}


class Stage:
    def __init__(self, cluster, names):
        self.cluster, self.server = cluster, cluster.server()
        self.api = self.server.api
        self.server.install_crds()
        self.nodes = {name: ModelNode(cluster.folder / name, running=ON_LOOPBACK) for name in names}
        self.after_trial = lambda node: None
        self.between_rounds = threading.Lock()  # hold it to touch a node while its agent does not
        self._port, self._stop = free_port(), threading.Event()
        for namespace in (NAMESPACE, "kube-system"):
            self.api.create(
                f"/api/v1/namespaces/{namespace}/serviceaccounts", {"metadata": {"name": "default"}}
            )
        for name in names:
            self._join(name)
        self._thread = threading.Thread(target=lambda: asyncio.run(self._play()))

    def __enter__(self):
        self.cluster.operator(self.server.kubeconfig, LASTGOOD_GUARDS="false")
        self._thread.start()
        return self

    def __exit__(self, *_):
        self._stop.set()
        self._thread.join()

    def lastgood(self, *words, spec=None, documents=(), exits=0, kubeconfig=None):
        """Run a command in this process. Its file holds the documents, and an APIServerConfig with `spec`."""
        documents = [*documents, *([] if spec is None else [document(spec)])]
        file = ["-f", "-"] if documents else []
        result = CliRunner().invoke(
            app,
            [*words, *file, "--kubeconfig", str(kubeconfig or self.server.kubeconfig)],
            input=yaml.safe_dump_all(documents),
            catch_exceptions=False,
        )
        assert result.exit_code == exits, result.output
        return result

    def json(self, *words, **options):
        return json.loads(self.lastgood(*words, "-o", "json", **options).stdout)

    def apply(self, spec, exits=0):
        """Make this the whole spec, and return the newest revision once there is an outcome."""
        if self.api.find(CONFIG):
            patch = [{"op": "add", "path": "/spec", "value": spec}]
            self.api.request("PATCH", CONFIG, patch, {"Content-Type": "application/json-patch+json"}).json()
        else:
            self.api.create(f"{API}/apiserverconfigs", document(spec))
        self.lastgood("status", "--timeout=90s", exits=exits)
        return self.api.get(CONFIG)["status"]["latestAvailableRevision"]

    def spec(self):
        """Less the defaults that the API fills in."""
        return {
            key: value
            for key, value in self.api.get(CONFIG)["spec"].items()
            if value != {} and (key, value) != ("revisionHistoryLimit", 10)
        }

    def pod(self, namespace, name, node, status, labels=None):
        pods = f"/api/v1/namespaces/{namespace}/pods"
        spec = {"nodeName": node, "containers": [{"name": "agent", "image": "image"}]}
        self.api.create(pods, {"metadata": {"name": name, "labels": labels or {}}, "spec": spec})
        self.api.patch(f"{pods}/{name}/status", {"status": status})

    def _join(self, name):
        labels = {"node-role.kubernetes.io/control-plane": "", "kubernetes.io/hostname": name}
        status = {
            "addresses": [{"type": "InternalIP", "address": "127.0.0.1"}],
            "daemonEndpoints": {"kubeletEndpoint": {"Port": self._port}},
            "allocatable": {"cpu": "2"},
        }
        self.api.create("/api/v1/nodes", {"metadata": {"name": name, "labels": labels}, "status": status})
        self.pod(NAMESPACE, f"agent-{name}", name, {"phase": "Running"}, AGENT)
        eventually(lambda: self.api.find("/api/v1/namespaces/default/services/kubernetes"))

    async def _play(self):
        kubelet, tls = web.Application(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        kubelet.router.add_get(f"/exec/{NAMESPACE}/agent-{{node}}/agent", self._exec)
        tls.load_cert_chain(*self.cluster.ca.server("kubelet"))
        runner = web.AppRunner(kubelet)
        await runner.setup()
        await web.TCPSite(runner, "127.0.0.1", self._port, ssl_context=tls).start()
        async with connect(str(self.server.kubeconfig)) as client:
            while not self._stop.is_set():
                with self.between_rounds, contextlib.suppress(ApiError):
                    await self._be_agents(client)
                await asyncio.sleep(0.1)
        await runner.cleanup()

    async def _be_agents(self, client):
        members = list(map(APIServerNode.model_validate, await client.list(SERVER_NODES)))
        fleet = {each.metadata.name: each.status.keys for each in members if each.status.keys}
        for member in members:
            name, beat = member.metadata.name, member.status.last_heartbeat_time
            node = self.nodes[name]
            if target := member.pending:
                order = await RevisionFetcher(client, NAMESPACE, "default").fetch(name, target, fleet)
                node.reconciler.begin(node.reconciler.prepare(order), "", target.after, order.declared)
                node.run_monitor()
                self.after_trial(node)
            if target or not beat or (now() - beat).total_seconds() > 10:
                # The operator reads discovery at this address, and the model's own is made up.
                status = node.tend().changed(last_heartbeat_time=now(), address=self.server.address)
                await client.write_status(SERVER_NODES, name, status.wire())

    async def _exec(self, request):
        assert tuple(request.query.getall("command")) == COMMAND
        socket = web.WebSocketResponse(protocols=["v4.channel.k8s.io"])
        await socket.prepare(request)
        pipe, env = asyncio.subprocess.PIPE, self.nodes[request.match_info["node"]].layout.environment()
        process = await asyncio.create_subprocess_exec(
            sys.executable, "-c", INQUIRY, env=env, stdin=pipe, stdout=pipe, stderr=pipe
        )

        async def feed():
            async for message in socket:
                process.stdin.write(message.data[1:])
            process.stdin.close()

        feeding = asyncio.create_task(feed())
        out, err, code = await asyncio.gather(process.stdout.read(), process.stderr.read(), process.wait())
        status = json.dumps({"status": "Failure" if code else "Success"}).encode()
        with contextlib.suppress(ConnectionError):
            for message in (b"\1" + out, b"\2" + err, b"\3" + status):
                await socket.send_bytes(message)
        await socket.close()
        await feeding
        return socket
