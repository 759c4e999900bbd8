from pathlib import PurePosixPath

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lastgood.api.revision import Snapshot
from lastgood.components.apiserver.program import KUBE_APISERVER
from lastgood.manifest.command import expand
from lastgood.manifest.identity import fingerprint
from lastgood.manifest.overlay import Overlay, for_node, render
from lastgood.manifest.patches import patches
from lastgood.manifest.rebase import without_overlay
from lastgood.manifest.validation import validate_pod
from tests.manifest.samples import HOME, base, rendered


def test_an_empty_spec_changes_nothing():
    assert rendered().document == base().document


def test_a_flag_replaces_the_base_and_a_list_repeats_it():
    flags = rendered(
        args={"--authorization_mode": "RBAC", "service-account-issuer": ["b", "a"], "profiling": False}
    ).flags
    assert flags == base().flags | {
        "authorization-mode": ["RBAC"],
        "service-account-issuer": ["b", "a"],
        "profiling": ["false"],
    }


def test_admission_plugins_merge_with_the_base_unless_it_is_removed():
    args = {"enable-admission-plugins": "AlwaysPullImages"}
    assert rendered(args=args).value("enable-admission-plugins") == "NodeRestriction,AlwaysPullImages"
    replaced = rendered(args=args, removeArgs=["enable-admission-plugins"])
    assert replaced.value("enable-admission-plugins") == "AlwaysPullImages"


def test_a_gate_of_the_spec_wins_over_the_same_gate_of_the_base():
    gated = base()
    gated.set_flags({"feature-gates": ["A=true,B=true", "C=true"]})
    assert rendered(gated, args={"feature-gates": ["B=false"]}).flags["feature-gates"] == [
        "A=true,B=false,C=true"
    ]


def test_overrides_apply_in_order():
    overrides = [{"args": {"v": 3, "a": 1}}, {"args": {"v": 4}, "removeArgs": ["b"]}, {"args": {"v": 5}}]
    flags = rendered(overrides=[0, 1], args={"v": 2, "b": 1}, nodeOverrides=overrides).flags
    assert flags == base().flags | {"v": ["4"], "a": ["1"]}


@given(st.lists(st.sampled_from(["$", "$(X)", "$$", "(", ")", "\n", " ", "--x", "'", "é"])).map("".join))
def test_the_server_gets_a_value_as_it_was_typed(value):
    manifest = rendered(args={"some": value}, env={"X": "expanded", "Y": value})
    assert manifest.flags == base().flags | {"some": [value]}
    assert expand(manifest.container["env"][1].get("value", ""), {"X": "expanded"}) == value


def test_a_dollar_is_doubled_for_the_kubelet():
    assert "--some=$$(X)" in rendered(args={"some": "$(X)"}).container["command"]


def test_files_are_read_only_and_a_host_mount_replaces_one_at_its_path():
    manifest = rendered(files={"a": {}}, hostMounts=[{"path": "/etc/ssl/certs", "readOnly": False}])
    assert manifest.node_path("/etc/lastgood/a") == f"{HOME}/files/a"
    assert [(mount["mountPath"], mount["readOnly"]) for mount in manifest.container["volumeMounts"]] == [
        ("/etc/kubernetes/pki", True),
        ("/etc/lastgood", True),
        ("/etc/ssl/certs", False),
    ]


def test_resources_are_laid_over_the_base_one_by_one():
    resources = rendered(resources={"requests": {"memory": "2Gi"}}).container["resources"]
    assert resources == {"requests": {"cpu": "250m", "memory": "2Gi"}}


def test_the_probes_follow_a_new_port():
    manifest = rendered(args={"secure-port": 7443})
    assert manifest.container["readinessProbe"]["httpGet"]["port"] == 7443
    assert manifest.container["ports"][0]["containerPort"] == 7443


def test_probes_that_name_no_host_follow_the_bind_address_to_loopback():
    open_to_all = base()
    for probe in open_to_all.http_probes:
        del probe["host"]
    overlay = Overlay(flags={"bind-address": ["127.0.0.1"]})
    manifest = render(open_to_all, overlay, PurePosixPath("/2-a"))
    assert {probe["host"] for probe in manifest.http_probes} == {"127.0.0.1"}
    assert b'"host": "127.0.0.1"' in b"".join(patches(open_to_all, manifest, overlay).values())


def test_restating_the_base_is_the_same_server():
    restated = rendered(args={"secure-port": 6443, "enable-admission-plugins": "NodeRestriction"})
    assert fingerprint(restated, {}) == fingerprint(base(), {})


def test_files_count_by_content_and_not_by_folder():
    here, there = (render(base(), Overlay(files=["a"]), PurePosixPath(home)) for home in ("/2-a", "/3-b"))
    assert fingerprint(here, {"a": b"1"}) == fingerprint(there, {"a": b"1"}) != fingerprint(here, {"a": b"2"})


def test_a_reason_to_redeploy_is_another_server():
    assert fingerprint(rendered(forceRedeploymentReason="now"), {}) != fingerprint(base(), {})


NAMES = st.sampled_from(
    ["v", "authorization-mode", "enable-admission-plugins", "runtime-config", "secure-port"]
)
SPECS = st.fixed_dictionaries(
    {},
    optional={
        "args": st.dictionaries(NAMES, st.sampled_from([1, 7443])),
        "removeArgs": st.lists(NAMES, unique=True),
        "files": st.just({"a": {}}),
        "hostMounts": st.sampled_from([[{"path": "/etc/ssl/certs"}], [{"path": "/var/log"}]]),
        "env": st.just({"A": "$b"}),
        "resources": st.sampled_from([{"requests": {"cpu": 1}}, {"limits": {"memory": "1Gi"}}]),
        "forceRedeploymentReason": st.just("why"),
    },
)


@given(SPECS)
def test_stripping_an_edited_manifest_leaves_the_base_and_the_edit(spec):
    edited, expected = rendered(**spec), base()
    for manifest in (edited, expected):
        manifest.set_flags({"by-hand": ["1"], "etcd-servers": []})
        manifest.container["image"] = "kube-apiserver:v1.35.0"
    overlay = for_node(Snapshot.model_validate(spec), [], KUBE_APISERVER)
    assert fingerprint(without_overlay(edited, rendered(**spec), base(), overlay), {}) == fingerprint(
        expected, {}
    )


def test_stripping_keeps_a_plugin_that_was_added_by_hand():
    ours = rendered(args={"enable-admission-plugins": "Ours"})
    edited = ours.copy()
    edited.set_flags({"enable-admission-plugins": ["NodeRestriction,Ours,Theirs"]})
    overlay = Overlay(flags={"enable-admission-plugins": ["Ours"]})
    assert (
        without_overlay(edited, ours, base(), overlay).value("enable-admission-plugins")
        == "NodeRestriction,Theirs"
    )


@pytest.mark.parametrize(
    ("spec", "says"),
    [
        ({"resources": {"requests": {"memory": "8Gi", "cpu": "2000m"}}}, []),
        ({"resources": {"requests": {"memory": "8.1Gi"}}}, ["too large"]),
        ({"resources": {"limits": {"memory": "1e12"}}}, ["too large"]),
        ({"resources": {"limits": {"cpu": "0.1"}}}, ["250m cpu is above its limit of 0.1"]),
        ({"resources": {"requests": {"gpu": 1}}}, ["does not offer"]),
    ],
)
def test_finds_what_the_kubelet_would_turn_down_silently(spec, says):
    found = list(validate_pod(rendered(**spec), {"cpu": "2", "memory": "8388608Ki"}))
    assert len(found) == len(says)
    assert all(part in flaw for part, flaw in zip(says, found, strict=True))
