"""What `import` makes of manifests that the real kubeadm wrote, and an admin then edited."""

from pathlib import PurePosixPath

import pytest

from lastgood.api.config import ConfigSpec
from lastgood.components.apiserver.kubeadm import expected_pod
from lastgood.components.apiserver.program import KUBE_APISERVER
from lastgood.components.common.importer import RunningPod, import_spec
from lastgood.components.common.kubeadm import ClusterConfiguration
from lastgood.manifest.identity import fingerprint
from lastgood.manifest.overlay import for_node, render
from lastgood.rollout.resolve import resolve
from tests.manifest.samples import USUAL, edited, extra_args, written_by_kubeadm


@pytest.fixture(scope="module")
def pristine():
    return written_by_kubeadm(port=8443)


def imported(*manifests, configuration=USUAL):
    servers = [RunningPod(f"cp{n}", {"name": f"cp{n}"}, each) for n, each in enumerate(manifests, 1)]
    return import_spec(servers, ClusterConfiguration(configuration), expected_pod)


def overlaid(manifest, spec, node):
    snapshot = resolve(ConfigSpec.model_validate(spec), {}, "").snapshot
    own = [n for n, each in enumerate(snapshot.node_overrides) if each.name == node]
    return render(manifest, for_node(snapshot, own, KUBE_APISERVER), PurePosixPath())


ETCD = {
    "endpoints": ["https://a:1", "https://b:1"],
    "caFile": "/e/ca",
    "certFile": "/f/crt",
    "keyFile": "/f/key",
}
CONFIGURATIONS = {
    "defaults": {},
    "networks": {
        "networking": {"dnsDomain": "a.example", "serviceSubnet": "10.1.0.0/20"},
        "certificatesDir": "/ssl",
    },
    "external etcd": {"etcd": {"external": ETCD}},
    "own etcd address": {"etcd": {"local": {"extraArgs": extra_args(advertise_client_urls="https://a:1")}}},
    "extras": {
        "apiServer": {
            "extraArgs": extra_args(authorization_config="/a", runtime_config="", v="1") + extra_args(v="2"),
            "extraEnvs": extra_args(A="b"),
            "extraVolumes": [{"name": "logs", "hostPath": "/a/", "mountPath": "/b/"}],
        }
    },
    "v1beta3": {
        "apiVersion": "kubeadm.k8s.io/v1beta3",
        "apiServer": {"extraArgs": {"authorization-mode": "RBAC"}},
    },
}


@pytest.mark.parametrize(
    ("name", "address"), [*((name, "192.0.2.10") for name in CONFIGURATIONS), ("defaults", "2001:db8::1")]
)
def test_what_kubeadm_wrote_has_nothing_to_import(name, address):
    configuration = USUAL | CONFIGURATIONS[name]

    assert imported(written_by_kubeadm(configuration, address, 8443), configuration=configuration) == (
        {},
        [],
    )


def test_the_spec_restarts_nothing_and_brings_the_edits_back_after_kubeadm_has_dropped_them(pristine):
    shared = edited(
        pristine,
        {
            "audit-log-path": ["/var/log/audit/log"],
            "enable-admission-plugins": ["NodeRestriction,AlwaysPullImages"],
            "enable-bootstrap-token-auth": [],
            "service-account-issuer": ["a", "b"],
        },
        ("/var/log/audit", "/var/log/audit"),
        env=[{"name": "GOGC", "value": "50"}],
        resources={"requests": {"cpu": "1"}, "limits": {"memory": "4Gi"}},
    )
    nodes = {
        "cp1": shared,
        "cp2": edited(shared, {"v": ["4"], "enable-admission-plugins": ["AlwaysPullImages"]}),
    }

    spec, skipped = imported(*nodes.values())

    assert skipped == []
    assert spec["args"] == {"audit-log-path": "/var/log/audit/log", "service-account-issuer": ["a", "b"]}
    assert [each["nodeSelector"] for each in spec["nodeOverrides"]] == [{"name": "cp1"}, {"name": "cp2"}]
    for name, running in nodes.items():
        assert fingerprint(overlaid(running, spec, name), {}) == fingerprint(running, {})
        assert fingerprint(overlaid(pristine, spec, name), {}) == fingerprint(running, {})


@pytest.mark.parametrize(
    ("edit", "told"),
    [
        ({"mount": ("/srv/a", "/a")}, "/srv/a is mounted at /a"),
        ({"mount": ("/a", "/a")}, "the mount /a is not the same on every node"),
        ({"flags": {"advertise-address": ["$(IP)"]}}, "--advertise-address has a $"),
        ({"env": [{"name": "IP", "valueFrom": {}}]}, "the variable IP has no literal value"),
        ({"env": [{"name": "HTTPS_PROXY", "value": "user:password@a"}]}, "HTTPS_PROXY is left to kubeadm"),
        ({"livenessProbe": {"tcpSocket": {"port": 8443}}}, "the livenessProbe is not kubeadm's"),
        ({"image": "mine:1"}, "the image mine:1"),
    ],
)
def test_what_a_spec_cannot_say_is_told_and_left_out(pristine, edit, told):
    spec, (line,) = imported(pristine, edited(pristine, **edit))

    assert spec == {}
    assert line.startswith("cp2: ")
    assert told in line


@pytest.mark.parametrize("paths", [("/var/log/a/", "/var/log/a/"), ("/var/log/a", "/var/log//a/.")])
def test_a_mount_is_imported_however_its_path_is_spelled(pristine, paths):
    running = edited(pristine, mount=paths)

    spec, skipped = imported(running)

    assert (spec, skipped) == ({"hostMounts": [{"path": "/var/log/a", "readOnly": False}]}, [])
    assert fingerprint(overlaid(running, spec, "cp1"), {}) == fingerprint(running, {})


@pytest.mark.parametrize(
    ("flag", "value", "is_own"),
    [
        ("advertise-address", "192.0.2.77", True),
        ("bind-address", "192.0.2.10", True),
        ("etcd-servers", "https://192.0.2.10:2379", True),
        ("etcd-servers", "https://192.0.2.100:2379", False),
        ("bind-address", "::", False),
    ],
)
def test_the_address_of_a_sole_node_is_not_given_to_those_that_join_later(pristine, flag, value, is_own):
    spec, _ = imported(edited(pristine, {flag: [value]}))

    args = {"args": {flag: value}}
    assert spec == (
        {"nodeOverrides": [{"name": "cp1", "nodeSelector": {"name": "cp1"}} | args]} if is_own else args
    )


def test_fields_of_the_pod_that_a_spec_cannot_say_are_told(pristine):
    running = pristine.copy()
    running.spec.update(hostAliases=[{"ip": "192.0.2.9", "hostnames": ["sso"]}], dnsPolicy="ClusterFirst")

    assert imported(running) == ({}, ["cp1: the pod sets hostAliases"])
