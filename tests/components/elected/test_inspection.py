"""Refusals that depend on the cluster's objects, on a real server. Numbers are cases of docs/checks.md."""

from pathlib import Path

import pytest

from lastgood.checks.credentials import CheckCredentials, Identity, read_kubeconfig
from lastgood.common.address import Address
from lastgood.components.controller_manager.probe import ControllerManagerProbe
from lastgood.components.controller_manager.program import KUBE_CONTROLLER_MANAGER
from lastgood.components.elected.api import Api
from lastgood.components.scheduler.probe import SchedulerProbe
from lastgood.host.clock import Clock
from lastgood.manifest.change import Change
from lastgood.manifest.pod import Manifest
from lastgood.manifest.risk import RiskKind
from tests.components.elected.samples import ids, manager, only, scheduler
from tests.manifest.samples import edited
from tests.node.elected_model import MANIFEST
from tests.support.process import free_port

PODS = "/api/v1/namespaces/default/pods"
FINISHED = 3


def read(path):
    return Path(path).read_bytes() if Path(path).is_file() else None


@pytest.fixture(scope="module")
def server(module_cluster):
    server = module_cluster.server({"disable-admission-plugins": "ServiceAccount"})
    server.api.create("/api/v1/nodes", {"metadata": {"name": "cp1"}, "spec": {"podCIDR": "10.244.0.0/24"}})
    for number, phase in enumerate(["Succeeded", "Failed", "Succeeded", "Running"]):
        spec = {"schedulerName": "batch", "containers": [{"name": "main", "image": "none"}]}
        server.api.create(PODS, {"metadata": {"name": f"pod-{number}"}, "spec": spec})
        server.api.patch(f"{PODS}/pod-{number}/status", {"status": {"phase": phase}})
    return server


@pytest.fixture(scope="module")
def risks(server):
    admin = read_kubeconfig(str(server.kubeconfig), read)
    credentials = CheckCredentials(node_name="cp1", namespace="default", service_account="").changed(
        api=admin.server, clients={Identity.ADMIN: admin.credential}, trusts=[admin.trust]
    )

    def risks(running, candidate):
        is_manager = "controllers" in running.flags
        who = Identity.CONTROLLER_MANAGER if is_manager else Identity.SCHEDULER
        probe = (ControllerManagerProbe if is_manager else SchedulerProbe)(who, lambda: credentials, Clock())
        files = {**running.files}, {**candidate.files}
        readers = (lambda path, own=own: own.get(path) or read(path) for own in files)
        change = Change(None, running, None, candidate, *readers)  # no risk depends on the manifests
        return list(probe.risks(change, Api(credentials, who, seconds=60)))

    return risks


def test_a_change_is_refused_for_now_if_the_objects_cannot_be_read():
    closed = Address("127.0.0.1", free_port())
    credentials = CheckCredentials(node_name="cp1", namespace="default", service_account="", api=closed)
    probe = ControllerManagerProbe(Identity.CONTROLLER_MANAGER, lambda: credentials, Clock())
    unready = edited(Manifest.parse(MANIFEST, KUBE_CONTROLLER_MANAGER), {"secure-port": [str(closed.port)]})

    found = probe.inspect(Change(unready, manager(), unready, manager(), read, read), [], {})

    assert [(risk.id, risk.kind) for risk in found.risks] == [("not-inspected", RiskKind.NODE)]


def test_a_range_that_excludes_a_node_is_refused(risks):  # 8
    found = risks(manager(), manager({"cluster-cidr": "10.200.0.0/16"}))
    assert "--cluster-cidr=10.200.0.0/16 does not hold the podCIDR of cp1" in only(found, "pod-cidr-outside")


@pytest.mark.parametrize(
    ("old", "new", "refused"),
    [(None, FINISHED - 1, True), (0, 1, True), (None, FINISHED, False), (None, 0, False), (1, 2, False)],
)
def test_a_threshold_is_refused_if_it_falls_below_the_finished_pods(risks, old, new, refused):  # 13
    found = risks(*(manager({"terminated-pod-gc-threshold": each}) for each in (old, new)))
    assert ids(found) == ["finished-pods-deleted"] * refused


def test_a_profile_may_go_only_if_no_pod_names_it(risks):  # 18
    def serving(*names):
        return scheduler(file={"profiles": [{"schedulerName": name} for name in names]})

    found = risks(scheduler(), serving("other"))
    assert "no profile would serve the scheduler name default-scheduler" in only(found, "profile-dropped")
    all_three = serving("default-scheduler", "batch", "un,used=")
    assert "the scheduler name batch, so" in only(risks(all_three, scheduler()), "profile-dropped")
    assert risks(all_three, serving("batch", "default-scheduler")) == []


@pytest.mark.parametrize(
    ("user", "is_up", "refused"),
    [
        ("system:kube-scheduler", True, False),
        ("system:kube-scheduler", False, True),
        ("nobody", True, True),
        ("system:kube-controller-manager", True, True),  # 20: it may read every Lease, and bind no pod
    ],
)
@pytest.mark.parametrize("in_file", [False, True])
def test_a_new_kubeconfig_must_be_one_that_it_can_work_with(
    risks, module_cluster, server, user, is_up, refused, in_file
):
    address = server if is_up else f"127.0.0.1:{free_port()}"
    named = {"kubeconfig": str(module_cluster.kubeconfig(address, module_cluster.user(user)))}
    candidate = scheduler(file={"clientConnection": named}) if in_file else scheduler(named)
    found = risks(scheduler(), candidate)
    assert ids(found) == ["credentials-rejected"] * refused
    assert all("with its new kubeconfig it could never lead" in risk.reason for risk in found)
    assert risks(candidate, candidate) == []
