"""What a check finds in kubeadm's manifests and in the server's metrics."""

import pytest
import yaml

from lastgood.components.common.metrics import Metrics
from lastgood.manifest.overlay import Overlay
from lastgood.manifest.versions import emulating
from lastgood.node.kubeadm.configuration import KubeadmFailed, cluster_configuration, configuration
from lastgood.node.kubeadm.render import proxy_variables
from lastgood.node.upgrade import findings
from tests.manifest.samples import USUAL, edited, written_by_kubeadm
from tests.node.agent.test_upgrades import kubeadm

METRICS = Metrics.parse("""\
kubernetes_feature_enabled{name="Young",stage="ALPHA"} 0
kubernetes_feature_enabled{name="Older",stage="BETA"} 1
apiserver_requested_deprecated_apis{group="a.k8s.io",removed_release="1.34",resource="as",version="v1beta1"} 1
apiserver_requested_deprecated_apis{group="b.k8s.io",removed_release="1.35",resource="bs",version="v1beta1"} 1
apiserver_requested_deprecated_apis{group="",removed_release="",resource="endpoints",version="v1"} 1
""")


@pytest.fixture(scope="module")
def old():
    return kubeadm("v1.33.4")


@pytest.fixture(scope="module")
def new():
    return kubeadm("v1.34.3")


@pytest.mark.parametrize(
    ("edit", "found"),
    [
        ({}, []),
        ({"flags": {"event-ttl": ["2h"]}}, ["removed --event-ttl"]),
        ({"flags": {"v": ["2"]}}, []),  # the overlay has it too
        ({"flags": {"allow-privileged": []}}, ["added --allow-privileged=true"]),
        ({"mount": ("/a", "/a")}, ["removed mount /a"]),
        ({"mount": ("/etc/pki", "/etc/pki")}, []),
        (
            {"env": [{"name": "HTTPS_PROXY", "value": "http://user:secret@proxy"}]},
            ["removed env HTTPS_PROXY"],
        ),
        ({"livenessProbe": {"httpGet": {"port": 6443}, "failureThreshold": 99}}, ["changed livenessProbe"]),
        ({"ports": []}, []),
    ],
)
def test_only_what_a_version_does_not_explain_is_a_difference(old, new, edit, found):
    present = emulating(edited(old, **edit), "1.32")
    assert findings.unexplained_differences(present, new, Overlay(flags={"v": ["2"]})) == found


def test_another_registry_is_a_difference(old, new):
    (found,) = findings.unexplained_differences(
        edited(old, image="mirror:5000/server:v1.33.4"), new, Overlay()
    )
    assert found.startswith("changed image from mirror:5000/server to")


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (
            {
                "feature-gates": ["Young=false,Older=true"],
                "runtime-config": ["a/v1alpha1=false,api/beta=true"],
            },
            None,
        ),
        ({"feature-gates": ["Older=true", "kube:Young=True"]}, "alpha feature gates on (Young)"),
        ({"feature-gates": ["AllAlpha=true"]}, "(AllAlpha)"),
        ({"runtime-config": ["a/v1alpha1"]}, "alpha APIs (a/v1alpha1)"),
        ({"runtime-config": ["api/all=true"]}, "alpha APIs (api/all)"),
        ({"emulated-version": ["1.33"]}, "its own --emulated-version"),
    ],
)
def test_what_rules_emulation_out(old, flags, words):
    found = list(findings.emulation_obstacles(edited(old, flags), METRICS))
    assert [words in each for each in found] == ([True] if words else [])


def test_gates_of_unknown_stage_rule_emulation_out_and_lastgoods_own_flag_does_not(old):
    assert "may be alpha" in next(
        findings.emulation_obstacles(edited(old, {"feature-gates": ["A=true"]}), None)
    )
    assert not list(findings.emulation_obstacles(emulating(old, "1.32"), None))


def test_only_apis_that_the_new_version_removes_are_warned_of():
    (warning,) = findings.removed_apis(METRICS, 34)
    assert "a.k8s.io/v1beta1/as, which 1.34" in warning.message
    assert [each.reason for each in findings.removed_apis(None, 34)] == ["NotInspected"]


@pytest.mark.parametrize(
    ("error", "fix"),
    [
        ("unknown flag: --mine", "Remove the flag mine from the SchedulerConfig"),
        ("unknown flag: --theirs", "Remove the flag theirs from the ConfigMap"),
        ("cannot set feature gate A to false, feature is locked", "Remove the feature gate A from the Sched"),
        ("unrecognized feature gate: B", "Remove the feature gate B from the ConfigMap"),
    ],
)
def test_a_dropped_setting_is_traced_to_its_source(error, fix):
    overlay = Overlay(flags={"mine": ["1"], "feature-gates": ["A=false"]})
    assert findings.fix_for(error, "kube-scheduler", overlay).startswith(fix)


@pytest.mark.parametrize(("address", "port"), [("192.0.2.7", 7443), ("2001:db8::7", 6443)])
def test_kubeadm_gets_the_nodes_own_address_and_port(address, port):
    server = written_by_kubeadm(address=address, port=port)
    node, cluster = yaml.safe_load_all(configuration(USUAL, "cp", server, {}))
    assert node["localAPIEndpoint"] == {"advertiseAddress": address, "bindPort": port}
    assert cluster == USUAL


@pytest.mark.parametrize("text", ["", "[", "- a", "kind: ClusterConfiguration"])
def test_a_missing_cluster_configuration_is_named(text):
    with pytest.raises(KubeadmFailed, match="holds no ClusterConfiguration"):
        cluster_configuration(text)


def test_kubeadm_gets_the_proxy_variables_alone(old):
    variables = [{"name": name, "value": "a"} for name in ("https_proxy", "NO_PROXY", "LD_PRELOAD")]
    assert proxy_variables(edited(old, env=variables)) == variables[:2]
