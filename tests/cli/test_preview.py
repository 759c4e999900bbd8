"""`lastgood diff -f` and the other commands that read, with only the chart's ClusterRole lastgood-view."""

import base64
import re
import shutil
import subprocess

import pytest
import yaml

from lastgood.api.config import ConfigSpec
from lastgood.api.node import PublishedBase, RevisionRef
from lastgood.api.revision import Snapshot
from lastgood.cli.plans.preview import NodeView, Proposed, preview_of
from lastgood.manifest.pod import Manifest
from lastgood.manifest.preview import publishable
from lastgood.manifest.versions import emulating
from tests.cli.stage import OWN, Stage, document
from tests.manifest.samples import base, edited
from tests.support.cluster import ROOT
from tests.support.waiting import eventually
from tools import binaries

RBAC = "/apis/rbac.authorization.k8s.io/v1"
POLICY = "apiVersion: audit.k8s.io/v1\nkind: Policy\nrules:\n- level: {}\n"
TOKEN = "replace-this-token"


@pytest.fixture(scope="module")
def stage(module_cluster):
    with Stage(module_cluster, ["cp1", "cp2"]) as stage:
        command = [
            binaries.path("helm"),
            "template",
            ROOT / "charts/lastgood",
            "--show-only=templates/view.yaml",
        ]
        stage.api.create(f"{RBAC}/clusterroles", yaml.safe_load(subprocess.check_output(command)))
        subjects, role = [{"kind": "User", "name": "ci"}], {"kind": "ClusterRole", "name": "lastgood-view"}
        stage.api.create(
            f"{RBAC}/clusterrolebindings", {"metadata": {"name": "ci"}, "subjects": subjects, "roleRef": role}
        )
        stage.viewer = module_cluster.kubeconfig(stage.server, module_cluster.user("ci"))
        yield stage


def preview(stage, exits=4, **file):
    return stage.json("diff", exits=exits, kubeconfig=stage.viewer, **file)


def audited(level, **args):
    flags = {"audit-policy-file": "/etc/lastgood/audit.yaml", "audit-log-path": "/var/log/audit.log"}
    return {"args": flags | args, "files": {"audit.yaml": {"content": POLICY.format(level)}}}


def test_the_preview_shows_what_the_nodes_themselves_would(stage):
    stage.apply(audited("Metadata", **{"secure-port": 6443, "v": 2}))
    on_cp2 = {"nodeSelector": {"kubernetes.io/hostname": "cp2"}, "args": {"profiling": False}}
    spec = audited("None") | {"nodeOverrides": [on_cp2], "certSANs": ["api.example.com"]}

    found, by_exec = preview(stage, spec=spec), stage.json("diff", spec=spec, exits=4)

    assert [each.pop("refusals") for each in found] == [[], []]
    assert all("lastgood check" in each.pop("unchecked")[0] for each in found)
    for each in (*found, *by_exec):  # the published base has no annotations, and so other line numbers
        each["manifest"] = [line for line in each["manifest"] if not line.startswith("@@")]
    assert found == by_exec
    assert (
        found[0]["manifest"] != found[1]["manifest"],
        "+- level: None" in found[0]["files"][0]["diff"],
    ) == (True, True)
    assert {each["reason"] for each in found[0]["warnings"]} == {
        "AuditLogNotOnNode",
        "AuditPolicyRecordsNothing",
    }
    assert [
        each["restarts"]
        for each in preview(stage, 0, spec=audited("Metadata", **{"secure-port": 6443, "v": 2}))
    ] == [False] * 2


def test_a_refusal_has_the_entry_that_the_node_will_ask_for(stage):
    stage.apply({})
    spec = {"args": {"authorization-mode": "AlwaysAllow"}}
    (refusal,) = preview(stage, spec=spec)[0]["refusals"]
    assert refusal == stage.json("check", spec=spec, exits=3)["nodes"][0]["message"]
    assert preview(stage, spec=spec | {"acceptRisks": [refusal.split('"')[1]]})[0]["refusals"] == []


def test_what_is_out_of_reach_is_named(stage):
    stage.apply({})
    spec = {"files": {"k": {"secretKeyRef": {"name": "s", "key": "k"}}}}
    documents = [
        document({"args": {"v": 2}}, "SchedulerConfig"),
        document({"version": "v1.35.0"}, "ControlPlaneVersion"),
    ]
    server, _, scheduler, _, version = preview(stage, spec=spec, documents=documents)
    assert "Secrets behind k" in server["unchecked"][0]
    assert (scheduler["restarts"], "no config yet" in scheduler["unchecked"][0]) == (True, True)
    assert version["plan"][0] == "From v1.34.3 to v1.35.0 emulating 1.34:"


def test_each_edit_under_kustomize_is_previewed_with_no_secret_and_cuts_one_revision(stage, tmp_path):
    folder = shutil.copytree(ROOT / "contrib/kustomize", tmp_path / "kustomize")
    number = stage.apply({})
    for name, old, new, secret in (
        (None, "", "", None),
        ("audit-policy.yaml", "Metadata", "Request", False),
        ("audit-webhook.kubeconfig", TOKEN, f"{TOKEN}-2", True),
    ):
        if name:
            (folder / name).write_text((folder / name).read_text().replace(old, new))
        built = list(yaml.safe_load_all(stage.server.kubectl("kustomize", str(folder)).stdout))
        files = preview(stage, documents=built)[0]["files"]
        assert [(each["name"], each["secret"]) for each in files] == [(name, secret)] or (
            name,
            len(files),
        ) == (None, 2)
        shown = stage.lastgood("diff", documents=built, exits=4, kubeconfig=stage.viewer).output
        encoded = next(each for each in built if each["kind"] == "Secret")["data"]["audit-webhook.kubeconfig"]
        assert TOKEN in base64.b64decode(encoded).decode()
        assert (TOKEN in shown, encoded[:20] in shown) == (False, False)

        stage.server.kubectl("apply", "-k", str(folder)).check_returncode()
        number += 1
        eventually(lambda: stage.json("history")[-1]["revision"] >= number)  # noqa: B023
        stage.lastgood("status", "--timeout=90s")
        assert stage.json("history")[-1]["revision"] == number
        assert not any(each["restarts"] or each["unchecked"] for each in preview(stage, 0, documents=built))


def test_a_private_key_is_masked_and_one_of_two_changed_secret_files_is_a_difference(stage):
    def secret(a):
        return {
            "apiVersion": "v1",
            "kind": "Secret",
            "metadata": {"name": "two"},
            "stringData": {"a": a, "b": "b"},
        }

    spec = {"files": {key: {"secretKeyRef": {"name": "two", "key": key}} for key in "ab"}}
    stage.api.create(f"{OWN}/secrets", secret("a"))
    stage.apply(spec)
    assert preview(stage, 0, spec=spec, documents=[secret("a")])[0]["unchecked"] == []
    assert (
        "a, b, which is taken to be changed"
        in preview(stage, spec=spec, documents=[secret("c")])[0]["unchecked"][0]
    )
    key = stage.cluster.ca.key.read_text()
    shown = preview(stage, spec={"files": {"k": {"content": key}}})
    assert (key.splitlines()[1] in str(shown), "[redacted]" in str(shown)) == (False, True)


def test_a_rule_that_may_hold_already_is_no_refusal(stage):
    def from_map(level):
        data = {"a": POLICY.format(level)}
        return {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "policy"}, "data": data}

    spec = {
        "args": {"audit-policy-file": "/etc/lastgood/a"},
        "files": {"a": {"configMapKeyRef": {"name": "policy", "key": "a"}}},
    }
    stage.api.create(f"{OWN}/configmaps", from_map("None"))
    stage.apply(spec)
    found = preview(stage, spec=spec, documents=[from_map("Metadata")])[0]
    assert (found["refusals"], "the rule audit-without-backend" in found["unchecked"][0]) == ([], True)


def test_a_refused_version_does_not_hide_the_rest(stage):
    stage.apply({})
    *nodes, version = preview(
        stage, spec={}, documents=[document({"version": "v1.37.0"}, "ControlPlaneVersion")]
    )
    assert (len(nodes), len(version["refusals"])) == (2, 1)


def test_a_maintenance_is_previewed_until_it_has_been_asked_for(stage):
    asked = {"restart": ["kube-scheduler"], "nodes": ["nowhere"]}
    file = {"spec": {}, "documents": [document(asked, "ControlPlaneMaintenance")]}
    stage.apply({})
    assert preview(stage, **file)[-1]["plan"] == ["Restart kube-scheduler on nowhere."]

    stage.api.create(
        "/apis/lastgood.dev/v1alpha1/controlplanemaintenances",
        file["documents"][0],
    )
    assert preview(stage, 0, **file)[-1]["plan"] == []
    stage.api.delete("/apis/lastgood.dev/v1alpha1/controlplanemaintenances/cluster")
    wrong = [document({"restart": ["etcd"]}, "ControlPlaneMaintenance")]
    assert "spec.restart[0]" in stage.lastgood("diff", spec={}, documents=wrong, exits=3).stderr


@pytest.mark.parametrize(
    ("spec", "count"),
    [
        ({"args": {"v": 2}}, 0),
        ({"removeArgs": ["emulated-version"]}, 1),
        ({"args": {"emulated-version": "1.32"}}, 1),
    ],
)
def test_the_emulation_of_an_upgrade_may_stay_and_must_not_change(spec, count):
    published = PublishedBase(manifest=publishable(emulating(base(), "1.33")).dump().decode())
    current = RevisionRef(number=1, digest=Snapshot().digest({}))
    node = NodeView(
        "kube-apiserver", published, current, Snapshot(), [], {"cpu": "2"}, {}, {}, emulated="1.33"
    )

    found = preview_of(node, Proposed(ConfigSpec(**spec), Snapshot(**spec), {}, ConfigSpec()))

    assert ["Finalize the upgrade" in each for each in found.refusals] == [True] * count


def test_no_text_of_a_spec_escapes_from_the_markdown(stage):
    stage.apply({})
    spec = {"files": {"a": {"content": "````\n@someone\n"}}, "args": {"audit-log-path": "/```/[a](b)"}}
    page = stage.lastgood("diff", "-o", "markdown", spec=spec, exits=4, kubeconfig=stage.viewer).stdout
    outside = re.sub(r"(?ms)^(`{3,})\w+\n.*?^\1$", "", page).split()
    assert (outside, "+@someone" in page) == (
        ["###", "kube-apiserver", "**Restarts:", "cp1,", "cp2.**"],
        True,
    )
    assert "only `lastgood diff`" in stage.lastgood("status", "-o", "markdown", exits=2).stderr


def test_the_role_reads_what_the_other_commands_need_and_nothing_that_is_root(stage):
    stage.apply({})
    for command in ("status", "history", "coverage"):
        result = stage.lastgood(command, kubeconfig=stage.viewer)
        assert ("cp1" in result.stdout, "warning" in result.stderr) == (True, False)
    for right in ("get secrets", "get configmaps", "create pods/exec", "patch apiserverconfigs.lastgood.dev"):
        assert stage.server.kubectl("auth", "can-i", *right.split(), "--as=ci", "-A").stdout.strip() == "no"


def test_a_published_base_has_none_of_the_places_where_admins_put_secrets():
    hook = {"postStart": {"exec": {"command": ["login", "hunter2"]}}}
    manifest = edited(
        base(),
        {"etcd-servers": ["https://a:x/hunter2@127.0.0.1:1,https://b:hunter2@127.0.0.1:2"]},
        env=[{"name": "HTTPS_PROXY", "value": "hunter2"}],
        lifecycle=hook,
    )
    manifest.container["livenessProbe"]["exec"] = {"command": ["curl", "hunter2"]}
    manifest.annotate("note", "hunter2")
    manifest.http_probes[0]["httpHeaders"] = [{"name": "Authorization", "value": "hunter2"}]
    manifest.spec["containers"].append({"name": "kms", "image": "kms", "args": ["--token=hunter2"]})
    manifest.container["command"][:0] = ["/usr/bin/env", "TOKEN=hunter2"]
    manifest = Manifest(manifest.document, manifest.program)
    assert b"hunter2" not in publishable(manifest).dump()
    assert publishable(manifest).value("etcd-servers").endswith("@127.0.0.1:2")
