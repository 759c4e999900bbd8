"""Asks a running instance, and the API about it. `LeaderProbe` in `components/base.py` has the details."""

import re
import socket
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from http import HTTPStatus

from lastgood.checks import capacity
from lastgood.checks.credentials import CheckCredentials, Credential, Identity
from lastgood.checks.http import PROBE_SECONDS, Connection, Reply
from lastgood.checks.lease import Election, Lease
from lastgood.checks.results import DEADLINE_SECONDS
from lastgood.common.address import Address
from lastgood.common.result import OK, Result, failed
from lastgood.common.text import some
from lastgood.components.base import CredentialSource, Inspection, WorkRound
from lastgood.components.common.metrics import read_enabled_gates
from lastgood.components.elected import log, work
from lastgood.components.elected.api import Api, Unreadable
from lastgood.components.elected.work import WorkCheck
from lastgood.host import sockets
from lastgood.host.clock import Clock
from lastgood.manifest.change import Change
from lastgood.manifest.pod import Manifest
from lastgood.manifest.risk import Risk, RiskKind

_FAILING = re.compile(r"^\[-\]\S+ failed", re.MULTILINE)
_LIST_SECONDS = 60  # one page of a list with a field selector may take a scan of all pods
_NO_CREDENTIALS = CheckCredentials(node_name="", namespace="", service_account="")


@dataclass
class ElectedProbe:
    """A component adds its checks and its inspection."""

    identity: Identity
    credentials: CredentialSource
    clock: Clock
    # The monitor and the agent are on the node's network, and so have the host name that the component has.
    host_name: str = field(default_factory=socket.gethostname)
    _dead_holder: str = field(default="", init=False)

    lost_leadership = staticmethod(log.lost_leadership)
    lease_error = staticmethod(log.lease_error)

    def checks(self, api: Api) -> Sequence[WorkCheck]:
        raise NotImplementedError

    def collections(self) -> Sequence[str]:
        """Return where its checks leave objects, the owners first."""
        raise NotImplementedError

    def risks(self, change: Change, api: Api) -> Iterator[Risk]:
        """Yield what the cluster's objects show against the change. Raises Unreadable."""
        raise NotImplementedError

    def controllers(self, server: Manifest) -> list[str] | None:
        return None

    @property
    def _api(self) -> Api:
        seconds = DEADLINE_SECONDS * self.clock.slowdown()
        return Api(self.credentials() or _NO_CREDENTIALS, self.identity, seconds)

    def listens(self, server: Manifest) -> bool:
        return sockets.is_listening(sockets.bound_to(server.bind_address), server.address.port)

    def check_ready(self, server: Manifest) -> Result:
        """Ask what the kubelet's probes ask. A standby passes too."""
        for path in sorted({probe.get("path", "/") for probe in server.http_probes} or {"/healthz"}):
            if not (reply := self._get(server, path)).status:
                return failed(f"no answer at {_probed_address(server)}: {reply}")
            if not reply.ok:
                return failed(f"{path}: {some(_FAILING.findall(reply.text)) or reply}")
        return OK

    def inspect(
        self, change: Change, used_before: Collection[str], outages: Mapping[str, float]
    ) -> Inspection:
        is_ready = self.check_ready(change.running_manifest).ok
        risks: list[Risk] = []
        try:
            risks.extend(self.risks(change, replace(self._api, seconds=_LIST_SECONDS)))
        except Unreadable as why:
            reason = f"it could not be checked against the cluster's objects: {why}"
            safe_way = "Wait until the API answers that, or check the objects yourself"
            risks.append(Risk("not-inspected", reason, safe_way, RiskKind.NODE))
        return Inspection(risks, server_was_ready=is_ready)

    def enabled_gates(self, server: Manifest) -> Mapping[str, bool]:
        api = self._api
        return read_enabled_gates(_probed_address(server), api.credentials, api.seconds)

    def dependency_answers(self) -> bool:
        api = self._api
        if not api.credentials.api:
            return True
        return 0 < api.request("/api/v1/namespaces/kube-system").status < HTTPStatus.TOO_MANY_REQUESTS

    def free_cpu_millis(self, server: Manifest) -> int:
        credentials = self._api.credentials
        return capacity.ask_free_millis(credentials.api, credentials) if credentials.api else 0

    def election(self, *, of_candidate: bool = False) -> Election | None:
        credentials = self._api.credentials
        return credentials.candidate_election if of_candidate else credentials.election

    def read_lease(self, election: Election) -> Lease | None:
        return self._api.read_lease(election)

    def write_lease(self, election: Election, lease: Lease) -> bool:
        return self._api.write_lease(election, lease)

    def has_leader(self, server: Manifest, timeout: float) -> bool:
        if not (election := self.election()):
            return self.listens(server)
        lease = replace(self._api, seconds=timeout).read_lease(election)
        if lease and lease.is_held_on(self.host_name) and not self.listens(server):
            self._dead_holder = lease.holder
        return lease is not None and lease.has_leader and lease.holder != self._dead_holder

    def begin_checks(self, *, of_candidate: bool) -> WorkRound:
        api = self._api
        checks = [each for each in self.checks(api) if of_candidate or not each.is_new]
        return work.Round(api, self.identity, checks)

    def remove_check_objects(self) -> bool:
        api = self._api
        return not api.credentials.api or work.remove_objects(api, self.identity, self.collections())

    def _get(self, server: Manifest, path: str) -> Reply:
        with Connection(_probed_address(server), Credential()) as connection:
            return connection.request(path, PROBE_SECONDS)


def _probed_address(server: Manifest) -> Address:
    """Return where the kubelet asks, which is loopback in kubeadm's manifests."""
    host = next((probe["host"] for probe in server.http_probes if probe.get("host")), server.address.host)
    return Address(host, server.address.port)
