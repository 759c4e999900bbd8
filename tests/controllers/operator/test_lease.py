"""Two real operator processes on one real API server, under the chart's rights. Only one ever writes."""

import asyncio
import json
import signal
from contextlib import ExitStack
from os import kill

import pytest

from lastgood.controllers.operator import lease
from lastgood.controllers.operator.lease import NotLeading, Term
from lastgood.kube.client import connect
from lastgood.kube.resources import CONFIG_MAPS
from tests.support import scrape
from tests.support.cluster import NAMESPACE
from tests.support.fleet import Fleet
from tests.support.process import free_port
from tests.support.switchboard import Switchboard
from tests.support.waiting import eventually, throughout

LEASES = f"/apis/coordination.k8s.io/v1/namespaces/{NAMESPACE}/leases"
LEASE = f"{LEASES}/lastgood-operator"
CONFIG = "/apis/lastgood.dev/v1alpha1/apiserverconfigs/cluster"
RBAC = "/apis/rbac.authorization.k8s.io/v1"


class Pair:
    """Each operator has a token of its own, by which the server's audit log tells their writes apart."""

    def __init__(self, cluster):
        self.cluster, self.fleet = cluster, Fleet(cluster)
        self.audit, policy = cluster.folder / "audit.log", cluster.folder / "policy.json"
        rule = {
            "level": "Metadata",
            "users": [f"system:serviceaccount:{NAMESPACE}:lastgood-operator"],
            "verbs": ["create", "update", "patch", "delete"],
            "omitStages": ["RequestReceived"],
        }
        policy.write_text(json.dumps({"apiVersion": "audit.k8s.io/v1", "kind": "Policy", "rules": [rule]}))
        self.flags = {"audit-policy-file": str(policy), "audit-log-path": str(self.audit)}
        self.server = self.fleet.join(self.flags)
        self.api = self.server.api
        self.fleet.install({"rollout": {"enabled": True}}).kill(signal.SIGTERM)
        self.started = ExitStack()

    def start(self, name, address=None):
        token = self.server.token(NAMESPACE, "lastgood-operator")
        operator = self.cluster.operator(
            self.cluster.kubeconfig(address or self.server, token),
            LASTGOOD_POD_UID=name,
            LASTGOOD_METRICS_ADDRESS="127.0.0.1",
            LASTGOOD_METRICS_PORT=str(free_port()),
        )
        self.started.callback(operator.kill)
        return operator

    def start_both(self, address=None):
        first = self.start("first", address)
        self.until_acting("first")
        second = self.start("second")
        second.wait_until(lambda: "stands by" in second.log(), "it stands by")
        return first, second

    def holder(self):
        return (self.api.find(LEASE) or {}).get("spec", {}).get("holderIdentity", "").rpartition("_")[2]

    def writes(self):
        """Return the token of each write that an operator has sent, other than to the Lease."""
        entries = map(json.loads, self.audit.read_text().split("\n")[:-1])
        return [
            entry["user"]["extra"]["authentication.kubernetes.io/credential-id"][0]
            for entry in entries
            if entry["objectRef"]["resource"] != "leases"
        ]

    def change_spec(self):
        """Give the operator work, and return a probe of whether it has begun."""
        generation = (self.api.find(CONFIG) or {}).get("metadata", {}).get("generation", 0) + 1
        head = {"apiVersion": "lastgood.dev/v1alpha1", "kind": "APIServerConfig"}
        self.api.apply(CONFIG, head | {"spec": {"args": {"v": generation}}})
        return lambda: self.api.get(CONFIG)["status"]["observedGeneration"] == generation

    def until_acting(self, name):
        eventually(lambda: self.holder() == name, f"{name} holds the Lease")
        eventually(self.change_spec(), f"{name} acts")


def exported(operator):
    return "lastgood_" in scrape.fetch(operator, "LASTGOOD_METRICS_PORT", "/metrics")


def reports_guards(operator):
    """Return whether it serves the gauge whose absence raises the alert LastgoodOperatorAbsent."""
    return "lastgood_guard_up{" in scrape.fetch(operator, "LASTGOOD_METRICS_PORT", "/metrics")


def alive(operator):
    return scrape.fetch(operator, "LASTGOOD_HEALTH_PORT", "/healthz") == "ok"


@pytest.fixture(scope="module")
def installed(module_cluster):
    return Pair(module_cluster)


@pytest.fixture
def pair(installed):
    installed.api.request("DELETE", LEASE)
    with installed.started:
        yield installed


def test_a_standby_writes_and_exports_nothing_until_a_clean_stop_releases_the_lease(pair):
    before = len(pair.writes())
    first, second = pair.start_both()
    pair.until_acting("first")
    assert len(set(pair.writes()[before:])) == 1
    assert (exported(first), exported(second), alive(second)) == (True, False, True)

    kill(second.pid, signal.SIGSTOP)
    assert first.kill(signal.SIGTERM) == 0
    assert pair.holder() == ""
    kill(second.pid, signal.SIGCONT)

    pair.until_acting("second")
    assert exported(second)


def test_a_paused_holder_is_replaced_writes_nothing_when_it_resumes_and_can_lead_again(pair):
    first, second = pair.start_both()
    firsts = pair.writes()[-1]
    kill(first.pid, signal.SIGSTOP)
    pair.until_acting("second")
    before = len(pair.writes())
    kill(second.pid, signal.SIGSTOP)
    pair.change_spec()  # so that there is work when the first resumes

    kill(first.pid, signal.SIGCONT)
    first.wait_until(lambda: "stands by" in first.log(), "it stands by")
    kill(second.pid, signal.SIGCONT)
    pair.until_acting("second")
    assert firsts not in pair.writes()[before:]
    assert (exported(first), alive(first)) == (False, True)

    second.kill(signal.SIGTERM)
    pair.until_acting("first")
    assert "Traceback" not in first.log() + second.log()


def test_a_holder_that_is_cut_off_counts_as_absent_before_it_is_replaced_whatever_its_clock_wrote(pair):
    with Switchboard(pair.server) as route:
        first, _ = pair.start_both(route.address)
        eventually(lambda: reports_guards(first), "it reports the guards")
    pair.api.patch(LEASE, {"spec": {"renewTime": "2999-01-01T00:00:00.000000Z"}})

    eventually(lambda: pair.holder() == "second", "the standby takes over")

    assert (reports_guards(first), alive(first)) == (False, True)


def test_after_an_outage_longer_than_the_lease_the_same_holder_goes_on_in_the_same_term(pair):
    first, second = pair.start_both()
    transitions = pair.api.get(LEASE)["spec"]["leaseTransitions"]
    eventually(lambda: reports_guards(first), "it reports the guards")

    pair.server.kill()
    throughout(lambda: alive(first) and alive(second), "both live", lease.DURATION_SECONDS)
    served = (scrape.metric(first, "lastgood_condition", type="Ready"), reports_guards(first))
    pair.server.start(pair.flags)

    assert served == (1, False)
    pair.until_acting("first")
    eventually(lambda: reports_guards(first), "it reports the guards again")
    assert pair.api.get(LEASE)["spec"]["leaseTransitions"] == transitions
    assert (first.log().count("holds the Lease"), exported(second)) == (1, False)


def test_a_restarted_container_and_a_deleted_lease_leave_the_holder_as_it_is(pair):
    first = pair.start("first")
    pair.until_acting("first")
    first.kill()
    first.spawn()
    pair.until_acting("first")
    assert "stands by" not in first.log()

    second = pair.start("second")
    second.wait_until(lambda: "stands by" in second.log(), "it stands by")
    pair.api.delete(LEASE)
    assert eventually(pair.holder, "the Lease is held again") == "first"


async def test_the_charts_rights_reach_no_other_lease(pair):
    token = pair.server.token(NAMESPACE, "lastgood-operator")
    async with connect(str(pair.cluster.kubeconfig(pair.server, token))) as client:
        created = await client.request("POST", LEASES, body={"metadata": {"name": "other"}})
        assert (created.status, (await client.request("GET", f"{LEASES}/other")).status) == (403, 403)


async def test_the_gate_lets_reads_pass_and_writes_only_in_time(pair):
    maps, term = CONFIG_MAPS.within(NAMESPACE), Term(ask_for_renewal=lambda: None)
    async with connect(str(pair.server.kubeconfig)) as admin:
        client = admin.gated(term.admit_write)
        with pytest.raises(NotLeading):
            await client.create(maps, {"metadata": {"name": "gated"}})
        assert await client.get(maps, "gated") is None

        term.extend(asyncio.get_running_loop().time())
        await client.create(maps, {"metadata": {"name": "gated"}})

        term.ended.set()
        direct = client.at(pair.server.address)
        with pytest.raises(NotLeading):
            await direct.delete(maps, "gated")
        await direct.close()


def test_under_a_chart_that_is_older_than_the_lease_the_operator_still_acts(pair):
    binding = f"{RBAC}/namespaces/{NAMESPACE}/rolebindings/lastgood-operator-lease"
    subjects = pair.api.get(binding)["subjects"]
    pair.api.patch(binding, {"subjects": []})
    pair.started.callback(pair.api.patch, binding, {"subjects": subjects})

    operator = pair.start("")

    eventually(pair.change_spec(), "it acts")
    assert "upgrade the chart" in operator.log()
