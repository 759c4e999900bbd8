"""What `import` makes of the controller manager's and the scheduler's manifests, from the real kubeadm."""

import subprocess
from pathlib import PurePosixPath

import pytest
import yaml

from lastgood.api.config import ConfigSpec
from lastgood.components.common.importer import RunningPod, import_spec
from lastgood.components.common.kubeadm import ClusterConfiguration
from lastgood.components.controller_manager import kubeadm as controller_manager
from lastgood.components.controller_manager.program import KUBE_CONTROLLER_MANAGER
from lastgood.components.scheduler import kubeadm as scheduler
from lastgood.components.scheduler.program import KUBE_SCHEDULER
from lastgood.manifest.identity import fingerprint
from lastgood.manifest.overlay import for_node, render
from lastgood.manifest.pod import Manifest
from lastgood.rollout.resolve import resolve
from tests.manifest.samples import USUAL, edited, extra_args
from tools import binaries

EXPECTATIONS = {
    KUBE_CONTROLLER_MANAGER: controller_manager.expected_pod,
    KUBE_SCHEDULER: scheduler.expected_pod,
}
EXTRAS = {
    "extraArgs": extra_args(bind_address="0.0.0.0", v="1") + extra_args(v="2"),
    "extraEnvs": extra_args(A="b"),
    "extraVolumes": [{"name": "logs", "hostPath": "/a/", "mountPath": "/b/"}],
}
CONFIGURATIONS = {
    "defaults": {},
    "a pod subnet": {
        "networking": {"podSubnet": "10.244.0.0/16"},
        "clusterName": "a",
        "certificatesDir": "/ssl",
    },
    "two families": {"networking": {"podSubnet": "10.244.0.0/16,fd00::/56", "serviceSubnet": "10.1.0.0/20"}},
    "extras": {"controllerManager": EXTRAS, "scheduler": EXTRAS},
    "v1beta3": {
        "apiVersion": "kubeadm.k8s.io/v1beta3",
        "controllerManager": {"extraArgs": {"flex-volume-plugin-dir": "/flex", "controllers": "*"}},
    },
}


def written(folder, configuration=USUAL, version=None):
    """Return the manifests of the controller manager and the scheduler."""
    init = {
        "apiVersion": configuration["apiVersion"],
        "kind": "InitConfiguration",
        "nodeRegistration": {"name": "cp", "criSocket": f"unix://{folder}/none"},
    }
    config = folder / "config"
    config.write_text(yaml.safe_dump_all([init, configuration | {"kind": "ClusterConfiguration"}]))
    phase = ["init", "phase", "control-plane", "all", "--dry-run", f"--config={config}"]
    env = {"KUBEADM_INIT_DRYRUN_DIR": str(folder)}
    subprocess.run([binaries.path("kubeadm", version), *phase], env=env, check=True, capture_output=True)
    return [
        Manifest.parse(next(folder.rglob(f"{each.name}.yaml")).read_bytes(), each) for each in EXPECTATIONS
    ]


def imported(*manifests, configuration=USUAL):
    pods = [RunningPod(f"cp{n}", {"name": f"cp{n}"}, each) for n, each in enumerate(manifests, 1)]
    return import_spec(pods, ClusterConfiguration(configuration), EXPECTATIONS[manifests[0].program])


@pytest.fixture(scope="module")
def pristine(tmp_path_factory):
    return written(tmp_path_factory.mktemp("kubeadm"))


@pytest.mark.parametrize("name", CONFIGURATIONS)
def test_what_kubeadm_wrote_has_nothing_to_import(tmp_path, name):
    configuration = USUAL | CONFIGURATIONS[name]

    for manifest in written(tmp_path, configuration):
        assert imported(manifest, configuration=configuration) == ({}, [])


@pytest.mark.slow
@pytest.mark.parametrize("version", [binaries.OLDEST, "1.33.4"])
def test_what_an_older_kubeadm_wrote_has_nothing_to_import(tmp_path, version):
    configuration = CONFIGURATIONS["a pod subnet"] | CONFIGURATIONS["v1beta3"]
    configuration |= {"kubernetesVersion": f"v{version}"}

    for manifest in written(tmp_path, configuration, version):
        assert imported(manifest, configuration=configuration) == ({}, [])


def test_the_empty_signer_of_an_external_ca_is_no_edit(pristine):
    running = edited(pristine[0], {"cluster-signing-cert-file": [""], "cluster-signing-key-file": [""]})

    assert imported(running) == ({}, [])


def test_the_spec_restarts_nothing_and_brings_the_edits_back_after_kubeadm_has_dropped_them(pristine):
    flags = {"profiling": ["false"], "feature-gates": ["A=true"], "authentication-kubeconfig": []}
    for base in pristine:
        running = edited(base, flags, ("/etc/a", "/etc/a"), resources={"requests": {"cpu": "250m"}})

        spec, skipped = imported(running)

        assert skipped == []
        assert spec["args"] == {"feature-gates": "A=true", "profiling": "false"}
        overlay = for_node(resolve(ConfigSpec.model_validate(spec), {}, "").snapshot, [], base.program)
        for under in (base, running):
            assert fingerprint(render(under, overlay, PurePosixPath()), {}) == fingerprint(running, {})


@pytest.mark.parametrize("flags", [{"bind-address": ["127.0.0.10"]}, {"master": ["https://127.0.0.10:6443"]}])
def test_the_address_of_a_sole_node_is_not_given_to_those_that_join_later(pristine, flags):
    for base in pristine:
        mirror_pod = edited(base, flags)
        mirror_pod.document["status"] = {"hostIP": "127.0.0.10"}

        assert list(imported(mirror_pod).spec) == ["nodeOverrides"]


def test_a_probe_that_kubeadm_does_not_write_is_told(pristine):
    running = edited(pristine[0], readinessProbe={"tcpSocket": {"port": 10257}})

    assert imported(running) == ({}, ["cp1: the readinessProbe is not kubeadm's"])
