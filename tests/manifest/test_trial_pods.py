import pytest

from lastgood.components.apiserver import pods
from lastgood.manifest import trial_pods
from tests.manifest.samples import base, edited, rendered


@pytest.mark.parametrize("second", [pods.preflight, pods.stand_in])
def test_a_second_server_takes_nothing_that_is_the_real_ones(second):
    pod = second(base(), "trial", 6444)
    assert pod.name not in (base().name, second(base(), "another trial", 6444).name)
    assert "component" not in pod.metadata["labels"]
    assert pod.address == ("192.0.2.10", 6444)
    assert not {"ports", "resources", "livenessProbe"} & set(pod.container)


def test_the_preflight_cannot_reach_any_etcd():
    flags = pods.preflight(rendered(args={"etcd-servers-overrides": "/events#https://e"}), "t", 1).flags
    assert flags["etcd-servers"] == ["https://127.0.0.1:1"]
    assert "etcd-servers-overrides" not in flags


def test_the_preflight_keeps_limits_but_requests_nothing():
    pod = pods.preflight(rendered(resources={"limits": {"memory": "9Mi"}}), "t", 1)
    assert pod.container["resources"] == {"limits": {"memory": "9Mi"}, "requests": {"memory": "0"}}


@pytest.mark.parametrize("mounted", ["/var/log/audit", "/var/log/audit/a.log"])
def test_the_stand_in_has_an_audit_log_of_its_own_on_the_node(mounted):
    good = rendered(
        args={"audit-log-path": "/var/log/audit/a.log"}, hostMounts=[{"path": mounted, "readOnly": False}]
    )
    pod = pods.stand_in(good, "t", 1)
    assert pod.node_path(pod.value("audit-log-path")) == "/var/log/audit/a-stand-in.log"


def test_the_stand_in_audits_to_standard_output_if_the_server_does():
    assert pods.stand_in(rendered(args={"audit-log-path": "-"}), "t", 1).value("audit-log-path") == "-"


def monitor(**options):
    return trial_pods.monitor("t", "lastgood", {}, [], [], **options)["spec"]


def test_the_stand_in_and_the_monitor_request_only_the_cpu_that_they_are_given():
    good = rendered(resources={"requests": {"cpu": 2, "memory": "1Gi"}})
    assert pods.stand_in(good, "t", 1, cpu_millis=250).container["resources"] == {"requests": {"cpu": "250m"}}
    assert monitor(cpu_millis=50)["containers"][0]["resources"] == {"requests": {"cpu": "50m"}}
    assert "resources" not in monitor()["containers"][0]


def test_the_monitor_has_an_selinux_type_that_reaches_the_node():
    assert monitor()["securityContext"]["seLinuxOptions"] == {"type": "spc_t"}


GATE = "UnknownVersionInteroperabilityProxy"
PEERS = {"peer-ca-file": ["/ca.crt"]}


@pytest.mark.parametrize(
    ("tag", "flags", "off"),
    [
        (":v1.36.0", {}, True),
        (":v1.35.2", {}, True),  # `lastgood check --image` may put a newer image in
        ("@sha256:1.30", {}, True),
        (":v1.32.9", {"feature-gates": [f"{GATE}=true"]}, False),
        (":v1.36.0-rc.1@sha256:abc", PEERS, True),
        (":v1.35.2", PEERS | {"feature-gates": [f"{GATE}=false", f"A=true, {GATE}=True"]}, True),
        (":v1.35.2", PEERS, False),
        (":latest", PEERS, False),
        (":v1.36.0", PEERS | {"emulated-version": ["kube=1.35"]}, False),
        (":v1.36.0", PEERS | {"feature-gates": [f"kube:{GATE}=false"]}, False),
        (":v1.36.0", PEERS | {"feature-gates": ["AllBeta=false"]}, False),
    ],
)
def test_the_preflight_turns_the_peer_proxy_off_unless_that_could_hide_an_error(tag, flags, off):
    candidate = edited(base(), flags, image=f"registry.example:5000/kube-apiserver{tag}")
    pod, kept = (pods.preflight(candidate, "t", 1, retry=keep) for keep in (False, True))
    gates = {"feature-gates": [*flags.get("feature-gates", []), f"{GATE}=false"], "peer-ca-file": []}
    assert pod.flags == edited(kept, gates if off else {}).flags
    assert kept.flags.items() >= flags.items()
    assert (pod.name != kept.name, pod.metadata["labels"]) == (True, kept.metadata["labels"])
