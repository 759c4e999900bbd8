"""Asks a running kube-apiserver. `ServerProbe` in `components/base.py` describes each method."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from http import HTTPStatus
from urllib.parse import quote

from lastgood.checks import capacity
from lastgood.checks.credentials import Credential, Identity
from lastgood.checks.http import Connection
from lastgood.checks.results import DEADLINE_SECONDS, CheckResults
from lastgood.checks.session import CheckSession
from lastgood.checks.traffic import Counters
from lastgood.common.result import OK, Result, failed
from lastgood.components.apiserver import etcd, readiness
from lastgood.components.apiserver.checks import discovery
from lastgood.components.apiserver.checks.run import run_checks
from lastgood.components.apiserver.inspection import inspect
from lastgood.components.apiserver.outages import kms
from lastgood.components.apiserver.traffic.counters import read_counters
from lastgood.components.apiserver.traffic.outages import find_outage
from lastgood.components.base import CredentialSource, Inspection
from lastgood.components.common.metrics import read_enabled_gates
from lastgood.host import sockets
from lastgood.host.clock import Clock
from lastgood.manifest.change import Change
from lastgood.manifest.pod import Manifest

_METADATA_ONLY = "application/json;as=PartialObjectMetadata;g=meta.k8s.io;v=v1,application/json"


def is_answer(status: int) -> bool:
    """Return whether a client can act on a reply with this status. A denial is for the checks to judge."""
    return 0 < status < HTTPStatus.INTERNAL_SERVER_ERROR and status != HTTPStatus.TOO_MANY_REQUESTS


@dataclass(frozen=True)
class APIServerProbe:
    credentials: CredentialSource
    clock: Clock

    def listens(self, server: Manifest) -> bool:
        return sockets.is_listening(sockets.bound_to(server.bind_address), server.address.port)

    def check_ready(self, server: Manifest) -> Result:
        return readiness.check_ready(server.address, self.credentials())

    def inspect(
        self, change: Change, used_before: Collection[str], outages: Mapping[str, float]
    ) -> Inspection:
        if not (credentials := self.credentials()):
            return Inspection(in_use=sorted(used_before))
        with CheckSession(
            change.running_manifest.address, credentials, slowdown=self.clock.slowdown()
        ) as session:
            return inspect(change, session, used_before, outages, self.clock.now().timestamp())

    def check_restart(self, server: Manifest) -> Result:
        if not (credentials := self.credentials()) or not server.value("encryption-provider-config"):
            return OK
        with CheckSession(server.address, credentials, slowdown=self.clock.slowdown()) as session:
            return kms.check_plugins(session)

    def inventory(self, server: Manifest) -> CheckResults:
        if not (credentials := self.credentials()):
            return CheckResults()
        return CheckResults(crds=discovery.served_crds(server.address, credentials, self.clock.slowdown()))

    def check_complete(self, server: Manifest, baseline: CheckResults | None) -> Result:
        if not (credentials := self.credentials()):
            return OK
        expected = baseline.crds if baseline else None
        missing = discovery.missing_crds(server.address, credentials, expected, self.clock.slowdown())
        return failed(f"its discovery lacks {len(missing)} CRDs, such as {missing[0]}") if missing else OK

    def run_checks(self, server: Manifest, baseline: CheckResults | None = None) -> CheckResults | None:
        if not (credentials := self.credentials()):
            return None
        return run_checks(server.address, credentials, baseline, self.clock.slowdown())

    def read_counters(self, server: Manifest) -> Counters | None:
        credentials = self.credentials()
        return read_counters(server, credentials, self.clock.slowdown()) if credentials else None

    def find_outage(self, old: Manifest, new: Manifest) -> str:
        credentials = self.credentials()
        return find_outage(old, new, credentials, self.clock.slowdown()) if credentials else ""

    def answers_clients(self, server: Manifest, timeout: float) -> bool:
        credential, path = Credential(), "/version"
        # The kubelet's read reaches etcd, and adds no failed login to the server's metrics or audit log.
        if (credentials := self.credentials()) and Identity.KUBELET in credentials.clients:
            credential = credentials.clients[Identity.KUBELET]
            path = f"/api/v1/nodes/{quote(credentials.node_name, safe='')}"
        with Connection(server.address, credential, direct=False) as connection:
            return is_answer(connection.request(path, timeout, accept=_METADATA_ONLY).status)

    def enabled_gates(self, server: Manifest) -> Mapping[str, bool]:
        credentials, seconds = self.credentials(), DEADLINE_SECONDS * self.clock.slowdown()
        return read_enabled_gates(server.address, credentials, seconds) if credentials else {}

    def dependency_answers(self) -> bool:
        credentials = self.credentials()
        return credentials is None or etcd.reachable(credentials)

    def free_cpu_millis(self, server: Manifest) -> int:
        credentials = self.credentials()
        return capacity.ask_free_millis(server.address, credentials) if credentials else 0
