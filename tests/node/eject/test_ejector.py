"""An eject on one node, with the real kubeadm as the judge."""

import shutil

import pytest

from lastgood.host import disk
from lastgood.manifest.effective_config import EffectiveConfig
from lastgood.manifest.rebase import as_base
from lastgood.node.eject.ejector import CannotEject
from tests.node.eject.kubeadm_node import SERVER, KubeadmNode, rendered_by_kubeadm
from tools.binaries import KUBERNETES, OLDEST

POLICY = b"apiVersion: audit.k8s.io/v1\nkind: Policy\nrules: [{level: Metadata}]\n"
AUDITED = {
    "args": {"audit-policy-file": "/etc/lastgood/audit/policy.yaml", "audit-log-path": "-"},
    "files": {"audit/policy.yaml": {}},
}
FILES = {"audit/policy.yaml": POLICY}
ISSUER = "https://kubernetes.default.svc.cluster.local"
NO_PATCH, WHOLE, APPENDED, MERGED = [], ["0-command+json"], ["1+json"], ["2+strategic"]


def kinds(node):
    return [name.removeprefix(f"{SERVER}_ejected-").removesuffix(".json") for name in sorted(node.patches)]


def sets_whole_command(node):
    return b'/command"' in b"".join(node.patches.values())


def test_the_server_moves_to_the_copies_with_no_outage_and_then_needs_nothing_of_the_folder(tmp_path):
    node = KubeadmNode(tmp_path)
    node.run(AUDITED, FILES)
    (node.layout.root / "keys/first").mkdir(parents=True)
    (node.layout.root / "keys/first/add.yaml").write_bytes(b"key")
    flags, node.world.outage = node.store.live().flags, 0

    assert node.eject().outcome == "Promoted"
    node.wait(10)

    live = node.layout.live.read_text()
    assert (node.store.live().flags, node.world.outage, str(node.layout.root) in live) == (flags, 0, False)
    shutil.rmtree(node.layout.root)
    assert disk.read_tree(node.ejected) == {
        f"{SERVER}/audit/policy.yaml": POLICY,
        "keys/first/add.yaml": b"key",
    }
    assert {path.stat().st_mode & 0o077 for path in (node.ejected, *node.ejected.rglob("*"))} == {0}


@pytest.mark.parametrize(
    ("spec", "patches", "whole"),
    [
        (
            {"args": {"profiling": False, "event-ttl": "1h", "cors-allowed-origins": "^a$(B)$"}},
            NO_PATCH,
            False,
        ),
        (
            {"args": {"enable-admission-plugins": "AlwaysPullImages", "feature-gates": "A=true"}},
            NO_PATCH,
            False,
        ),
        ({"env": {"GOGC": 50, "EMPTY": "", "YES": "y"}, "certSANs": ["a.example"]}, NO_PATCH, False),
        ({"hostMounts": [{"path": "/var/log/audit/", "readOnly": False}]}, NO_PATCH, False),
        ({"hostMounts": [{"path": "/etc/kubernetes/pki", "readOnly": False}]}, MERGED, False),
        ({"env": {"HTTPS_PROXY": "http://pat:hunter2@127.0.0.1:1"}}, MERGED, False),
        ({"resources": {"limits": {"memory": "2048Mi"}, "requests": {"cpu": "0.5"}}}, APPENDED, False),
        ({"args": {"bind-address": "0.0.0.0"}}, APPENDED, False),
        ({"removeArgs": ["kubelet-preferred-address-types"]}, WHOLE, True),
        ({"args": {"service-account-issuer": [ISSUER, "https://a.example"]}}, WHOLE, True),
    ],
)
def test_a_setting_goes_to_the_config_map_if_it_can_and_else_to_a_patch(tmp_path, spec, patches, whole):
    node = KubeadmNode(tmp_path)
    node.run(spec)
    server = node.server

    assert node.eject().outcome == "Unchanged"

    assert (kinds(node), sets_whole_command(node), node.server) == (patches, whole, server)
    assert node.wanted() == node.cluster
    assert "hunter2" not in str(node.cluster)


def test_v1beta3_gets_a_map_of_flags_and_the_rest_as_patches(tmp_path):
    node = KubeadmNode(tmp_path, OLDEST, apiServer={"extraArgs": {"v": "2", "event-ttl": "2h"}})
    repeated = {"disabled-metrics": ["b", "a"], "profiling": False}
    node.run({"args": repeated, "removeArgs": ["v"], "env": {"GOGC": 50}})

    node.eject()

    assert node.cluster["apiServer"] == {"extraArgs": {"event-ttl": "2h", "profiling": "false"}}
    assert (kinds(node), sets_whole_command(node)) == (APPENDED + MERGED, False)


def add_sidecar(server):
    mounts = [{"name": "socket", "mountPath": "/run/kms", "readOnly": False}]
    server.spec["containers"].insert(0, {"name": "kms", "image": "kms:1", "volumeMounts": mounts})
    server.spec["volumes"].append({"name": "socket", "emptyDir": {}})
    server.container["volumeMounts"] += mounts
    server.set_flags({"v": ["3"]})


HAND_EDITS = {
    "a flag": lambda server: server.set_flags({"allow-privileged": ["false"], "v": ["3"]}),
    "a sidecar": add_sidecar,
    "a label": lambda server: server.metadata["labels"].update(team="platform"),
    "a probe": lambda server: server.container["livenessProbe"].update(failureThreshold=20),
    "no probe": lambda server: server.container.pop("startupProbe"),
    "no mount": lambda server: server.container["volumeMounts"].pop(0),
    "a pod's field": lambda server: server.spec.update(dnsPolicy="ClusterFirstWithHostNet"),
    "a proxy": lambda server: server.container.update(env=[{"name": "HTTPS_PROXY", "value": "127.0.0.1:1"}]),
    "a volume's type": lambda server: server.spec["volumes"][0]["hostPath"].update(type="Directory"),
    "a password": lambda server: server.set_flags({"oidc-issuer-url": ["https://pat:hunter2@127.0.0.1:1"]}),
    "no privileges": lambda server: server.container.update(
        securityContext={"allowPrivilegeEscalation": False}
    ),
}


@pytest.mark.parametrize("edit", HAND_EDITS)
def test_a_hand_edit_becomes_a_patch(tmp_path, edit):
    node = KubeadmNode(tmp_path, edit=HAND_EDITS[edit])

    node.eject()

    assert (bool(node.patches), sets_whole_command(node), "apiServer" in node.cluster) == (True, False, False)
    shutil.rmtree(node.ejected / "patches")
    with pytest.raises(CannotEject, match="kubeadm would not render what runs") as refusal:
        node.verify()
    assert "hunter2" not in str(refusal.value) + node.copy()
    assert all(name.startswith(SERVER) for name in node.patches)


def test_the_next_kubeadm_keeps_the_settings_and_brings_its_own_image(tmp_path):
    node = KubeadmNode(tmp_path, "1.33.4", edit=HAND_EDITS["a flag"])
    node.run(AUDITED | {"resources": {"limits": {"memory": "2Gi"}}}, FILES)
    node.eject()

    new = rendered_by_kubeadm(tmp_path / "scratch", node.cluster, KUBERNETES, node.patches)[SERVER]

    live, flags = node.store.live(), EffectiveConfig(new.flags)
    assert {name: flags.value(name) for name in new.flags} == {name: live.value(name) for name in live.flags}
    assert (new.mounts(), new.container["resources"]) == (live.mounts(), live.container["resources"])
    assert new.image.endswith(f":v{KUBERNETES}")


def test_another_registry_is_refused_since_a_patch_would_keep_the_version_too(tmp_path):
    image = f"registry.example/kube-apiserver:v{KUBERNETES}"
    node = KubeadmNode(tmp_path, edit=lambda server: server.container.update(image=image))

    with pytest.raises(CannotEject, match="changed image"):
        node.copy()

    assert not node.ejected.exists()


def test_the_admins_own_patches_come_along(tmp_path):
    node = KubeadmNode(tmp_path, edit=HAND_EDITS["a label"])
    own = {f"{SERVER}0.yaml": b"metadata: {labels: {team: platform}}", "etcd.yaml": b"metadata: {}"}
    node.run({"args": {"v": 1}})
    disk.fill_tree(node.layout.patches, own)

    node.eject()

    assert node.patches == own


def test_a_mount_of_the_keys_moves_and_any_other_use_of_the_folder_is_refused(tmp_path):
    node = KubeadmNode(tmp_path)
    keys, link = node.layout.root / "keys", tmp_path / "link"
    disk.fill_tree(node.layout.root, {"keys/one/add.yaml": b"key", "mine/ca.crt": b"ca"})
    link.symlink_to(node.layout.root / "mine")
    named = {"args": {"kubelet-certificate-authority": str(node.layout.root / "mine/ca.crt")}}
    for path, more in ((node.layout.root / "mine", {}), (link, {}), (node.layout.kubernetes_dir, named)):
        node.run({"hostMounts": [{"path": str(path)}]} | more)
        with pytest.raises(CannotEject, match="would go with lastgood's folder"):
            node.copy()

    node.run({"hostMounts": [{"path": str(keys)}]})
    assert node.eject().outcome == "Promoted"
    assert (node.store.live().mounts()[str(keys)], node.patches) == (str(node.ejected / "keys"), {})


def test_nothing_moves_to_a_copy_that_differs_and_nothing_is_verified_before_it_has_moved(tmp_path):
    node = KubeadmNode(tmp_path)
    node.run(AUDITED, FILES)
    node.copy()
    server, node.cluster = node.server, node.wanted()
    (node.ejected / SERVER / "audit/policy.yaml").write_bytes(b"other")

    assert ("does not hold the files" in node.move().message, node.server) == (True, server)
    with pytest.raises(CannotEject, match="would go with lastgood's folder"):
        node.verify()


def test_a_key_that_came_after_the_copy_fails_the_verification(tmp_path):
    node = KubeadmNode(tmp_path)
    node.eject()
    disk.fill_tree(node.layout.root, {"keys/late/add.yaml": b"key"})

    with pytest.raises(CannotEject, match="keys is not complete"):
        node.verify()


def test_lastgood_can_go_on_after_an_eject_and_a_second_one_keeps_the_first_copy(tmp_path):
    node = KubeadmNode(tmp_path)
    node.run(AUDITED | {"args": AUDITED["args"] | {"v": 3}}, FILES)
    node.eject()
    assert node.eject().outcome == "Unchanged"

    changed = {"audit/policy.yaml": POLICY.replace(b"Metadata", b"Request")}
    assert node.roll_out(AUDITED, changed).trial.outcome == "Promoted"
    assert "v" not in node.store.live().flags
    assert node.eject().outcome == "Promoted"

    assert disk.read_tree(node.ejected / SERVER) == changed
    assert POLICY in disk.read_tree(node.ejected / "replaced").values()


def test_a_second_install_on_an_ejected_manifest_never_repeats_a_volume(tmp_path):
    node, spec = (
        KubeadmNode(tmp_path),
        AUDITED | {"hostMounts": [{"path": "/var/log/audit", "readOnly": False}]},
    )
    node.run(spec, FILES)
    node.eject()
    ejected = as_base(node.store.live())
    again = KubeadmNode(tmp_path / "again", edit=lambda server: server.spec.update(ejected.spec))

    again.run(spec, FILES)
    again.eject()

    names = [each["name"] for each in again.store.live().spec["volumes"]]
    assert sorted(names) == sorted(set(names))


def test_a_copy_that_was_deleted_after_the_move_is_noticed_and_comes_back(tmp_path):
    node = KubeadmNode(tmp_path)
    node.run(AUDITED, FILES)
    node.eject()
    shutil.rmtree(node.ejected)

    with pytest.raises(CannotEject, match="kube-apiserver is not complete"):
        node.verify()
    node.eject()

    assert disk.read_tree(node.ejected / SERVER) == FILES


@pytest.mark.parametrize("last", [AUDITED, {"args": {"v": 1}}])
def test_no_probation_leads_back_into_the_folder(tmp_path, last):
    node = KubeadmNode(tmp_path)
    node.run(AUDITED | {"env": {"A": "b"}}, FILES)
    node.roll_out(last, FILES if last is AUDITED else None)
    assert node.journal.read().probation
    assert node.ejector.report().dependents == [SERVER] * (last is AUDITED)

    node.eject()
    node.server.fault = "exits"
    node.wait(120)

    assert node.ejector.report().dependents == []


def test_a_path_into_the_folder_is_found_within_a_file_and_in_another_static_pod(tmp_path):
    node = KubeadmNode(tmp_path)
    spec = {"files": {"hook.yaml": {}}, "hostMounts": [{"path": str(node.layout.kubernetes_dir)}]}
    node.run(
        spec, {"hook.yaml": f"{{ca: {node.layout.root}/ca.crt, other: {node.layout.root}-old/a}}".encode()}
    )
    (node.layout.manifests / "etcd.yaml").write_text(f'hostPath: {{path: "{node.layout.root}/etcd"}}')

    with pytest.raises(CannotEject, match=r"etcd.yaml names \S+/etcd; kube-apiserver uses \S+/ca.crt, which"):
        node.copy()


def test_the_admins_own_volume_for_the_same_folder_keeps_its_name_and_type(tmp_path):
    volume = {
        "name": "logs",
        "hostPath": "/var/log/a",
        "mountPath": "/var/log/a",
        "pathType": "DirectoryOrCreate",
    }
    node = KubeadmNode(tmp_path, apiServer={"extraVolumes": [volume | {"readOnly": True}]})
    node.run({"hostMounts": [{"path": "/var/log/a", "readOnly": False}]})

    node.eject()

    assert (node.cluster["apiServer"]["extraVolumes"], node.patches) == ([volume | {"readOnly": False}], {})
