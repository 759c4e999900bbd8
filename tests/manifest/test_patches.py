"""The patches, as a real kubeadm applies them."""

import subprocess

import pytest

from lastgood.api.revision import Snapshot
from lastgood.manifest.difference import differences
from lastgood.manifest.overlay import for_node, render
from lastgood.manifest.patches import patches
from lastgood.manifest.pod import Manifest
from lastgood.manifest.rebase import strip
from tests.manifest.samples import HOME
from tools import binaries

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
        (folder := tmp_path / f"patches-{version}-{len(files)}").mkdir(exist_ok=True)
        for name, content in files.items():
            (folder / name).write_bytes(content)
        command = [binaries.path("kubeadm"), "init", "phase", "control-plane", "apiserver", "--dry-run"]
        command += [
            f"--kubernetes-version={version}",
            f"--patches={folder}",
            "--apiserver-advertise-address=192.0.2.1",
        ]
        subprocess.run(
            command, env={"KUBEADM_INIT_DRYRUN_DIR": str(tmp_path)}, check=True, capture_output=True
        )
        return Manifest.parse(next(tmp_path.rglob("kube-apiserver.yaml")).read_bytes())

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
        for_node(Snapshot.model_validate(spec), []),
        kubeadm("1.33.4", {}),
        kubeadm("1.34.3", {}),
    )
    running = render(old, overlay, HOME)
    upgraded = kubeadm("1.34.3", patches(running, overlay))
    assert differences(render(new, overlay, HOME), upgraded) == []
    assert differences(new, strip(upgraded, running, old)) == []


def test_a_flag_that_kubeadm_sets_too_ends_with_the_overlays_value(kubeadm):
    overlay, base = for_node(Snapshot(args={"allow-privileged": False}), []), kubeadm("1.34.3", {})
    running = render(base, overlay, HOME)
    upgraded = kubeadm("1.34.3", patches(running, overlay))
    assert upgraded.value("allow-privileged") == "false"
    assert differences(base, strip(upgraded, running, base)) == []
