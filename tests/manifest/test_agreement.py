"""Which component must change first, from real flags, keys and certificates."""

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization

from lastgood.api.node import SharedSettings
from lastgood.components.apiserver.rules.shared import shared_settings
from lastgood.components.controller_manager.rules import ControllerManagerRules
from lastgood.manifest.agreement import SharedChange, disagreements, feature_gates
from lastgood.manifest.risk import RiskKind, awaited
from tests.components.elected.samples import config, ids, manager, only
from tests.support.pki import Authority, write_token_key

SERVER, MANAGER, SCHEDULER = "kube-apiserver", "kube-controller-manager", "kube-scheduler"
ON, OFF = True, False
SIGNS, ACCEPTS = "service-account-private-key-file", "service-account-key-file"
RANGE, DUAL = "service-cluster-ip-range", "10.96.0.0/16,fd00::/112"
KUBEADM = {
    ACCEPTS: "/sa.pub",
    "client-ca-file": "/ca.crt",
    "tls-cert-file": "/server.crt",
    RANGE: "10.96.0.0/16",
}
NEW_SIGNER = {"cluster-signing-cert-file": "/new-ca.crt"}


def own_signers(**authorities):
    """Return the flags that give each signer a pair of its own: the cluster's CA, unless another is named."""
    args = {"cluster-signing-cert-file": None, "cluster-signing-key-file": None}
    for signer in ("kube_apiserver_client", "kubelet_client", "kubelet_serving", "legacy_unknown"):
        name = authorities.get(signer, "ca")
        args[f"cluster-signing-{signer}-cert-file"] = f"/{name}.crt"
        args[f"cluster-signing-{signer}-key-file"] = f"/{name}.key"
    return args


@pytest.mark.parametrize(
    ("given", "gates"),
    [
        ("A=true,B=false", {"A": ON, "B": OFF}),
        ("A=True,B=T,C=1,D=FALSE,E=0", {"A": ON, "B": ON, "C": ON, "D": OFF, "E": OFF}),
        (" A = true , B=false,", {"A": ON, "B": OFF}),
        (["A=true,B=true", "A=false"], {"A": OFF, "B": ON}),
        ("kube:A=true,kube:B=false", {"A": ON, "B": OFF}),
        ("AllAlpha=true,AllBeta=false", {"AllAlpha": ON, "AllBeta": OFF}),
        (
            "SchedulerQueueingHints=false,ContextualLogging=true,WatchListClient=true,WatchList=true",
            {"WatchList": ON},
        ),
        ("", {}),
    ],
)
def test_gates_are_read_as_the_programs_read_them(given, gates):
    assert feature_gates(config({"feature-gates": given})) == gates


def gate(state):
    return SharedSettings(feature_gates={} if state is None else {"Gate": state})


@pytest.mark.parametrize("client", [MANAGER, SCHEDULER])
@pytest.mark.parametrize(
    ("old", "new", "enabled", "servers", "waits"),
    [
        (None, ON, OFF, [None], True),  # case 17 of docs/checks.md
        (None, ON, OFF, [ON, None, ON], True),
        (None, ON, None, [None], True),
        (OFF, ON, OFF, [OFF], True),
        (OFF, None, OFF, [OFF], True),  # its default may be on
        (None, ON, OFF, [ON, ON], False),
        (OFF, None, OFF, [None], False),
        (None, ON, ON, [None], False),  # it only names the default
        (ON, ON, ON, [OFF], False),
        (ON, OFF, ON, [ON], False),
        (ON, None, ON, [ON], False),
    ],
)
def test_a_gate_goes_on_in_every_server_first(client, old, new, enabled, servers, waits):
    change = SharedChange(gate(old), gate(new), {} if enabled is None else {"Gate": enabled})
    others = {SERVER: {f"cp{number}": gate(each) for number, each in enumerate(servers)}}
    risks = disagreements(client, change, others)
    assert [(risk.id, risk.waits_for) for risk in risks] == [("feature-gate-order", SERVER)] * waits
    assert all("it would turn on Gate before every kube-apiserver has" in risk.reason for risk in risks)


@pytest.mark.parametrize(
    ("old", "new", "enabled", "clients", "waits_for"),
    [
        (ON, OFF, ON, {MANAGER: [ON], SCHEDULER: [ON]}, [MANAGER, SCHEDULER]),
        (ON, OFF, ON, {MANAGER: [OFF], SCHEDULER: [OFF, ON]}, [SCHEDULER]),
        (ON, None, ON, {MANAGER: [ON], SCHEDULER: [None]}, [MANAGER]),
        (None, OFF, ON, {MANAGER: [None]}, [MANAGER]),  # it is on by default
        (None, OFF, OFF, {MANAGER: [None]}, None),
        (ON, OFF, ON, {MANAGER: [OFF], SCHEDULER: [OFF]}, None),
        (ON, OFF, ON, {}, None),  # neither has a config
        (OFF, ON, OFF, {MANAGER: [OFF]}, None),
        (OFF, OFF, OFF, {MANAGER: [ON]}, None),
    ],
)
def test_a_gate_goes_off_in_the_servers_last(old, new, enabled, clients, waits_for):
    others = {name: {f"cp{at}": gate(each) for at, each in enumerate(all_)} for name, all_ in clients.items()}
    risks = disagreements(SERVER, SharedChange(gate(old), gate(new), {"Gate": enabled}), others)
    assert awaited([risk.refusal("change") for risk in risks]) == waits_for
    assert all((risk.id, risk.kind) == ("feature-gate-order", RiskKind.NODE) for risk in risks)


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pki")
    for prefix in ("", "new-"):
        Authority(folder, f"{prefix}ca").server(f"{prefix}server")
        write_token_key(folder, f"{prefix}sa")
    found = {f"/{path.name}": path.read_bytes() for path in folder.iterdir()}
    old = x509.load_pem_x509_certificate(found["/ca.crt"])
    dates = old.not_valid_before_utc, old.not_valid_after_utc
    renewed = x509.CertificateBuilder(old.issuer, old.subject, old.public_key(), 1, *dates).sign(
        serialization.load_pem_private_key(found["/ca.key"], None), hashes.SHA256()
    )
    return found | {
        "/renewed-ca.crt": renewed.public_bytes(serialization.Encoding.PEM),
        "/both.crt": b"# new\n" + found["/new-ca.crt"] + found["/ca.crt"].replace(b"\n", b"\r\n"),
        "/both.pub": found["/sa.pub"] + found["/new-sa.pub"],
    }


@pytest.fixture(scope="module")
def risks(files):
    """Return the risks of a change of one component's flags, beside the other's flags on each node."""
    settings = {
        SERVER: lambda args: shared_settings(config(KUBEADM | args, files)),
        MANAGER: lambda args: ControllerManagerRules().shared_settings(manager(args, files)),
    }

    def risks(component, old, new, *nodes, is_repair=False):
        (other,) = settings.keys() - {component}
        change = SharedChange(settings[component](old), settings[component](new), {}, is_repair)
        beside = {f"cp{number}": settings[other](args) for number, args in enumerate(nodes, 1)}
        return disagreements(component, change, {other: beside})

    return risks


@pytest.mark.parametrize(
    ("new", "first", "risk", "phrase"),
    [
        # Cases 4 to 7 of docs/checks.md.
        ({SIGNS: "/new-sa.key"}, {ACCEPTS: "/both.pub"}, "token-key-order", "tokens with a key that {} does"),
        ({SIGNS: "/new-sa.key"}, {ACCEPTS: ["/new-sa.key", "/sa.pub"]}, "token-key-order", "that {} does"),
        ({"root-ca-file": "/new-ca.crt"}, {"tls-cert-file": "/new-server.crt"}, "root-ca", "not verify {}."),
        (NEW_SIGNER, {"client-ca-file": "/both.crt"}, "signing-ca-order", "with a CA that {} does not trust"),
        (
            own_signers(kubelet_client="new-ca"),
            {"client-ca-file": "/both.crt"},
            "signing-ca-order",
            "{} does",
        ),
        (
            {RANGE: DUAL},
            {RANGE: "10.96.0.0/16, FD00:0::/112"},
            "service-range-order",
            "fd00::/112, which {} has",
        ),
        (
            {"feature-gates": "AllAlpha=true"},
            {"feature-gates": "AllAlpha=1"},
            "feature-gate-order",
            "AllAlpha",
        ),
    ],
)
def test_the_controller_manager_waits_for_the_last_server(risks, new, first, risk, phrase):
    assert phrase.format("kube-apiserver on cp2") in only(risks(MANAGER, {}, new, first, {}), risk)
    assert risks(MANAGER, {}, new, first, first) == []
    assert risks(MANAGER, new, new | {"v": 2}, {}) == []  # what disagrees already refuses nothing


@pytest.mark.parametrize(
    ("old", "new", "first", "risk"),
    [
        ({ACCEPTS: "/both.pub"}, {ACCEPTS: "/new-sa.pub"}, {SIGNS: "/new-sa.key"}, "token-key-order"),
        ({"client-ca-file": "/both.crt"}, {"client-ca-file": "/new-ca.crt"}, NEW_SIGNER, "signing-ca-order"),
        ({}, {"tls-cert-file": "/new-server.crt"}, {"root-ca-file": "/both.crt"}, "root-ca"),
    ],
)
def test_a_server_waits_for_the_last_controller_manager_unless_it_is_broken(risks, old, new, first, risk):
    assert "kube-controller-manager on cp2" in only(risks(SERVER, old, new, first, {}), risk)
    assert risks(SERVER, old, new, first, first) == []
    assert risks(SERVER, new, new | {"v": 2}, {}) == []
    assert risks(SERVER, old, new, {}, is_repair=True) == []


@pytest.mark.parametrize(
    ("component", "new", "beside"),
    [
        (MANAGER, {"root-ca-file": "/both.crt"}, {}),
        (MANAGER, {"root-ca-file": "/renewed-ca.crt", "cluster-signing-cert-file": "/renewed-ca.crt"}, {}),
        (MANAGER, {"root-ca-file": None}, {}),
        (MANAGER, own_signers(kubelet_serving="new-ca", legacy_unknown="new-ca"), {}),
        (MANAGER, {RANGE: "10.96.0.1/16"}, {}),
        (SERVER, {ACCEPTS: ["/new-sa.pub", "/sa.key"], "client-ca-file": "/both.crt", RANGE: DUAL}, {}),
        (SERVER, {"client-ca-file": "/renewed-ca.crt"}, {}),
        # What cannot be read is unknown, and refuses nothing here.
        (MANAGER, {SIGNS: "/new-sa.key"}, {ACCEPTS: ["/sa.pub", "/unreadable"]}),
        (MANAGER, {"root-ca-file": "/new-ca.crt"}, {"tls-cert-file": "/unreadable"}),
        (SERVER, {ACCEPTS: "/unreadable", "client-ca-file": "/unreadable"}, {}),
    ],
)
def test_a_harmless_change_waits_for_nobody(risks, component, new, beside):
    assert risks(component, {}, new, beside) == []


def test_the_repair_of_a_controller_manager_is_refused_only_what_would_do_harm(risks):
    new = {"feature-gates": "Gate=true", "root-ca-file": "/new-ca.crt"}
    assert ids(risks(MANAGER, {}, new, {})) == ["feature-gate-order", "root-ca"]
    assert ids(risks(MANAGER, {}, new, {}, is_repair=True)) == ["root-ca"]


@pytest.mark.parametrize(
    ("root", "issuer", "verifies"),
    [("ca/1", "ca/1", True), ("ca/2", "ca/1", False), ("ca/", "ca/1", True), ("other/1", "ca/1", False)],
)
def test_a_new_ca_of_the_same_name_is_told_apart_by_its_key_id(root, issuer, verifies):
    change = SharedChange(SharedSettings(), SharedSettings().changed(server_cas=[root]), {})
    servers = {SERVER: {"cp1": SharedSettings().changed(server_cas=[issuer])}}
    assert ids(disagreements(MANAGER, change, servers)) == ([] if verifies else ["root-ca"])
