import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from hypothesis import given
from hypothesis import strategies as st

from lastgood.api.args import flags
from lastgood.components.apiserver.rules.evaluate import refusals
from lastgood.manifest.effective_config import EffectiveConfig
from tests.support.pki import Authority

KUBEADM = {
    "advertise-address": "10.0.0.1",
    "authorization-mode": "Node,RBAC",
    "client-ca-file": "ca.crt",
    "etcd-servers": "https://a:2379,https://b:2379",
    "proxy-client-cert-file": "proxy-client.crt",
    "requestheader-allowed-names": "front-proxy-client",
    "requestheader-client-ca-file": "proxy.crt",
    "secure-port": "6443",
    "service-cluster-ip-range": "10.96.0.0/16",
}
RELOAD = "encryption-provider-config-automatic-reload"

RISKY = [
    ({"etcd-prefix": "/other"}, "etcd-prefix"),
    ({"etcd-servers": "https://a:2379"}, "etcd-servers"),
    ({"etcd-servers-overrides": "/events#https://c:2379"}, "etcd-servers-overrides"),
    ({"storage-media-type": "application/yaml"}, "storage-media-type"),
    ({"secure-port": 8443}, "secure-port"),
    ({"advertise-address": "10.0.0.2"}, "advertise-address"),
    ({"bind-address": "10.0.0.2"}, "bind-address"),
    ({"endpoint-reconciler-type": "none"}, "endpoint-reconciler-type"),
    ({"service-cluster-ip-range": "10.96.0.0/12"}, "service-cluster-ip-range"),
    ({"service-cluster-ip-range": "fd00::/112,10.96.0.0/16"}, "service-cluster-ip-range"),
    ({"service-cluster-ip-range": "10.96.0.0/12,fd00::/112"}, "service-cluster-ip-range"),
    ({"service-cluster-ip-range": "10.96.0.0/16,10.97.0.0/16"}, "service-cluster-ip-range"),
    ({"service-cluster-ip-range": None}, "service-cluster-ip-range"),
    ({"emulated-version": "1.33"}, "emulated-version"),
    ({"min-compatibility-version": "1.35"}, "min-compatibility-version"),
    ({"client-ca-file": "other.crt"}, "client-ca"),
    ({"requestheader-client-ca-file": None}, "front-proxy-ca"),
    ({"requestheader-allowed-names": "gateway"}, "untrusted-front-proxy"),
    ({"proxy-client-cert-file": "stranger.crt"}, "untrusted-front-proxy"),
    ({"client-ca-file": "ca+proxy.crt", "requestheader-allowed-names": None}, "open-front-proxy"),
    ({"authorization-mode": None}, "always-allow"),
    ({"authorization-mode": ["Node", "AlwaysAllow"]}, "always-allow"),
    ({"authorization-mode": None, "authorization-config": "open.yaml"}, "always-allow"),
    ({"disable-admission-plugins": "DefaultStorageClass,ValidatingAdmissionPolicy"}, "admission-off"),
    ({"disable-admission-plugins": "StorageObjectInUseProtection"}, "admission-off"),
    ({"disable-admission-plugins": "NodeDeclaredFeatureValidator"}, "admission-off"),
    ({"disable-admission-plugins": "PodGroupProtection"}, "admission-off"),
    ({"disable-admission-plugins": "PodResizeValidator"}, "admission-off"),
    ({"admission-control": "NodeRestriction,ServiceAccount"}, "admission-off"),
    ({"service-account-lookup": False}, "service-account-lookup"),
    ({"enable-garbage-collector": "F"}, "enable-garbage-collector"),
    ({"etcd-compaction-interval": "0m0s"}, "etcd-compaction-interval"),
    ({"endpoint-reconciler-type": "master-count"}, "endpoint-reconciler-type"),
    ({"audit-webhook-config-file": "hook.conf"}, "audit-without-policy"),
    ({"audit-policy-file": "policy.yaml"}, "audit-without-backend"),
    ({"encryption-provider-config": "/etc/lastgood/../kubernetes/e.yaml", RELOAD: True}, "encryption-reload"),
]


def renewed(authority):
    old = x509.load_pem_x509_certificate(authority.cert.read_bytes())
    key = serialization.load_pem_private_key(authority.key.read_bytes(), None)
    dates = old.not_valid_before_utc, old.not_valid_after_utc.replace(day=1, year=2099)
    builder = x509.CertificateBuilder(old.subject, old.subject, key.public_key(), 2, *dates)
    return builder.sign(key, hashes.SHA256()).public_bytes(serialization.Encoding.PEM)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pki")
    issuers = {name: Authority(folder, name) for name in ("ca", "proxy", "other")}
    files = {f"{name}.crt": issuer.cert.read_bytes() for name, issuer in issuers.items()}
    files |= {
        "ca+proxy.crt": files["ca.crt"] + files["proxy.crt"],
        "other+ca.crt": files["other.crt"] + files["ca.crt"],
        "proxy-client.crt": issuers["proxy"].client("a", "front-proxy-client").cert.read_bytes(),
        "stranger.crt": issuers["other"].client("b", "front-proxy-client").cert.read_bytes(),
        "renewed.crt": renewed(issuers["ca"]),
        "open.yaml": b"authorizers: [{type: Node}, {type: AlwaysAllow}]",
        "policy.yaml": b"rules: []",
        "none.yaml": b"rules: [{level: None}]",
    }
    return lambda args: EffectiveConfig(
        flags({k: v for k, v in (KUBEADM | args).items() if v is not None}), files
    )


@pytest.mark.parametrize(("args", "rule"), RISKY)
def test_a_risky_change_is_refused_with_the_entry_that_overrules_it(server, args, rule):
    (refusal,) = refusals(server({}), server(args), {}, "5e1f")
    assert refusal.entry == f"{rule}:5e1f"
    assert f'add "{rule}:5e1f" to spec.acceptRisks' in refusal.message


def test_an_audit_policy_needs_a_backend_only_once_it_records_something(server):
    silent, recording = (server({"audit-policy-file": file}) for file in ("none.yaml", "policy.yaml"))
    assert refusals(server({}), silent, {}, "x") == []
    assert [refusal.entry for refusal in refusals(silent, recording, {}, "x")] == ["audit-without-backend:x"]


@pytest.mark.parametrize("ranges", ["10.96.0.0/16", "10.96.0.0/16,fd01::/112"])
def test_a_second_ip_family_is_protected_once_it_is_there(server, ranges):
    flag = "service-cluster-ip-range"
    (refusal,) = refusals(server({flag: "10.96.0.0/16,fd00::/112"}), server({flag: ranges}), {}, "x")
    assert refusal.entry == f"{flag}:x"


@pytest.mark.parametrize(("args", "rule"), RISKY)
def test_what_already_runs_is_not_refused_again(server, args, rule):
    assert refusals(server(args), server(args | {"v": 2}), {}, "x") == []


@pytest.mark.parametrize(
    "args",
    [
        {"etcd-prefix": "registry/"},
        {"etcd-servers": ["https://b:2379/", "https://a:2379"]},
        {"secure-port": None},
        {"service-cluster-ip-range": "10.96.0.1/16"},
        {"service-cluster-ip-range": "10.96.0.0/16,fd00::/112"},
        {"bind-address": "::"},
        {"etcd-compaction-interval": "0.5h", "service-account-lookup": True},
        {"bind-address": "10.0.0.1"},
        {"endpoint-reconciler-type": "lease"},
        {"storage-media-type": "application/json"},
        {"client-ca-file": "other+ca.crt"},
        {"client-ca-file": "renewed.crt"},
        {"requestheader-allowed-names": "gateway,front-proxy-client"},
        {"disable-admission-plugins": "DefaultStorageClass"},
        {"audit-policy-file": "policy.yaml", "audit-log-path": "-"},
        {"encryption-provider-config": "/etc/lastgood/e.yaml", RELOAD: True},
    ],
)
def test_another_spelling_or_a_safe_change_passes(server, args):
    assert refusals(server({}), server(args), {}, "x") == []


@pytest.mark.parametrize(
    "args",
    [
        {"secure-port": "https"},
        {"secure-port": 70000},
        {"advertise-address": "cp1"},
        {"service-cluster-ip-range": "10.96.0.0/33"},
        {"client-ca-file": "absent.crt"},
        {"client-ca-file": "policy.yaml"},
        {"authorization-mode": None, "authorization-config": "ca.crt"},
    ],
)
def test_a_value_that_the_server_rejects_is_left_for_preflight(server, args):
    assert refusals(server({}), server(args), {}, "x") == []


NAMES = sorted({name for args, _ in RISKY for name in args} | {"service-account-key-file"})
any_server = st.builds(
    EffectiveConfig,
    st.dictionaries(st.sampled_from(NAMES), st.lists(st.just("file") | st.text(max_size=8), max_size=2)),
    st.fixed_dictionaries({"file": st.binary(max_size=40) | st.text("[]{}:-&*!a \n").map(str.encode)}),
)


@given(any_server, any_server)
def test_any_flags_and_files_get_a_verdict_and_no_change_gets_no_refusal(running, candidate):
    assert all(refusal.entry in refusal.message for refusal in refusals(running, candidate, {}, "x"))
    assert refusals(running, running, {}, "x") == []
