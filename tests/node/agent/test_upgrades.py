"""What is left of the base and the overlay once the real kubeadm has applied a node's patches."""

from pathlib import Path

from lastgood.components.apiserver.program import KUBE_APISERVER
from lastgood.manifest.overlay import WRITE_ANNOTATION
from lastgood.manifest.pod import Manifest
from tests.manifest.samples import USUAL, edited, extra_args, written_by_kubeadm
from tests.node.model import ModelNode


def kubeadm(version, patches=None, **flags):
    configuration = USUAL | {"kubernetesVersion": version, "apiServer": {"extraArgs": extra_args(**flags)}}
    return written_by_kubeadm(configuration, patches=patches)


def upgraded(root, running, spec, **flags):
    node = ModelNode(root, running=running.dump())
    node.roll_out(spec)
    node.layout.live.write_bytes(kubeadm("v1.34.3", node.layout.home / "patches", **flags).dump())
    assert node.wait(70).drift.state == "Adopted"
    return node


def test_a_gate_that_kubeadm_no_longer_sets_is_not_brought_back(tmp_path):
    old = kubeadm("v1.33.4", feature_gates="Gone=true,Flipped=true")
    node = upgraded(tmp_path, old, {"args": {"feature-gates": "Mine=true"}}, feature_gates="Flipped=false")
    assert node.store.live().flags["feature-gates"] == ["Flipped=false", "Mine=true"]
    assert node.store.good().base.flags["feature-gates"] == ["Flipped=false"]
    assert not node.tend().overlay_missing


def test_imported_flags_and_mounts_go_with_the_spec_after_an_upgrade(tmp_path):
    flags = {"profiling": "false", "allow-privileged": "false"}
    by_hand = edited(kubeadm("v1.33.4"), {name: [value] for name, value in flags.items()}, ("/a", "/a"))
    node = upgraded(tmp_path, by_hand, {"args": flags, "hostMounts": [{"path": "/a", "readOnly": False}]})
    node.roll_out({})
    assert node.store.same(node.store.live(), kubeadm("v1.34.3"))


def test_a_command_that_is_set_whole_keeps_the_mounts_and_variables_that_it_needs(tmp_path):
    flags = {"audit-log-path": ["/logs/$(NAME)"]}
    by_hand = edited(kubeadm("v1.33.4"), flags, ("/srv/logs", "/logs"), env=[{"name": "NAME", "value": "a"}])
    live = upgraded(tmp_path, by_hand, {"removeArgs": ["allow-privileged"]}).store.live()
    assert (live.node_path(live.value("audit-log-path")), live.value("allow-privileged")) == (
        "/srv/logs/a",
        "",
    )


def test_a_list_of_kubeadms_configuration_is_replaced_and_not_added_to(tmp_path):
    old, spec = kubeadm("v1.33.4", tls_cipher_suites="WEAK"), {"args": {"tls-cipher-suites": "STRONG"}}
    live = upgraded(tmp_path, old, spec, tls_cipher_suites="WEAK").store.live()
    assert live.flags["tls-cipher-suites"] == ["STRONG"]


def test_the_files_that_kubeadms_backup_mounts_outlast_the_upgrade(node):
    spec, contents = {"files": {"a": {}}}, {"a": b"key"}
    node.roll_out(spec, contents)
    backup = Manifest.parse(node.layout.live.read_bytes(), KUBE_APISERVER)
    node.layout.live.write_bytes(kubeadm("v1.34.3").dump())
    node.wait(70)
    for verbosity in range(4):
        node.roll_out(spec | {"args": {"v": verbosity}}, contents)
    assert Path(backup.node_path("/etc/lastgood/a")).exists()
    node.world.time += 3600
    node.tend()
    assert not Path(backup.node_path("/etc/lastgood/a")).exists()


def test_patches_without_a_mark_still_leave_kubeadms_own_value_in_the_base(tmp_path):
    node = ModelNode(tmp_path, running=kubeadm("v1.33.4").dump())
    node.roll_out({"args": {"allow-privileged": False}})
    patched = kubeadm("v1.34.3", node.layout.home / "patches")
    patched.annotate(WRITE_ANNOTATION, None)
    node.layout.live.write_bytes(patched.dump())
    node.wait(70)
    assert node.store.good().base.flags["allow-privileged"] == ["true"]
