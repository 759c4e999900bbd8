"""What `import` makes of manifests that the real kubeadm wrote, and an admin then edited."""

import subprocess
from pathlib import PurePosixPath

import pytest
import yaml

from lastgood.api.config import ConfigSpec
from lastgood.manifest.identity import fingerprint
from lastgood.manifest.kubeadm import Kubeadm
from lastgood.manifest.overlay import for_node, render
from lastgood.manifest.pod import Manifest
from lastgood.manifest.takeover import Running, take_over
from lastgood.rollout.resolve import resolve
from tools import binaries

USUAL = {"apiVersion": "kubeadm.k8s.io/v1beta4", "kubernetesVersion": f"v{binaries.KUBERNETES}"}


def written_by_kubeadm(folder, configuration, address="192.0.2.10"):
    init = {
        "apiVersion": configuration["apiVersion"],
        "kind": "InitConfiguration",
        "localAPIEndpoint": {"advertiseAddress": address, "bindPort": 8443},
        "nodeRegistration": {"name": "cp", "criSocket": f"unix://{folder}/none"},
    }
    (folder / "config").write_text(
        yaml.safe_dump_all([init, configuration | {"kind": "ClusterConfiguration"}])
    )
    phase = ["init", "phase", "control-plane", "apiserver", "--dry-run", f"--config={folder}/config"]
    env = {"KUBEADM_INIT_DRYRUN_DIR": str(folder)}
    subprocess.run([binaries.path("kubeadm"), *phase], env=env, check=True, capture_output=True)
    return Manifest.parse((folder / "kube-apiserver.yaml").read_bytes())


@pytest.fixture(scope="module")
def pristine(tmp_path_factory):
    return written_by_kubeadm(tmp_path_factory.mktemp("kubeadm"), USUAL)


def imported(*manifests, configuration=USUAL):
    servers = [Running(f"cp{n}", {"name": f"cp{n}"}, each) for n, each in enumerate(manifests, 1)]
    return take_over(servers, Kubeadm(configuration))


def edited(manifest, flags=None, mount=None, **fields):
    result = manifest.copy()
    result.set_flags(flags or {})
    if mount:
        result.mount("mine", {"path": mount[0], "type": "DirectoryOrCreate"}, mount[1], read_only=False)
    result.container.update(fields)
    return result


def overlaid(manifest, spec, node):
    snapshot = resolve(ConfigSpec.model_validate(spec), {}, "").snapshot
    own = [n for n, each in enumerate(snapshot.node_overrides) if each.name == node]
    return render(manifest, for_node(snapshot, own), PurePosixPath())


def args(**given):
    return [{"name": name.replace("_", "-"), "value": value} for name, value in given.items()]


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
    "own etcd address": {"etcd": {"local": {"extraArgs": args(advertise_client_urls="https://a:1")}}},
    "extras": {
        "apiServer": {
            "extraArgs": args(authorization_config="/a", runtime_config="", v="1") + args(v="2"),
            "extraEnvs": args(A="b"),
            "extraVolumes": [{"name": "logs", "hostPath": "/a", "mountPath": "/b"}],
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
def test_what_kubeadm_wrote_has_nothing_to_import(tmp_path, name, address):
    configuration = USUAL | CONFIGURATIONS[name]

    assert imported(written_by_kubeadm(tmp_path, configuration, address), configuration=configuration) == (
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

    spec, unsaid = imported(*nodes.values())

    assert unsaid == []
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
