"""The chart as a release on a real API server: what its agents may write, and what an uninstall leaves."""

import json
import shutil
import subprocess

import pytest
import yaml

from lastgood.api.base import API_VERSION
from tests.support.api import Api
from tests.support.cluster import NAMESPACE, ROOT
from tests.support.waiting import eventually
from tools import binaries

CHART = ROOT / "charts/lastgood"
SERVER_NODES = f"/apis/{API_VERSION}/apiservernodes"
SLICES = "/apis/discovery.k8s.io/v1/namespaces/default/endpointslices"
TOKEN = f"/api/v1/namespaces/{NAMESPACE}/serviceaccounts/lastgood-agent/token"
STATUS = {"status": {"ready": True}}


def helm(server, *args, version=None):
    command = [
        binaries.path("helm", version),
        f"--kubeconfig={server.kubeconfig}",
        f"--namespace={NAMESPACE}",
    ]
    done = subprocess.run(
        [*command, *args], capture_output=True, text=True, env={"HOME": server.kubeconfig.parent}
    )
    assert done.returncode == 0, done.stderr


def install(server, version=None, chart=CHART):
    helm(server, "upgrade", "--install", "lastgood", chart, "--create-namespace", version=version)


def bound_to(kind, name):
    return {"spec": {"boundObjectRef": {"apiVersion": "v1", "kind": kind, "name": name}}}


def endpoint_slice(name):
    return {"metadata": {"name": name}, "addressType": "IPv4", "endpoints": []}


@pytest.fixture(scope="module")
def server(module_cluster):
    server = module_cluster.server()
    install(server)
    eventually(lambda: server.api.find(SERVER_NODES))
    for node in ("cp1", "cp2"):
        server.api.create("/api/v1/nodes", {"metadata": {"name": node}})
        server.api.create(
            SERVER_NODES, {"apiVersion": API_VERSION, "kind": "APIServerNode", "metadata": {"name": node}}
        )
        pod = {
            "nodeName": node,
            "serviceAccountName": "lastgood-agent",
            "containers": [{"name": "a", "image": "a"}],
        }
        server.api.create(
            f"/api/v1/namespaces/{NAMESPACE}/pods", {"metadata": {"name": f"agent-{node}"}, "spec": pod}
        )
    return server


@pytest.fixture(scope="module")
def with_token(module_cluster, server):
    def client(token_request):
        token = server.api.create(TOKEN, token_request)["status"]["token"]

        def request(method, path, body=None):
            kind = "application/merge-patch+json" if method == "PATCH" else "application/json"
            headers = {"Authorization": f"Bearer {token}", "Content-Type": kind}
            return Api(server.address, module_cluster.ca.cert).request(method, path, body, headers)

        return request

    return client


@pytest.fixture(scope="module")
def agent(with_token):
    """Requests with the token that the kubelet gives to the agent on cp1."""
    request = with_token(bound_to("Pod", "agent-cp1"))
    eventually(
        lambda: refused(request("PATCH", f"{SERVER_NODES}/cp2/status", STATUS)), "the policy is loaded"
    )
    return request


def refused(answer):
    return answer.status == 403 and "an agent may" in json.loads(answer.body)["message"]


def test_an_agent_writes_the_status_of_its_own_node_only(agent):
    assert agent("PATCH", f"{SERVER_NODES}/cp1/status", STATUS).json()["status"]["ready"]
    assert refused(agent("PATCH", f"{SERVER_NODES}/cp2/status", STATUS))
    assert agent("PATCH", f"{SERVER_NODES}/cp1", {"spec": {"revisionHistoryLimit": 1}}).status == 403


def test_an_agent_makes_and_deletes_its_own_endpoint_slice_only(server, agent):
    server.api.create(SLICES, endpoint_slice("lastgood-cp2"))

    assert agent("POST", SLICES, endpoint_slice("lastgood-cp1")).status == 201
    assert agent("DELETE", f"{SLICES}/lastgood-cp1").status == 200
    assert refused(agent("POST", SLICES, endpoint_slice("other")))
    assert refused(agent("DELETE", f"{SLICES}/lastgood-cp2"))


def test_an_agent_gets_no_token_that_names_another_node(agent):
    assert agent("POST", TOKEN, {"spec": {}}).status == 201
    assert refused(agent("POST", TOKEN, bound_to("Pod", "agent-cp2")))
    assert refused(agent("POST", TOKEN, bound_to("Node", "cp2")))


@pytest.mark.usefixtures("agent")
def test_the_token_left_on_disk_for_the_monitor_writes_no_status(with_token):
    assert refused(with_token({"spec": {}})("PATCH", f"{SERVER_NODES}/cp1/status", STATUS))


@pytest.mark.parametrize("version", [binaries.HELM_3, None], ids=["helm 3", "helm 4"])
def test_an_upgrade_or_a_reinstall_brings_the_crds_up_to_date_and_keeps_their_objects(
    server, version, tmp_path
):
    older = shutil.copytree(CHART, tmp_path / "older")
    definition = older / "definitions/apiservernodes.yaml"
    crd = yaml.safe_load(definition.read_text())
    del crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["properties"]["status"]["properties"]["hold"]
    del crd["spec"]["versions"][0]["additionalPrinterColumns"]
    definition.write_text(yaml.safe_dump(crd))
    path = f"/apis/apiextensions.k8s.io/v1/customresourcedefinitions/{crd['metadata']['name']}"
    current, uid = server.api.get(path)["spec"], server.api.get(f"{SERVER_NODES}/cp1")["metadata"]["uid"]

    for reinstall in (False, True):
        install(server, version, older)
        assert server.api.get(path)["spec"] != current
        if reinstall:
            helm(server, "uninstall", "lastgood", version=version)
        install(server, version)

        assert server.api.get(path)["spec"] == current
        assert server.api.get(f"{SERVER_NODES}/cp1")["metadata"]["uid"] == uid
