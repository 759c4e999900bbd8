"""What a spec can say reaches the server exactly, and what it cannot say restarts nothing."""

import base64

import pytest
import yaml

from lastgood.api.base import API_VERSION
from testbed import NAMESPACE, QUICKEST, CommandFailed, condition, wait_for
from testbed.node import LIVE_MANIFEST, STORE

pytestmark = pytest.mark.rollouts

# Mixed line ends, no final newline, non-ASCII text, and what a shell or the kubelet would expand.
AWKWARD = "first\r\n\t$(HOME) $$ `id` ü 日本\n\nlast "
REFERENCES = {
    "from-config-map": {"configMapKeyRef": {"name": "files", "key": "data"}},
    "from-secret": {"secretKeyRef": {"name": "files", "key": "data"}},
}


def store(cluster, kind, text):
    value = base64.b64encode(text.encode()).decode() if kind == "Secret" else text
    metadata = {"name": "files", "namespace": NAMESPACE}
    cluster.apply({"apiVersion": "v1", "kind": kind, "metadata": metadata, "data": {"data": value}})


@pytest.mark.core
def test_every_field_of_the_spec_reaches_the_server_literally(one_node):
    node = one_node.node
    store(one_node, "ConfigMap", f"map {AWKWARD}")
    store(one_node, "Secret", f"secret {AWKWARD}")
    node.write("/root/from-node", f"node {AWKWARD}")
    node.write("/opt/shown/file", "mounted")
    assert any(arg.startswith("--kubelet-preferred-address-types=") for arg in node.server_args())
    # The server takes any text for this flag, and ignores it because it has a certificate.
    literal = "/tmp/$(X) $$ $$(X)\n--foo=bar"

    one_node.roll_out(
        {
            "args": {
                "--profiling": False,
                "v": 1,
                "cert-dir": literal,
                "cors-allowed-origins": ["//b.example$", "//a.example$"],
                "enable-admission-plugins": "NamespaceExists",
            },
            "removeArgs": ["kubelet-preferred-address-types"],
            "files": REFERENCES
            | {"inline": {"content": AWKWARD}, "from-node": {"hostPath": "/root/from-node"}},
            "hostMounts": [{"path": "/opt/shown"}],
            "env": {"X": "expanded", "Y": "$(X)\nsecond", "GOGC": 90},
            "resources": {"requests": {"memory": "200Mi"}},
            "nodeOverrides": [
                {"name": "early", "args": {"v": 3}},
                {"name": "late", "nodeSelector": {"kubernetes.io/hostname": node.name}, "args": {"v": 2}},
                {"name": "elsewhere", "nodeSelector": {"kubernetes.io/hostname": "other"}, "args": {"v": 9}},
            ],
        }
    )

    args = node.server_args()

    def values(flag):
        return [arg.partition("=")[2] for arg in args if arg.startswith(f"--{flag}=")]

    assert (values("profiling"), values("v"), values("cert-dir")) == (["false"], ["2"], [literal])
    assert values("cors-allowed-origins") == ["//b.example$", "//a.example$"]
    assert set(",".join(values("enable-admission-plugins")).split(",")) == {
        "NodeRestriction",
        "NamespaceExists",
    }
    assert values("kubelet-preferred-address-types") == []
    assert {"Y": "$(X)\nsecond", "GOGC": "90"}.items() <= node.server_env().items()
    assert node.server_file("/etc/lastgood/inline") == AWKWARD
    assert node.server_file("/etc/lastgood/from-config-map") == f"map {AWKWARD}"
    assert node.server_file("/etc/lastgood/from-secret") == f"secret {AWKWARD}"
    assert node.server_file("/etc/lastgood/from-node") == f"node {AWKWARD}"
    assert node.server_file("/opt/shown/file") == "mounted"
    mounts = [line.split() for line in node.read(f"/proc/{node.server().pid}/mounts").splitlines()]
    assert {"/etc/lastgood", "/opt/shown"} <= {mount[1] for mount in mounts if mount[3].startswith("ro")}
    [container] = yaml.safe_load(node.read(LIVE_MANIFEST))["spec"]["containers"]
    assert container["resources"]["requests"] == {"cpu": "250m", "memory": "200Mi"}


def test_a_change_to_a_referenced_config_map_or_secret_alone_cuts_a_revision(one_node):
    store(one_node, "ConfigMap", "old")
    store(one_node, "Secret", "old")
    status = one_node.roll_out({"files": REFERENCES, "rollout": QUICKEST})

    for kind, file in (("ConfigMap", "from-config-map"), ("Secret", "from-secret")):
        before = status
        store(one_node, kind, "new")
        status = one_node.settle(above=before.latest_available_revision)

        assert condition(status, "Ready").status == "True"
        assert status.observed_generation == before.observed_generation
        assert status.latest_available_revision == before.latest_available_revision + 1
        assert file in status.latest_available_revision_reason
        assert one_node.node.server_file(f"/etc/lastgood/{file}") == "new"


def test_a_paused_change_waits_until_it_is_resumed(one_node):
    servers, before = one_node.servers(), one_node.config().status.latest_available_revision
    spec = {"args": {"profiling": False}}

    one_node.configure(spec | {"rollout": {"paused": True}})

    wait_for("the revision", lambda: one_node.config().status.latest_available_revision > before)
    with pytest.raises(TimeoutError):
        wait_for("a trial", lambda: one_node.server_node(one_node.node).busy, timeout=5)
    assert one_node.servers() == servers
    assert one_node.roll_out(spec).latest_available_revision == before + 1
    assert "--profiling=false" in one_node.node.server_args()


def test_forced_redeployments_restart_the_server_and_old_revisions_are_pruned(one_node):
    node = one_node.node
    numbers, servers = [], {node.server()}

    for reason in ("one", "two", "three"):
        spec = {"forceRedeploymentReason": reason, "files": {"note": {"content": reason}}}
        status = one_node.roll_out(spec | {"revisionHistoryLimit": 1, "rollout": QUICKEST})
        numbers.append(status.latest_available_revision)
        servers.add(node.server())
    one_node.roll_out(
        spec | {"forceRedeploymentReason": "this alone", "revisionHistoryLimit": 1, "rollout": QUICKEST}
    )
    servers.add(node.server())

    def kept():
        """Return the revision numbers that still have an object, a Secret or a folder."""
        names = one_node.kubectl("get", "apiserverrevisions,secrets", "-n", NAMESPACE, "-o=name").split()
        in_api = {int(name.partition("/rev-")[2]) for name in names if "/rev-" in name}
        return in_api | {int(folder.split("-")[0]) for folder in node.ls(f"{STORE}/revisions")}

    assert len(servers) == 5
    wait_for("pruning", lambda: kept().isdisjoint(numbers[:2]), timeout=60)
    assert node.exists(node.last_known_good())
    assert node.server_file("/etc/lastgood/note") == "three"


def refusal(cluster, spec, name="cluster"):
    """Apply a bad spec, and return kubectl's error, or else the Stalled message."""
    metadata = {"name": name}
    try:
        cluster.apply(
            {"apiVersion": API_VERSION, "kind": "APIServerConfig", "metadata": metadata, "spec": spec}
        )
    except CommandFailed as error:
        return error.complaint
    stalled = condition(cluster.settle(), "Stalled")
    assert stalled.status == "True"
    return stalled.message


@pytest.mark.core
def test_a_bad_spec_is_refused_by_the_name_of_its_field_and_restarts_nothing(one_node):
    servers, revision = one_node.servers(), one_node.config().status.latest_available_revision
    half = {"content": "x" * 600_000}
    cases = [
        ({"arguments": {"v": 2}}, ["arguments"]),
        ({"files": {"a": {"secretKeyRef": {"name": "absent", "key": "k"}}}}, ["spec.files", "absent"]),
        ({"files": {"../a": {"content": ""}}}, ["spec.files", "../a"]),
        ({"args": {"emulated-version": 1.30}}, ["emulated-version", "quote it"]),
        ({"files": {"a": half, "b": half}}, ["spec.files", "1 MiB"]),
    ]

    for spec, words in cases:
        message = refusal(one_node, spec)
        assert all(word in message for word in words), message
    assert "cluster" in refusal(one_node, {"args": {"v": 2}}, name="other")

    assert one_node.roll_out({}).latest_available_revision == revision
    assert one_node.servers() == servers
