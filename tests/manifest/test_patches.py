"""The patches, as a real kubeadm applies them."""

import pytest

from lastgood.api.revision import Snapshot
from lastgood.components.apiserver.program import KUBE_APISERVER
from lastgood.manifest.difference import differences
from lastgood.manifest.overlay import for_node, render
from lastgood.manifest.patches import patches
from lastgood.manifest.rebase import without_overlay
from tests.manifest.samples import HOME, USUAL, extra_args, written_by_kubeadm

EVERYTHING = {
    "args": {"audit-log-path": "/var/log/$x", "enable-admission-plugins": "AlwaysPullImages"},
    "files": {"policy": {}},
    "hostMounts": [{"path": "/var/log", "readOnly": False}, {"path": "/etc/ssl/certs", "readOnly": False}],
    "env": {"GOGC": 50, "EMPTY": ""},
    "resources": {"requests": {"memory": "1024Mi", "cpu": 1}},
    "forceRedeploymentReason": "why",
}


@pytest.fixture
def kubeadm(tmp_path):
    def write(version, files):
        for name, content in files.items():
            (tmp_path / name).write_bytes(content)
        return written_by_kubeadm(USUAL | {"kubernetesVersion": version}, patches=files and tmp_path)

    return write


@pytest.mark.parametrize(
    "spec",
    [
        EVERYTHING,
        EVERYTHING | {"removeArgs": ["authorization-mode"]},
        {"args": {"service-account-issuer": ["https://b", "https://a"]}},
        {"env": {"GOGC": 50}},
        {"args": {"secure-port": 7443}, "removeArgs": ["allow-privileged"]},
    ],
)
def test_an_upgrade_comes_out_as_the_new_base_under_the_overlay(kubeadm, spec):
    overlay, old, new = (
        for_node(Snapshot.model_validate(spec), [], KUBE_APISERVER),
        kubeadm("1.33.4", {}),
        kubeadm("1.34.3", {}),
    )
    running = render(old, overlay, HOME)
    upgraded = kubeadm("1.34.3", patches(old, running, overlay))
    assert differences(render(new, overlay, HOME), upgraded) == []
    assert differences(new, without_overlay(upgraded, running, old, overlay)) == []


def test_a_flag_that_kubeadm_sets_too_ends_with_the_overlays_value(kubeadm):
    overlay, base = (
        for_node(Snapshot(args={"allow-privileged": False}), [], KUBE_APISERVER),
        kubeadm("1.34.3", {}),
    )
    running = render(base, overlay, HOME)
    upgraded = kubeadm("1.34.3", patches(base, running, overlay))
    assert upgraded.value("allow-privileged") == "false"
    assert differences(base, without_overlay(upgraded, running, base, overlay)) == []


@pytest.mark.parametrize(
    ("flag", "kubeadms", "ours"),
    [("tls-curve-preferences", "23", "29"), ("min-compatibility-version", "1.33", "1.34")],
)
def test_a_list_in_kubeadms_configuration_is_replaced_and_not_added_to(flag, kubeadms, ours, tmp_path):
    configuration = USUAL | {"apiServer": {"extraArgs": extra_args(**{flag: kubeadms})}}
    overlay, base = (
        for_node(Snapshot(args={flag: ours}), [], KUBE_APISERVER),
        written_by_kubeadm(configuration),
    )
    for name, content in patches(base, render(base, overlay, HOME), overlay).items():
        (tmp_path / name).write_bytes(content)
    assert written_by_kubeadm(configuration, patches=tmp_path).flags[flag] == [ours]
