import pytest

from lastgood.manifest import companions
from tests.manifest.samples import base, rendered


@pytest.mark.parametrize("second", [companions.preflight, companions.stand_in])
def test_a_second_server_takes_nothing_that_is_the_real_ones(second):
    pod = second(base(), "trial", 6444)
    assert pod.name not in (base().name, second(base(), "another trial", 6444).name)
    assert "component" not in pod.metadata["labels"]
    assert pod.endpoint() == ("192.0.2.10", 6444)
    assert not {"ports", "resources", "livenessProbe"} & set(pod.container)


def test_the_preflight_cannot_reach_any_etcd():
    flags = companions.preflight(rendered(args={"etcd-servers-overrides": "/events#https://e"}), "t", 1).flags
    assert flags["etcd-servers"] == ["https://127.0.0.1:1"]
    assert "etcd-servers-overrides" not in flags


def test_the_preflight_keeps_limits_but_requests_nothing():
    pod = companions.preflight(rendered(resources={"limits": {"memory": "9Mi"}}), "t", 1)
    assert pod.container["resources"] == {"limits": {"memory": "9Mi"}, "requests": {"memory": "0"}}


@pytest.mark.parametrize("mounted", ["/var/log/audit", "/var/log/audit/a.log"])
def test_the_stand_in_has_an_audit_log_of_its_own_on_the_node(mounted):
    good = rendered(
        args={"audit-log-path": "/var/log/audit/a.log"}, hostMounts=[{"path": mounted, "readOnly": False}]
    )
    pod = companions.stand_in(good, "t", 1)
    assert pod.node_path(pod.value("audit-log-path")) == "/var/log/audit/a-stand-in.log"


def test_the_stand_in_audits_to_standard_output_if_the_server_does():
    assert companions.stand_in(rendered(args={"audit-log-path": "-"}), "t", 1).value("audit-log-path") == "-"
