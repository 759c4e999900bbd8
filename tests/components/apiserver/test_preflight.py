"""The flags of the pre-flight, on real servers. `ON` is the default from 1.36 on."""

import pytest

from lastgood.components.apiserver import peer_proxy, pods, server_log
from lastgood.host import container_log
from tests.manifest.samples import base, edited
from tests.support.cluster import Cluster, arguments
from tests.support.process import free_port
from tests.support.waiting import eventually
from tools.binaries import KUBERNETES, OLDEST

ON = {"feature-gates": f"{peer_proxy.GATE}=true"}
PEERS = {"peer-ca-file": "{pki}/ca.crt"}
TYPO = """\
apiVersion: apiserver.config.k8s.io/v1
kind: AdmissionConfiguration
plugins:
- name: PodSecurity
  configuration:
    apiVersion: pod-security.admission.config.k8s.io/v1
    kind: PodSecurityConfiguration
    defaults: {enforce: basline}
"""


@pytest.fixture
def cluster(tmp_path):
    with Cluster(tmp_path) as cluster:
        (cluster.pki / "typo.yaml").write_text(TYPO)
        yield cluster


def manifest(cluster, flags, version=KUBERNETES):
    own = {name: value.format(pki=cluster.pki) for name, value in flags.items()}
    command = [
        "kube-apiserver",
        *arguments(cluster.default_flags() | {"advertise-address": "127.0.0.1"} | own),
    ]
    return edited(base(), command=command, image=f"kube-apiserver:v{version}")


def preflight(cluster, flags, version=KUBERNETES, **options):
    """Return the log of a pre-flight, once it has exited or has accepted its flags and files."""
    port = free_port()
    pod = pods.preflight(manifest(cluster, flags, version), "t", port, **options)
    server = cluster.server(pod.flags, version=version, port=port, wait=False)
    eventually(
        lambda: not server.running or server_log.has_accepted_config(server.log().splitlines()),
        "a verdict",
        90,
    )
    return server.log().splitlines()


@pytest.mark.parametrize(
    ("flags", "version"),
    [
        (ON, KUBERNETES),
        (ON | PEERS | {"peer-advertise-ip": "127.0.0.1", "peer-advertise-port": "1"}, KUBERNETES),
        ({"feature-gates": f"kube:{peer_proxy.GATE}=true"}, KUBERNETES),
        (ON | {"emulated-version": "1.33"}, KUBERNETES),
        ({}, OLDEST),
    ],
)
def test_a_good_candidate_passes_without_waiting_for_etcd_to_time_out(cluster, flags, version):
    lines = preflight(cluster, flags, version)
    assert server_log.has_accepted_config(lines), container_log.last_error(lines)


@pytest.mark.parametrize(("proxy", "version"), [(ON, KUBERNETES), (ON | PEERS, KUBERNETES), ({}, OLDEST)])
@pytest.mark.parametrize(
    ("flags", "says"),
    [
        ({"admission-control-config-file": "{pki}/typo.yaml"}, "enforce: must be one of"),
        ({"admission-control-config-file": "{pki}/missing.yaml"}, "missing.yaml"),
        ({"enable-admission-plugins": "EventRateLimit"}, "EventRateLimit"),
    ],
)
def test_an_admission_error_is_caught(cluster, proxy, version, flags, says):
    lines = preflight(cluster, proxy | flags, version)
    assert says in container_log.last_error(lines)
    assert not server_log.exited_after_accepting_config(lines)
    assert not server_log.needs_preflight_retry(lines)


@pytest.mark.parametrize(
    ("flags", "version", "says"),
    [
        (PEERS, KUBERNETES, "--peer-ca-file requires"),
        (ON | {"peer-ca-fil": "x"}, KUBERNETES, "unknown flag: --peer-ca-fil"),
        ({"feature-gates": f"{peer_proxy.GATE}=yes"}, KUBERNETES, "invalid value"),
        (ON | PEERS, OLDEST, "requires StorageVersionAPI"),
    ],
)
def test_an_error_in_the_peer_proxys_own_settings_is_not_hidden(cluster, flags, version, says):
    assert says in container_log.last_error(preflight(cluster, flags, version))


@pytest.mark.parametrize("logging", ["text", "json"])
@pytest.mark.parametrize(
    ("gate", "says"), [("StructuredAuthorizationConfiguration", "locked"), ("Gone", "unrecognized")]
)
def test_a_server_whose_gate_is_locked_or_gone_passes_the_second_pod(
    cluster, monkeypatch, gate, says, logging
):
    # No release has locked or dropped the real gate yet, so one that is in that state takes its place.
    monkeypatch.setattr(peer_proxy, "GATE", gate)
    flags = {"logging-format": logging}
    lines = preflight(cluster, flags)
    assert says in container_log.last_error(lines)
    assert server_log.needs_preflight_retry(lines)
    assert server_log.has_accepted_config(preflight(cluster, flags, retry=True))


@pytest.mark.parametrize("flags", [{"feature-gates": "Typo=true"}, {"typo": "true"}])
def test_another_gate_or_flag_that_is_unknown_is_the_candidates_fault(cluster, flags):
    lines = preflight(cluster, flags)
    assert "typo" in container_log.last_error(lines).lower()
    assert not server_log.needs_preflight_retry(lines)
