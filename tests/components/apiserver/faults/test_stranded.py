"""Objects and bindings that a change would strand, and what a real server then does to them."""

import json

import pytest

from lastgood.checks.credentials import Identity
from lastgood.checks.session import CheckSession
from lastgood.components.apiserver import reader
from lastgood.components.apiserver.inspection import inspect
from lastgood.components.apiserver.stranded.runtime_config import TypeVersion, is_turned_off, switches_of
from lastgood.components.apiserver.stranded.services import port_range
from lastgood.manifest.effective_config import EffectiveConfig
from tests.components.apiserver.faults import Configuration
from tests.components.apiserver.faults.inspecting import bind, change_of, findings, inspected
from tests.components.apiserver.faults.rig import Rig, Trial, address
from tests.support.api import Api
from tests.support.waiting import eventually
from tools.binaries import OLDEST

OWN = "https://kubernetes.default.svc.cluster.local"
SERVICES, PODS = (f"/api/v1/namespaces/default/{plural}" for plural in ("services", "pods"))
AUTOSCALERS = "/apis/autoscaling/{}/namespaces/default/horizontalpodautoscalers"
ADMISSION = "/apis/admissionregistration.k8s.io/v1"
MERGE = {"Content-Type": "application/merge-patch+json"}
TOKENS = 'token-of-robot,robot,1\ntoken-of-guest,guest,2\ntoken-of-ci,ci,3,"builders,others"\n'
SPECS = {
    "shop": {"type": "NodePort", "ports": [{"port": 80, "nodePort": 32000}]},
    "edge": {
        "type": "LoadBalancer",
        "externalTrafficPolicy": "Local",
        "healthCheckNodePort": 31500,
        "ports": [{"port": 80, "nodePort": 30100}],
    },
    "legacy": {"externalIPs": ["192.0.2.7"], "ports": [{"port": 80}]},
}


def named(name, spec):
    return {"metadata": {"name": name}, "spec": spec}


def autoscaler(name):
    target = {"apiVersion": "apps/v1", "kind": "Deployment", "name": "web"}
    return named(name, {"scaleTargetRef": target, "maxReplicas": 2})


class Populated:
    def __init__(self, rig, version):
        self.rig, self.version = rig, version
        self.flags = {
            "token-auth-file": self.file("tokens.csv", TOKENS),
            "api-audiences": f"{OWN},mesh,spare",
        }
        self.trial = Trial(rig, Configuration(args=self.flags), version)
        self.api = api = self.trial.running.api
        for name, spec in SPECS.items():
            api.create(SERVICES, named(name, spec))
        container = {"name": "a", "image": "a", "securityContext": {"privileged": True}}
        token = {
            "name": "a",
            "projected": {"sources": [{"serviceAccountToken": {"audience": "mesh", "path": "a"}}]},
        }
        api.create(PODS, named("driver", {"containers": [container], "volumes": [token]}))
        api.create(AUTOSCALERS.format("v2"), autoscaler("web"))
        bind(self.trial.running, "robot", "User", "robot")
        bind(self.trial.running, "builders", "Group", "builders")

    def file(self, name, content):
        (self.rig.folder / name).write_text(content if isinstance(content, str) else json.dumps(content))
        return str(self.rig.folder / name)

    def found(self, flags):
        return findings(inspected(self.trial, change_of(self.rig, self.flags, flags)))

    def pod_security(self, level, exempt=(), *, inline=True):
        settings = {
            "apiVersion": "pod-security.admission.config.k8s.io/v1",
            "kind": "PodSecurityConfiguration",
            "defaults": {"enforce": level},
            "exemptions": {"namespaces": exempt},
        }
        self.file("pod-security.yaml", settings)
        plugin = {"name": "PodSecurity"} | (
            {"configuration": settings} if inline else {"path": "pod-security.yaml"}
        )
        return {"admission-control-config-file": self.file("admission.yaml", {"plugins": [plugin]})}


@pytest.fixture(scope="module", params=[None, pytest.param(OLDEST, marks=pytest.mark.slow)])
def cluster(request, tmp_path_factory):
    with Rig(tmp_path_factory.mktemp("stranded")) as rig:
        yield Populated(rig, request.param)


@pytest.mark.parametrize(
    ("flags", "finding", "says"),
    [
        ({"service-node-port-range": "30000-31999"}, "node-port-range", "Services default/shop (32000)."),
        ({"service-node-port-range": "30000+1000"}, "node-port-range", "default/edge (31500), default/shop"),
        ({"kubernetes-service-node-port": "32000"}, "NodePortTaken", "default/shop"),
        ({"enable-admission-plugins": "DenyServiceExternalIPs"}, "ExternalIPsInUse", "default/legacy"),
        ({"allow-privileged": "false"}, "privileged-pods", "default/driver"),
        ({"allow-privileged": None}, "privileged-pods", "default/driver"),
        ({"api-audiences": OWN}, "TokenAudienceInUse", "default/driver mount tokens for the audience mesh,"),
        ({"api-audiences": None}, "TokenAudienceInUse", "default/driver"),
        ({"runtime-config": "autoscaling/v2=false"}, "version-in-use", "default/web"),
        ({"runtime-config": "apps/v1/deployments=false"}, "VersionInUse", "apps/v1/deployments"),
        ({"authorization-mode": "Node"}, "rbac-off", "403"),
        ({"authorization-mode": "Node,ABAC"}, "BindingsIgnored", "RBAC"),
        (
            {"token-auth-file": None},
            "static-tokens",
            "RoleBinding default/builders, RoleBinding default/robot",
        ),
    ],
)
def test_what_a_change_would_strand_is_named(cluster, flags, finding, says):
    found = cluster.found(flags)
    assert list(found) == [finding]
    assert says in found[finding]


@pytest.mark.parametrize(
    "flags",
    [
        {"v": "2"},
        {"service-node-port-range": "30000-32767"},
        {"service-node-port-range": "20000-40000"},
        {"service-node-port-range": "30100-32000"},
        {"service-node-port-range": "nonsense"},
        {"kubernetes-service-node-port": "30443"},
        {"api-audiences": f"{OWN},mesh"},
        {"runtime-config": "api/all=true"},
        {"runtime-config": "api/alpha=false,api/beta=false,batch/v1=false"},
        {"authorization-mode": "RBAC,Node"},
    ],
)
def test_a_change_that_strands_nothing_shows_nothing(cluster, flags):
    assert cluster.found(flags) == {}


def test_what_is_stranded_already_stops_no_change(cluster):
    running = cluster.flags | {"service-node-port-range": "30000-31000", "allow-privileged": "false"}
    change = change_of(cluster.rig, running, {"service-node-port-range": "30000-30500"})
    assert findings(inspected(cluster.trial, change)) == {}


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (TOKENS.replace("token-of", "rotated"), []),
        (TOKENS.replace("token-of-guest,guest,2\n", ""), []),
        (TOKENS.replace("token-of-robot,robot,1\n", ""), ["StaticTokensDropped"]),
        (TOKENS.replace("builders,", ""), ["StaticTokensDropped"]),
        ("", ["static-tokens"]),
    ],
)
def test_an_edit_of_the_token_file_matters_if_it_costs_a_user_roles(cluster, content, expected):
    found = cluster.found({"token-auth-file": cluster.file("other.csv", content)})
    assert list(found) == expected
    assert "token-of" not in str(found)


@pytest.mark.parametrize("inline", [True, False])
def test_a_pod_security_default_names_the_namespaces_that_violate_it_and_labels_none(cluster, inline):
    found = cluster.found(cluster.pod_security("baseline", inline=inline))
    assert "pods in the namespaces default violate" in found["PodsViolatePodSecurity"]
    assert "pod-security" not in str(cluster.api.get("/api/v1/namespaces/default")["metadata"]["labels"])
    assert cluster.found(cluster.pod_security("restricted", ["default"], inline=inline)) == {}


def test_an_old_version_may_go_until_a_client_uses_it(cluster):
    flags = {"runtime-config": "autoscaling/v1=false"}
    assert [cluster.found(flags), cluster.found(flags)] == [{}, {}]
    cluster.api.create(AUTOSCALERS.format("v1"), autoscaler("old"))
    assert "clients have used" in eventually(lambda: cluster.found(flags).get("version-in-use"))


def test_lists_are_read_page_by_page_and_their_limit_is_reported(cluster, monkeypatch):
    monkeypatch.setattr(reader, "_PAGE", 1)
    flags = {"service-node-port-range": "30000-31999"}
    assert list(cluster.found(flags)) == ["node-port-range"]
    monkeypatch.setattr(reader, "_MOST_PAGES", 1)
    assert "the services after the first 1" in cluster.found(flags)["NotInspected"]


def test_what_cannot_be_read_is_reported_and_stops_nothing(cluster):
    clients = cluster.trial.credentials.clients
    credentials = cluster.trial.credentials.changed(clients={Identity.ADMIN: clients[Identity.SCHEDULER]})
    with CheckSession(cluster.trial.address, credentials) as session:
        change = change_of(cluster.rig, cluster.flags, {"token-auth-file": None})
        found = findings(inspect(change, session, (), {}, 0))
    assert list(found) == ["NotInspected"]
    assert "the rolebindings (the server answered 403)" in found["NotInspected"]


@pytest.mark.slow
def test_a_policy_that_names_only_a_lost_version_is_bypassed(cluster):
    rule = {"apiGroups": ["autoscaling"], "apiVersions": ["v1"], "operations": ["CREATE"], "resources": ["*"]}
    policy = {
        "matchConstraints": {"resourceRules": [rule]},
        "validations": [{"expression": "object.metadata.name != 'denied'"}],
    }
    cluster.api.create(f"{ADMISSION}/validatingadmissionpolicies", named("names", policy))
    binding = named("names", {"policyName": "names", "validationActions": ["Deny"]})
    cluster.api.create(f"{ADMISSION}/validatingadmissionpolicybindings", binding)
    cluster.api.apply(
        AUTOSCALERS.format("v1") + "/applied",
        autoscaler("applied") | {"apiVersion": "autoscaling/v1", "kind": "HorizontalPodAutoscaler"},
    )
    flags = {"runtime-config": "autoscaling/v1=false"}

    def attempt(server):
        return server.api.request(
            "POST", AUTOSCALERS.format("v2") + "?dryRun=All", autoscaler("denied")
        ).status

    eventually(lambda: attempt(cluster.trial.running) == 422, "the policy is in force")
    assert "ValidatingAdmissionPolicy names" in cluster.found(flags)["AdmissionRuleBypassed"]
    candidate = cluster.rig.launch(cluster.flags | flags, version=cluster.version, wait=True)
    assert attempt(candidate) == 201
    candidate.kill()

    restarted = cluster.rig.launch(cluster.flags, version=cluster.version, wait=True)
    found = inspected(cluster.trial, change_of(cluster.rig, cluster.flags, flags), at=address(restarted))
    assert (found.risks, "default/applied" in findings(found)["VersionInUse"]) == ([], True)
    restarted.kill()


@pytest.mark.slow
def test_a_real_server_does_what_the_messages_say(cluster):
    request = {"spec": {"audiences": ["mesh"]}}
    mesh = cluster.api.create("/api/v1/namespaces/default/serviceaccounts/default/token", request)
    flags = {
        "service-node-port-range": "30000-31000",
        "kubernetes-service-node-port": "30100",
        "allow-privileged": "false",
        "enable-admission-plugins": "DenyServiceExternalIPs",
        "runtime-config": "autoscaling/v2=false",
    }
    server = cluster.rig.launch(flags, version=cluster.version, wait=True)
    api, label = server.api, {"metadata": {"labels": {"a": "b"}}}

    assert api.get(f"{SERVICES}/kubernetes")["spec"]["type"] == "ClusterIP"
    for name, says in (("shop", b"not in the valid range"), ("legacy", b"external IPs is denied")):
        api.patch(f"{SERVICES}/{name}", label)
        api.delete(f"{SERVICES}/{name}")
        assert says in api.request("POST", SERVICES, named(name, SPECS[name])).body
    assert b"disallowed by cluster policy" in api.request("PATCH", f"{PODS}/driver", label, MERGE).body
    assert api.request("GET", AUTOSCALERS.format("v2")).status == 404
    for token in ("token-of-robot", mesh["status"]["token"]):
        header = {"Authorization": f"Bearer {token}"}
        clients = (Api(each.address, cluster.rig.ca.cert) for each in (cluster.trial.running, server))
        assert [client.request("GET", "/api", headers=header).status for client in clients] == [200, 401]


@pytest.mark.parametrize(
    ("value", "ports"),
    [
        ("", range(30000, 32768)),
        ("80-90", range(80, 91)),
        ("80+5", range(80, 86)),
        ("80", range(80, 81)),
        ("-", None),
    ],
)
def test_a_port_range_has_each_form_that_the_server_knows(value, ports):
    assert port_range(EffectiveConfig({"service-node-port-range": [value]})) == ports


@pytest.mark.parametrize(
    ("version", "old", "new", "is_off"),
    [
        ("v1", "", "api/all=false", True),
        ("v1", "", "api/all=false,api/ga=true", False),
        ("v1", "", "a/v1=false,a/v1/things", False),
        ("v1", "a/v1=true", "", False),
        ("v1beta1", "a/v1beta1", "", True),
        ("v1beta1", "api/all=true", "api/beta=true", False),
        ("v1alpha1", "api/all=true", "api/beta=true", True),
        ("v1beta1", "", "b/v1=false", False),
    ],
)
def test_the_most_specific_switch_of_runtime_config_wins(version, old, new, is_off):
    switches = (switches_of(EffectiveConfig({"runtime-config": [each]})) for each in (old, new))
    assert is_turned_off(TypeVersion("a", version, "things"), *switches) is is_off
