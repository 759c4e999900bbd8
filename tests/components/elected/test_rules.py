"""The rules that the controller manager and the scheduler share. Numbers are cases of docs/checks.md."""

import pytest

from lastgood.components.common.documents import seconds_of
from lastgood.components.controller_manager.rules import ControllerManagerRules
from lastgood.components.scheduler.program import KUBE_SCHEDULER
from lastgood.components.scheduler.rules import SchedulerRules
from lastgood.manifest.placement import Placement
from lastgood.manifest.pod import Manifest
from tests.components.elected.samples import ids, manager, only, scheduler

RENEW = "leader-elect-renew-deadline"


@pytest.fixture(
    params=[(ControllerManagerRules(), manager), (SchedulerRules(), scheduler)], ids=["cm", "sched"]
)
def risks(request):
    rules, config = request.param
    return lambda old, new: rules.risks(config(old), config(new))


@pytest.mark.parametrize(
    ("old", "new", "risk", "phrase"),
    [
        ({}, {"leader-elect": False}, "second-leader", "leader election would be off"),  # 14
        *(({}, {"leader-elect": off}, "second-leader", "off") for off in ("False", "F", 0, [True, False])),
        ({}, {"leader_elect_resource_name": "other"}, "second-leader", "for the Lease kube-system/other"),
        ({}, {"leader-elect-resource-namespace": "default"}, "second-leader", "for the Lease default/kube-"),
        ({"leader-elect-resource-name": "mine"}, {}, "second-leader", "the holder of kube-system/mine"),
        (
            {},
            {RENEW: "14s"},
            "second-leader",
            "would act for 16 s more, and another could take over after 15 s",
        ),
        ({}, {RENEW: "2s"}, "short-renew-deadline", "with a renew deadline of 2 s"),  # 15
        ({}, {RENEW: "4500ms"}, "short-renew-deadline", "of 4.5 s"),
        ({}, {RENEW: ["10s", "0m3s"]}, "short-renew-deadline", "of 3 s"),
        ({RENEW: "4s"}, {RENEW: "3s"}, "short-renew-deadline", "of 3 s"),
        ({"leader-elect": False}, {RENEW: "3s"}, "short-renew-deadline", "of 3 s"),
        ({}, {"bind-address": "10.0.0.1"}, "bind-address", "would not include 127.0.0.1"),
        ({}, {"bind-address": "::1"}, "bind-address", "would not include 127.0.0.1"),
        ({}, {"bind-address": "127.0.0.2"}, "bind-address", "would not include 127.0.0.1"),
        ({"bind-address": "0.0.0.0"}, {"bind-address": "10.0.0.1"}, "bind-address", "not include 127.0.0.1"),
        ({"bind-address": "::1"}, {}, "bind-address", "would not include ::1"),
        ({"bind-address": "10.0.0.1"}, {}, "bind-address", "would not include 10.0.0.1"),
    ],
)
def test_a_harmful_change_is_refused(risks, old, new, risk, phrase):
    assert phrase in only(risks(old, new), risk)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ({}, {"profiling": False, "v": 4, "kube-api-qps": 100, "feature-gates": "AllAlpha=true"}),
        *(({}, {"leader-elect": on}) for on in (None, "T", 1, [False, True])),
        ({}, {"leader-elect-resource-namespace": "kube-system", "leader-elect-resource-lock": "leases"}),
        ({"leader-elect": False}, {"leader-elect": False, RENEW: "1s"}),
        ({"leader-elect": False}, {"leader-elect-resource-name": "other"}),
        ({}, {"leader-elect-lease-duration": "137s", RENEW: "1m47s", "leader-elect-retry-period": "26s"}),
        ({}, {RENEW: "5s"}),
        ({RENEW: "3s"}, {RENEW: "3000ms"}),
        ({RENEW: "3s"}, {RENEW: "4s"}),
        *(({}, {"bind-address": everywhere}) for everywhere in ("0.0.0.0", "::", None)),
        ({"bind-address": "0.0.0.0"}, {}),
        ({"bind-address": "::"}, {"bind-address": "::1"}),
        ({"bind-address": "10.0.0.1"}, {"bind-address": "10.0.0.1", "v": 2}),
        ({}, {"bind-address": "localhost", RENEW: 2}),  # the pre-flight's own error is the better one
    ],
)
def test_a_harmless_change_is_not_refused(risks, old, new):
    assert ids(risks(old, new)) == []


@pytest.mark.parametrize(
    ("text", "seconds"),
    [
        *((same, 90) for same in ("1m30s", "1.5m", ".025h", "90.s", "+90s", "90000ms", "30s1m")),
        *((same, 2) for same in ("2000000us", "2000000µs", "2000000000ns")),
        ("-40s", -40),
        *((invalid, 0) for invalid in ("", "40", "30d", "1d12h", "40 s", "40S")),
    ],
)
def test_a_duration_is_read_as_go_reads_it(text, seconds):
    assert seconds_of(text) == pytest.approx(seconds)


@pytest.mark.parametrize(
    ("base", "overlay", "warns"),
    [
        ("127.0.0.1", "0.0.0.0", True),
        ("::1", "::", True),
        ("0.0.0.0", "0.0.0.0", False),
        ("::1", "::1", False),
    ],
)
def test_only_an_overlay_that_opens_the_port_gets_a_warning(base, overlay, warns):
    def manifest(address):
        container = {"name": "kube-scheduler", "command": ["kube-scheduler", f"--bind-address={address}"]}
        pod = {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "kube-scheduler"}}
        return Manifest(pod | {"spec": {"containers": [container | {"image": "scheduler"}]}}, KUBE_SCHEDULER)

    placement = Placement(manifest(overlay), scheduler(), manifest(base), lambda _: None)
    assert [each.reason for each in SchedulerRules().warnings(placement)] == ["PortOpenToNetwork"] * warns
