"""A node in virtual time, for the crashes that cannot be aimed on a real one.

The manifests, revisions, journal and pod logs are real files, and the agent's and the monitor's code is the
real code. What is modelled is the kubelet, with the habits that make a swap hard: it lets an old server
linger, puts off a pod whose namesake is still there, and after a reboot ends no pod until it has reached an
API. A flag `--fault` says how a server misbehaves. The e2e tests hold this model against the real thing.
"""

import hashlib
import json
import shutil
from collections import Counter
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from functools import lru_cache
from pathlib import Path, PurePosixPath
from types import MappingProxyType
from typing import Any

from lastgood.api.config import TrialOptions
from lastgood.api.maintenance import Operation, TaskRef
from lastgood.api.node import Availability, NodeStatus, RevisionRef, Target
from lastgood.api.revision import Snapshot
from lastgood.checks.credentials import CheckCredentials
from lastgood.checks.results import CheckAnswer, CheckResults, RegressionKind
from lastgood.checks.traffic import Counters, Stage, Tokens
from lastgood.common.result import OK, Result, failed
from lastgood.components.apiserver.component import APIServer
from lastgood.components.apiserver.program import KUBE_APISERVER
from lastgood.components.base import Inspection
from lastgood.host.clock import Clock
from lastgood.host.files import HostFiles
from lastgood.host.filesystems import Entry, Filesystems
from lastgood.host.kubelet import Kubelet, StaticPod
from lastgood.manifest.change import Change
from lastgood.manifest.drift import DriftTimeouts
from lastgood.manifest.pod import Manifest
from lastgood.manifest.trial_pods import TrialPod
from lastgood.manifest.yaml_io import pod_name
from lastgood.node.agent.credentials import CredentialCollector
from lastgood.node.agent.idle import Membership
from lastgood.node.agent.installer import InstallRequest
from lastgood.node.handover.server_observer import Servers
from lastgood.node.handover.steering import Incidents
from lastgood.node.handover.steering_rules import Route, SteeringFailed
from lastgood.node.layout import NodeLayout
from lastgood.node.monitor import monitor
from lastgood.node.store.peers import Peers
from lastgood.node.wiring.agent import reconciler_for
from lastgood.node.wiring.context import NodeContext
from tests.manifest.samples import KUBEADM

TICK, STARTUP, GRACE, REQUEUE = 0.5, 2, 30, 10
REAL_PORT, STAND_IN_PORT, PREFLIGHT_PORT = 6443, 6444, 6445
ALLOCATABLE = {"cpu": "2", "memory": "16Gi"}


@dataclass
class Server:
    uid: str
    name: str
    port: int
    fault: str
    due: float  # of its next start
    started: float | None = None
    runs: int = 0
    ending: float | None = None
    last_reached: float | None = None  # by a new connection
    requests: Counter[bool] = field(default_factory=Counter)  # of real clients, by whether they were served


@dataclass
class Client:
    """Lists pods with an OIDC token, which a server with the fault "locks-out" refuses."""

    per_tick: int = 3
    keeps_connection: bool = False
    is_outsider: bool = False
    server: Server | None = None
    refused: int = 0


@lru_cache
def _server_in(data: bytes) -> tuple[str, int, str]:
    manifest = Manifest.parse(data, KUBE_APISERVER)
    return manifest.name, manifest.address.port, manifest.value("fault")


@dataclass
class World(Clock):
    """Time, and all that happens by itself as it passes."""

    layout: NodeLayout
    time: float = 0
    clock_step: float = 0  # how far the wall clock has been set
    load: float = 1  # how many times slower servers start
    start_delay: float = 0  # from a container's log file to its process
    errors: dict[int, str] = field(default_factory=dict)  # by port: what any server that starts there dies of
    taken: set[int] = field(default_factory=set)  # ports that another program holds
    boots: int = 0
    frozen: bool = False
    kubelet_runs: bool = True
    hung: bool = False  # the kubelet starts no pod
    etcd: bool = True
    broken: bool = False  # no real server gets ready, whatever its configuration
    steered: bool = False
    diverted_until: float = 0
    clients: list[Client] = field(default_factory=list)
    outage: float = 0
    reached: set[str] = field(default_factory=set)  # the faults of the servers that clients have met
    quiet_before_shutdown: dict[int, float] = field(default_factory=dict)  # seconds, by port
    servers: dict[str, Server] = field(default_factory=dict)
    after_tick: Callable[[], None] = lambda: None

    def now(self) -> datetime:
        return datetime(2030, 1, 1, tzinfo=UTC) + timedelta(seconds=self.time + self.clock_step)

    def uptime(self) -> float:
        return self.time

    def slowdown(self) -> float:
        return self.load

    def sleep(self, seconds: float) -> None:
        for _ in range(max(1, round(seconds / TICK))):
            self.time += TICK
            self.tick()
            self.after_tick()

    def tick(self) -> None:
        self._sync_pods()
        self._serve_clients()

    def _sync_pods(self) -> None:
        files = [p for p in self.layout.manifests.glob("[!.]*") if not p.stem.startswith(TrialPod.MONITOR)]
        contents = (data for data in map(Path.read_bytes, files) if pod_name(data))
        wanted = {hashlib.md5(data).hexdigest(): data for data in contents}
        if not self.kubelet_runs:
            wanted = dict.fromkeys(self.servers, b"")
        for server in list(self.servers.values()):
            if server.uid not in wanted and not self.frozen:
                self._end(server)
        for uid in wanted.keys() - self.servers.keys():
            self.servers[uid] = self._admit(uid, wanted[uid])
        for server in self.servers.values():
            if server.ending is None:
                self._run(server)

    def _admit(self, uid: str, manifest: bytes) -> Server:
        return Server(uid, *_server_in(manifest), due=self.time)

    def _serve_clients(self) -> None:
        if answering := self._answering():
            self.frozen, answering.last_reached = False, self.time
            self.reached.add(answering.fault)
            for client in self.clients:
                self._serve(client, answering)
        else:
            self.outage += TICK

    def _answering(self) -> Server | None:
        """Return the server that a new connection reaches."""
        to_stand_in = self.steered and self.time > self.diverted_until
        return (self.ready(STAND_IN_PORT) if to_stand_in else None) or self.ready(REAL_PORT)

    def _serve(self, client: Client, answering: Server) -> None:
        kept = client.server if client.keeps_connection else None
        client.server = server = kept if kept and kept is self.ready(kept.port) else answering
        is_served = not client.is_outsider and server.fault != "locks-out"
        server.requests[is_served] += client.per_tick
        client.refused += 0 if is_served else client.per_tick

    def _end(self, server: Server) -> None:
        if server.ending is None and server.last_reached is not None:
            self.quiet_before_shutdown[server.port] = self.time - server.last_reached
        server.ending = server.ending or self.time
        if server.started is None or server.port != REAL_PORT or self.time - server.ending >= GRACE:
            del self.servers[server.uid]
            shutil.rmtree(self._logs(server).parent, ignore_errors=True)

    def _run(self, server: Server) -> None:
        if server.fault == "never-starts":
            return
        if server.started is None and self.time >= server.due and not self.hung:
            if any(
                other.name == server.name and other.runs
                for other in self.servers.values()
                if other is not server
            ):
                server.due = self.time + REQUEUE
                return
            (self.layout.kubelet_pods / server.uid).mkdir(exist_ok=True)
            if self.time < server.due + self.start_delay:
                self._logs(server).mkdir(parents=True, exist_ok=True)
                (self._logs(server) / f"{server.runs}.log").write_bytes(b"")
                return
            server.started, server.runs, server.requests = self.time, server.runs + 1, Counter()
            self._log(server, "I0101 00:00:00.000000 1 instance.go:1] Using reconciler: lease")
        if server.started is None:
            return
        if server.port in self.taken:
            self._log(server, f"Error: failed to listen on :{server.port}: bind: address already in use")
            self.kill(server)
        elif server.port in self.errors and server.started == self.time:
            self._log(server, f"Error: {self.errors[server.port]}")
            self.kill(server)
        elif server.fault == "dies":
            self.kill(server)
        elif server.fault == "exits" or (
            server.fault == "exits-late" and server.port == REAL_PORT and self.time - server.started > STARTUP
        ):
            self._log(server, "Error: it is broken, by key-of-the-secret-file")
            self.kill(server)

    def _logs(self, server: Server) -> Path:
        pod = f"kube-system_{server.name}-{self.layout.node_name}_{server.uid}"
        return self.layout.pod_logs_dir / pod / self.layout.component

    def _log(self, server: Server, line: str) -> None:
        self._logs(server).mkdir(parents=True, exist_ok=True)
        with (self._logs(server) / f"{server.runs - 1}.log").open("a") as log:
            print(json.dumps({"stream": "stderr", "log": f"{line}\n"}), file=log)

    def kill(self, server: Server) -> None:
        (self._logs(server) / f"{server.runs - 2}.log").unlink(missing_ok=True)  # one dead container is kept
        back_off = 1 if server.runs < 2 else min(300, 10 * 2 ** (server.runs - 2))
        never = server.name.startswith(TrialPod.PREFLIGHT)
        server.started, server.due = None, float("inf") if never else self.time + back_off

    def reboot(self) -> None:
        self.boots, self.frozen, self.steered = self.boots + 1, True, False
        on_disk = {hashlib.md5(path.read_bytes()).hexdigest() for path in self.layout.manifests.iterdir()}
        self.servers = {uid: server for uid, server in self.servers.items() if uid in on_disk}
        for server in self.servers.values():
            server.started, server.due = None, self.time
        self.tick()

    def listening(self, port: int) -> Server | None:
        return next(
            (
                s
                for s in self.servers.values()
                if s.port == port and s.started is not None and s.ending is None
            ),
            None,
        )

    def ready(self, port: int) -> Server | None:
        server = self.listening(port)
        if not (server and self.etcd) or server.fault == "never-ready" or (self.broken and port == REAL_PORT):
            return None
        return server if self.time - (server.started or 0) >= STARTUP * self.load else None


class _WithoutSystemFolders(Filesystems):
    def look(self, path: PurePosixPath) -> Entry | None:
        return None if path.is_relative_to("/etc") or path.is_relative_to("/usr") else super().look(path)


class ModelHost(HostFiles):
    """This machine, whose system folders say nothing of the files that kubeadm's manifest names there."""

    def filesystems(self) -> Filesystems:
        return _WithoutSystemFolders(Path("/"))


class ModelKubelet(Kubelet):
    def __init__(self, world: World) -> None:
        super().__init__(world.layout.node_name, world.layout.kubelet_pods, world.layout.pod_logs_dir)
        self.world, self.available = world, 2**34

    def is_running(self) -> bool:
        return self.world.kubelet_runs

    def _running(self, pods: list[StaticPod]) -> list[Server]:
        return [s for pod in pods if (s := self.world.servers.get(pod.uid)) and s.started is not None]

    def processes(self, pods: list[StaticPod]) -> list[int]:
        return [int(server.uid[:6], 16) for server in self._running(pods)]

    def kill(self, pods: list[StaticPod]) -> None:
        for server in self._running(pods):
            self.world.kill(server)

    def memory_used(self, pods: list[StaticPod]) -> int:
        return 2**29

    def memory_available(self) -> int:
        return self.available

    def boot(self) -> str:
        return str(self.world.boots)


@dataclass
class ModelNetwork:
    """The probe, the steering and the availability meter."""

    world: World
    can_steer: bool = True
    agent_steers: bool = False
    free_cpu: int = 1000
    inspection: Inspection = field(default_factory=Inspection)
    used_before: Collection[str] = ()
    outages: Mapping[str, float] = field(default_factory=dict)
    restart: Result = OK
    has_metrics: bool = True
    readings: int = 0
    outage_found: str = ""
    happened: Incidents = field(default_factory=Incidents)

    def listens(self, server: Manifest) -> bool:
        port = server.address.port
        return bool(self.world.listening(port)) or port in self.world.taken

    def check_ready(self, server: Manifest) -> Result:
        return OK if self.world.ready(server.address.port) else failed("[-]informer-sync failed")

    def inspect(
        self, change: Change, used_before: Collection[str], outages: Mapping[str, float]
    ) -> Inspection:
        self.used_before, self.outages = used_before, outages
        return self.inspection

    def check_restart(self, server: Manifest) -> Result:
        return self.restart

    def inventory(self, server: Manifest) -> CheckResults:
        return CheckResults(crds=["widgets.example.com"])

    def check_complete(self, server: Manifest, baseline: CheckResults | None) -> Result:
        ready = self.world.ready(server.address.port)
        if ready and ready.fault == "partial":
            return failed("its discovery lacks 1 CRDs, such as widgets.example.com")
        return OK

    def run_checks(self, server: Manifest, baseline: CheckResults | None = None) -> CheckResults:
        ready = self.world.ready(server.address.port)
        status = 200 if ready and ready.fault != "harmful" else 403
        answer = CheckAnswer(reason=RegressionKind.AUTHORIZATION, status=status, said="403")
        return CheckResults(answers={"a node's read": answer})

    def read_counters(self, server: Manifest) -> Counters | None:
        self.readings += 1
        if not (self.has_metrics and (ready := self.world.ready(server.address.port))):
            return None
        served, refused = ready.requests[True], ready.requests[False]
        return Counters(
            {"LIST pods": served}, {Stage.AUTHENTICATION: refused}, {"sso": Tokens(served, refused)}
        )

    def find_outage(self, old: Manifest, new: Manifest) -> str:
        return self.outage_found

    def answers_clients(self, server: Manifest, timeout: float) -> bool:
        return self.is_active() or self.check_ready(server).ok

    def enabled_gates(self, server: Manifest) -> Mapping[str, bool]:
        return {}

    def dependency_answers(self) -> bool:
        return self.world.etcd

    def free_cpu_millis(self, server: Manifest) -> int:
        return self.free_cpu

    @property
    def reading(self) -> Availability:
        return Availability(unavailable_seconds=self.world.outage)

    def incidents(self) -> Incidents:
        return self.happened

    def is_active(self) -> bool:
        return self.world.steered and bool(self.world.ready(STAND_IN_PORT)) and not self.happened.ended

    def adopt(self, route: Route, servers: Servers) -> None:
        self.agent_steers = True

    def release(self) -> None:
        self.agent_steers = False

    def start(self, route: Route, servers: Servers) -> None:
        if not self.can_steer:
            raise SteeringFailed("nft is missing")
        self.world.steered, self.world.diverted_until = True, 0

    def divert(self, seconds: float) -> None:
        self.world.diverted_until = self.world.time + seconds + 2

    def end_diversion(self) -> None:
        self.world.diverted_until = 0

    def stop(self) -> None:
        self.world.steered = False

    remove = stop

    def uncovered(self, route: Route) -> str:
        return ""


@dataclass
class ModelAPIServer(APIServer):
    network: ModelNetwork

    def probe(self, credentials: object, clock: Clock) -> ModelNetwork:
        return self.network


class ModelCredentials(CredentialCollector):
    """Reads no file, since the paths in kubeadm's manifest are this machine's."""

    def collect(self, running: Manifest, token: str = "") -> CheckCredentials:
        return self.names


class ModelNode:
    component_name = KUBE_APISERVER.name
    client_names: Mapping[str, str] = MappingProxyType({})

    def __init__(self, root: Path, manifest: Path | None = None, running: bytes = KUBEADM) -> None:
        self.layout = layout = NodeLayout(
            node_name="cp",
            component=self.component_name,
            kubernetes_dir=root / "etc",
            manifest=manifest,
            kubelet_dir=root / "lib",
            pod_logs_dir=root / "log",
        )
        for folder in (layout.manifests, layout.home, layout.kubelet_pods, layout.pod_logs_dir):
            folder.mkdir(parents=True)
        layout.live.write_bytes(running)
        self.context = self._create_context()
        self.store, self.journal = self.context.store, self.context.journal
        self.number, self.membership = 1, Membership("cluster", "node", 3, ())
        self.patience = DriftTimeouts(ready_seconds=20, rollback_seconds=80)
        self.restart_agent()
        self.world.sleep(2 * STARTUP)
        self.world.outage = 0
        self.tend()

    def _create_context(self) -> NodeContext:
        self.world = World(self.layout)
        self.kubelet, self.network = ModelKubelet(self.world), ModelNetwork(self.world)
        return NodeContext(self.layout, ModelAPIServer(self.network), self.world, self.kubelet, self.network)

    def peers(self) -> Peers:
        return Peers()

    def restart_agent(self) -> None:
        names, host = (
            CheckCredentials(node_name="cp", namespace="lastgood", service_account="agent"),
            ModelHost(Path("/")),
        )
        credentials = ModelCredentials(names, self.context.component, self.store, host, self.world)
        self.reconciler = reconciler_for(
            self.context, host, credentials, self.network, "image", self.patience
        )

    def tend(self) -> NodeStatus:
        self.reconciler.membership = self.membership
        return self.reconciler.reconcile()

    def ask(self, spec: dict[str, object], contents: dict[str, bytes] | None = None, **options: Any) -> None:
        """Hand the agent the next revision; or with `again`, the last one as a proven one."""
        again = bool(options.pop("again", False))
        self.number += not again
        snapshot, last = Snapshot.model_validate(spec), self.journal.read().trial
        target = Target(
            id=f"target-{self.number}-{self.world.time}",
            proven=again,
            accept_risks=options.pop("acceptRisks", []),
            revision=RevisionRef(number=self.number, digest=snapshot.digest(contents or {})),
            options=TrialOptions.model_validate({"soakSeconds": 2, "startupTimeoutSeconds": 10} | options),
        )
        request = InstallRequest(
            target,
            snapshot,
            contents or {},
            {},
            ALLOCATABLE,
            [],
            "",
            peers=self.peers(),
            client_names=self.client_names,
        )
        self.reconciler.begin(self.reconciler.prepare(request), "", last.id if last else "")

    def ask_to_restart(self, *, proven: bool = False, operation: Operation = Operation.RESTART) -> None:
        status, last = self.tend(), self.journal.read().trial
        assert status.current
        target = Target(
            id=f"restart-{self.world.time}",
            revision=status.current,
            task=TaskRef(id="task", operation=operation),
            proven=proven,
            options=TrialOptions(soak_seconds=2, startup_timeout_seconds=60),
        )
        request = InstallRequest(target, Snapshot(), {}, {}, ALLOCATABLE, [], "", peers=self.peers())
        self.reconciler.begin(self.reconciler.prepare(request), "", last.id if last else "")

    def run_monitor(self) -> None:
        if self.layout.trial_pod(TrialPod.MONITOR).exists():
            monitor(self.context, self.network)

    def roll_out(
        self, spec: dict[str, object], contents: dict[str, bytes] | None = None, **options: Any
    ) -> NodeStatus:
        self.ask(spec, contents, **options)
        self.run_monitor()
        return self.tend()

    def wait(self, seconds: int) -> NodeStatus:
        """Let time pass, with the agent at work."""
        for _ in range(0, seconds, 2):
            self.world.sleep(2)
            self.tend()
            self.run_monitor()
        return self.tend()

    @property
    def server(self) -> Server | None:
        return self.world.ready(REAL_PORT)

    def at_step(self, step: str, action: Callable[[], object]) -> None:
        """Do something, once, at the first moment that the monitor waits in that step."""

        def act_if_due() -> None:
            if (trial := self.journal.read().trial) and trial.step == step:
                self.world.after_tick = lambda: None
                action()

        self.world.after_tick = act_if_due
