"""A node with a controller manager in virtual time, and the instances on other nodes that it competes with.

`model.py` has the kubelet. This adds a model of client-go's tools/leaderelection/leaderelection.go, and of
the one Lease that it keeps. Any test fails at the instant at which two instances act as the leader, or a
leader is paused. The flag `--fault` has these values too:

    exits-as-leader   it exits a second after it has got the Lease
    idle              it leads, and does no work
    fewer             it leads, and lacks a controller
    forbidden         it may not read the Lease
"""

import random
import shutil
import signal
from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

import pytest

from lastgood.api.node import LeaderReport, NodeStatus, Outcome
from lastgood.checks.lease import Election, Lease
from lastgood.checks.work import WorkResult, WorkState
from lastgood.common.leases import PLACEHOLDER, TAKEN_ANNOTATION, taken_note
from lastgood.components.controller_manager.component import ControllerManager
from lastgood.components.controller_manager.program import KUBE_CONTROLLER_MANAGER
from lastgood.components.elected import log
from lastgood.components.elected.election import election_of
from lastgood.host.clock import Clock
from lastgood.host.kubelet import StaticPod
from lastgood.manifest.effective_config import EffectiveConfig
from lastgood.manifest.pod import Json, Manifest
from lastgood.node.store.journal_file import JournalFile
from lastgood.node.store.peers import Peers
from lastgood.node.store.revisions import RevisionStore
from lastgood.node.wiring.context import NodeContext
from tests.node.model import GRACE, STARTUP, TICK, ModelKubelet, ModelNetwork, ModelNode, Server, World

NAME, PORT = KUBE_CONTROLLER_MANAGER.name, KUBE_CONTROLLER_MANAGER.default_port
IMAGE = f"registry.k8s.io/{NAME}:v1.34.3"
MANIFEST = f"""\
apiVersion: v1
kind: Pod
metadata:
  labels: {{component: {NAME}, tier: control-plane}}
  name: {NAME}
  namespace: kube-system
spec:
  containers:
  - command:
    - {NAME}
    - --bind-address=127.0.0.1
    - --leader-elect=true
    image: {IMAGE}
    name: {NAME}
  hostNetwork: true
  priorityClassName: system-node-critical
""".encode()
CLUSTERS = ["alone", "here", "elsewhere"]
CONTROLLERS = ["deployment-controller", "garbage-collector-controller"]
JITTER_FACTOR = 1.2
PACE_FLAGS = {"lease-duration": 15, "renew-deadline": 10, "retry-period": 2}


@dataclass(eq=False)
class Instance:
    """One process, with the state of its LeaderElector."""

    identity: str
    manifest: Manifest
    due: float  # of its next attempt
    server: Server | None = None  # None on another node
    leads_since: float | None = None
    deadline: float = 0  # by which a leader must have renewed
    observed: Json = field(default_factory=dict)
    observed_at: float = 0
    is_paused: bool = False

    def __post_init__(self) -> None:
        self.duration, self.renew_deadline, self.retry = (
            int(self.manifest.value(f"leader-elect-{flag}").removesuffix("s") or default)
            for flag, default in PACE_FLAGS.items()
        )

    @property
    def fault(self) -> str:
        return self.server.fault if self.server else ""

    @property
    def wakes_at(self) -> float:
        return self.due if self.leads_since is None else min(self.due, self.deadline)


@lru_cache
def _parsed(data: bytes) -> Manifest:
    return Manifest.parse(data, KUBE_CONTROLLER_MANAGER)


@dataclass
class ElectedWorld(World):
    start_delay: float = 1
    chance: random.Random = field(default_factory=random.Random)
    instances: list[Instance] = field(default_factory=list)
    lease: Json = field(default_factory=lambda: {"metadata": {"resourceVersion": 0}, "spec": {}})
    leaders: list[Instance] = field(default_factory=list)  # all that have led, in order
    releases_on_exit: bool = False  # as kube-scheduler does
    latency: float = 0.01  # of each of lastgood's requests
    api_back_at: float = 0
    _manifests: dict[str, Manifest] = field(default_factory=dict)
    _elected_until: float = 0
    _starts: int = 0

    @property
    def api_is_up(self) -> bool:
        return self.time >= self.api_back_at

    @property
    def leader(self) -> Instance | None:
        """Return the instance that acts as the leader, whatever the Lease says."""
        return next((each for each in self.instances if each.leads_since is not None), None)

    def instance_of(self, server: Server | None) -> Instance | None:
        return next((each for each in self.instances if server and each.server is server), None)

    def start(self, host: str, manifest: Manifest, after: float, server: Server | None = None) -> None:
        self._starts += 1
        self.instances.append(Instance(f"{host}_{self._starts}", manifest, self.time + after, server))

    def request(self) -> bool:
        """Let the time of a request pass, and return whether the API answers it."""
        self.time += self.latency
        self._elect()
        return self.api_is_up

    def compare_and_swap(self, document: Json) -> bool:
        version = self.lease["metadata"]["resourceVersion"]
        if document["metadata"]["resourceVersion"] != version:
            return False
        self.lease = document | {"metadata": document["metadata"] | {"resourceVersion": version + 1}}
        return True

    def ask_now(self, instance: Instance) -> None:
        """Have the instance's next attempt at the Lease fall on this very moment."""
        self._wake(instance, self.time)

    def lose_api(self, seconds: float) -> None:
        self.api_back_at = self.time + seconds

    def guards_take_lease(self) -> None:
        """Write what `take_lease` in kube/guards.py writes."""
        spec = self.lease["spec"]
        note = {TAKEN_ANNOTATION: taken_note(spec["holderIdentity"], spec["leaseTransitions"])}
        taken = spec | {"holderIdentity": PLACEHOLDER, "renewTime": self.now().isoformat()}
        self.compare_and_swap({"metadata": self.lease["metadata"] | {"annotations": note}, "spec": taken})

    # client-go. Its timers fire at their exact times, between the ticks.

    def _elect(self) -> None:
        while due := [each for each in self.instances if not each.is_paused and each.wakes_at <= self.time]:
            instance = min(due, key=lambda each: each.wakes_at)
            self._wake(instance, max(instance.wakes_at, self._elected_until))
        self._elected_until = self.time

    def _wake(self, instance: Instance, now: float) -> None:
        """Take one turn of `acquire`, or of `renew`."""
        if instance.leads_since is not None and now >= instance.deadline:
            self.exit(instance, '"leaderelection lost"')
        elif self._try_acquire_or_renew(instance, now):
            if instance.leads_since is None:
                if leader := self.leader:
                    pytest.fail(f"two leaders at {now:.2f} s: {leader.identity} and {instance.identity}")
                instance.leads_since = now
                self.leaders.append(instance)
            instance.due = now + instance.retry
            instance.deadline = instance.due + instance.renew_deadline  # it counts from the next attempt
        else:
            jitter = self.chance.uniform(0, JITTER_FACTOR) if instance.leads_since is None else 0
            instance.due = now + instance.retry * (1 + jitter)

    def _try_acquire_or_renew(self, instance: Instance, now: float) -> bool:
        if now < self.api_back_at or instance.fault == "forbidden" or instance.manifest.value("master"):
            cause = "forbidden" if instance.fault == "forbidden" else "connection refused"
            self._log_error(instance, f"error retrieving resource lock kube-system/{NAME}: {cause}")
            return False
        if (record := self.lease["spec"]) != instance.observed:
            instance.observed, instance.observed_at = record, now
        is_holder = record.get("holderIdentity") == instance.identity
        is_valid = (
            record.get("holderIdentity") and instance.observed_at + record["leaseDurationSeconds"] > now
        )
        if is_valid and not is_holder:
            return False
        spec = {
            "holderIdentity": instance.identity,
            "leaseDurationSeconds": instance.duration,
            "renewTime": str(now),
            "leaseTransitions": record.get("leaseTransitions", -1) + (not is_holder),
        }
        return self.compare_and_swap(self.lease | {"spec": spec})

    def exit(self, instance: Instance, last_words: str) -> None:
        self._log_error(instance, last_words)
        if instance.server:
            self.kill(instance.server)
        else:
            self.instances.remove(instance)
            self.start(instance.identity.partition("_")[0], instance.manifest, 1 + STARTUP)

    def _log_error(self, instance: Instance, text: str) -> None:
        if instance.server:
            self._log(instance.server, f"E0101 00:00:00.000000 1 leaderelection.go:1] {text}")

    # The kubelet and its processes.

    def tick(self) -> None:
        self._elect()
        self._sync_pods()
        self.frozen = self.frozen and not self.api_is_up
        self.outage += 0 if self.leader else TICK

    def _admit(self, uid: str, manifest: bytes) -> Server:
        pod = self._manifests[uid] = _parsed(manifest)
        return Server(uid, pod.name, pod.address.port, pod.value("fault"), due=self.time)

    def _run(self, server: Server) -> None:
        super()._run(server)
        if server.started is None:
            return
        if not (instance := self.instance_of(server)):
            self._log(
                server, "I0101 00:00:00.000000 1 leaderelection.go:1] attempting to acquire leader lease"
            )
            self.start(self.layout.node_name, self._manifests[server.uid], STARTUP, server)
        elif server.fault == "exits-as-leader" and self.time - (instance.leads_since or self.time) >= 1:
            self.exit(instance, '"Error starting controllers" err="the range is too small"')

    def _end(self, server: Server) -> None:
        """Send SIGTERM, which ends it at once unless it is paused."""
        server.ending, instance = server.ending or self.time, self.instance_of(server)
        if instance and instance.is_paused and self.time - server.ending < GRACE:
            return
        if instance:
            self.instances.remove(instance)
            if self.releases_on_exit and self.lease["spec"]["holderIdentity"] == instance.identity:
                self.compare_and_swap(self.lease | {"spec": self.lease["spec"] | {"holderIdentity": ""}})
        del self.servers[server.uid]
        shutil.rmtree(self._logs(server).parent, ignore_errors=True)

    def kill(self, server: Server) -> None:
        self.instances = [each for each in self.instances if each.server is not server]
        super().kill(server)

    def reboot(self) -> None:
        self.instances = [each for each in self.instances if not each.server]
        self.lose_api(0 if self.instances else 8)
        super().reboot()

    def ready(self, port: int) -> Server | None:
        instance = self.instance_of(server := super().ready(port))
        return None if instance and instance.is_paused else server


class SignallingKubelet(ModelKubelet):
    world: ElectedWorld
    sender_is_dead = False  # an exception stands for SIGKILL, but unlike that it runs `finally` blocks

    def _signal(self, pods: list[StaticPod], number: signal.Signals) -> None:
        for instance in filter(None, map(self.world.instance_of, self._running(pods))):
            if number is signal.SIGSTOP and instance is self.world.leader:
                pytest.fail(f"the leader {instance.identity} was paused")
            if not self.sender_is_dead:
                instance.is_paused = number is signal.SIGSTOP


@dataclass
class _Round:
    """One check, which any working leader passes a second after its object was created."""

    probe: "ModelLeaderProbe"
    created: float | None = None
    state: WorkState = WorkState.PENDING

    def poll(self) -> list[WorkResult]:
        world, state = self.probe.world, WorkState.BLOCKED
        if world.request() and not self.probe.refuses_checks:
            self.created, self.probe.has_objects = self.created or world.time, True
            leader = world.leader
            if leader and leader.fault != "idle" and world.time - max(self.created, leader.leads_since) >= 1:
                self.state = WorkState.PASSED
            state = self.state
        return [WorkResult(check="a Deployment yields a pod", risk="deployment-stuck", state=state)]


@dataclass
class ModelLeaderProbe(ModelNetwork):
    world: ElectedWorld
    has_objects: bool = False
    refuses_checks: bool = False
    host_name = "cp"
    lost_leadership = staticmethod(log.lost_leadership)
    lease_error = staticmethod(log.lease_error)

    def dependency_answers(self) -> bool:
        return self.world.api_is_up

    def election(self, *, of_candidate: bool = False) -> Election | None:
        store = RevisionStore(self.world.layout, KUBE_CONTROLLER_MANAGER)
        trial = JournalFile(self.world.layout).read().trial if of_candidate else None
        revision = store.folder(trial.candidate) if trial else store.good()
        return election_of(EffectiveConfig(revision.manifest.flags), NAME)

    def read_lease(self, election: Election) -> Lease | None:
        return Lease(deepcopy(self.world.lease)) if self.world.request() else None

    def write_lease(self, election: Election, lease: Lease) -> bool:
        return self.world.request() and self.world.compare_and_swap(lease.document)

    def has_leader(self, server: Manifest, timeout: float) -> bool:
        return self.world.leader is not None

    def controllers(self, server: Manifest) -> list[str]:
        leader = self.world.leader
        if not (leader and leader.server):
            return []
        return CONTROLLERS[:1] if leader.fault == "fewer" else CONTROLLERS

    def begin_checks(self, *, of_candidate: bool) -> _Round:
        return _Round(self)

    def remove_check_objects(self) -> bool:
        self.has_objects = self.has_objects and not self.world.api_is_up
        return self.world.api_is_up


@dataclass
class ModelControllerManager(ControllerManager):
    network: ModelLeaderProbe

    def probe(self, credentials: object, clock: Clock) -> ModelLeaderProbe:
        return self.network


class ElectedNode(ModelNode):
    """`cluster` says who leads at first: this node "alone", this one "here" of three, or one "elsewhere"."""

    component_name = NAME
    world: ElectedWorld

    def __init__(self, root: Path, cluster: str = "alone", seed: int = 0, running: bytes = MANIFEST) -> None:
        self.cluster, self._seed, self._running = cluster, seed, running
        super().__init__(root, running=running)
        self.world.sleep(self.world.chance.uniform(1, 5))  # so that trials meet the renewals at any phase

    def _create_context(self) -> NodeContext:
        world = self.world = ElectedWorld(self.layout, chance=random.Random(self._seed))
        for host in () if self.cluster == "alone" else ("cp2", "cp3"):
            after = world.chance.uniform(0, 1) + (4 if self.cluster == "here" else 0)
            world.start(host, _parsed(self._running), after)
        self.kubelet, self.network = SignallingKubelet(world), ModelLeaderProbe(world)
        return NodeContext(
            self.layout, ModelControllerManager(self.network), world, self.kubelet, self.network
        )

    def peers(self) -> Peers:
        return Peers(exist=self.cluster != "alone", leader=LeaderReport(image=IMAGE, controllers=CONTROLLERS))

    @property
    def server(self) -> Server | None:
        return self.world.ready(PORT)

    @property
    def leads(self) -> bool:
        """Return whether this node's instance acts as the leader, and holds the Lease."""
        leader = self.world.leader
        return bool(
            leader and leader.server and leader.identity == self.world.lease["spec"]["holderIdentity"]
        )

    @property
    def is_paused(self) -> bool:
        return any(each.is_paused for each in self.world.instances)

    def when(self, condition: Callable[[], object], action: Callable[[], object]) -> None:
        """Do something, once, after the first tick at which the condition holds."""

        def act_if_due() -> None:
            if condition():
                self.world.after_tick = lambda: None
                action()

        self.world.after_tick = act_if_due

    def assert_settles(self, *outcomes: Outcome) -> NodeStatus:
        """Assert how the trial has ended, that it has left nothing behind, and that there is a leader."""
        assert not self.is_paused
        for _ in range(20):
            if (status := self.wait(2)).ready and self.world.leader:
                break
        assert self.world.leader
        assert self.server
        assert (self.world.leader.fault, self.server.fault) == ("", "")
        assert (status.ready, status.hold, self.network.has_objects) == (True, "", False)
        assert self.store.is_live(self.store.good())
        assert [path.name for path in self.layout.manifests.glob("[!.]*")] == [f"{NAME}.yaml"]
        outcome = status.trial and status.trial.outcome
        assert outcome in outcomes, status.trial and status.trial.message
        assert (status.current.number == self.number) == (outcome is Outcome.PROMOTED)
        return status
