"""Warnings about manifests as kubeadm writes them, with a spec laid over them."""

import json
from pathlib import Path

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from lastgood.api.config import APIServerConfig
from lastgood.components.apiserver.rules.warnings import CLUSTER_INFO, warnings
from lastgood.host.files import HostFiles
from lastgood.manifest.placement import Placement
from tests.manifest.samples import USUAL, base, edited, rendered, written_by_kubeadm
from tests.support.cluster import ROOT

LOG = "/var/log/audit/audit.log"
DUAL = "10.96.0.0/16,fd00:10:96::/112"
RANGE = "service-cluster-ip-range"


@pytest.fixture(scope="module")
def stock():
    return written_by_kubeadm()


def found(on, contents=None, manager=None, **spec):
    contents = {name: text.encode() for name, text in (contents or {}).items()}
    manifest = rendered(on, files={name: {} for name in contents}, **spec)
    config = HostFiles(Path("/nonexistent")).config_of(manifest, contents)
    return {
        each.reason: each.message for each in warnings(Placement(manifest, config, on, lambda _: manager))
    }


def with_file(flag, document, on=None):
    return found(on or base(), {"file": json.dumps(document)}, args={flag: "/etc/lastgood/file"})


def test_kubeadms_own_manifests_give_none(stock):
    assert found(stock) == {}
    assert found(written_by_kubeadm(USUAL | {"networking": {"serviceSubnet": DUAL}})) == {}


EXAMPLES = sorted(
    file for file in (ROOT / "examples").rglob("*.yaml") if "APIServerConfig" in file.read_text()
)


@pytest.mark.parametrize("file", EXAMPLES, ids=lambda file: file.stem)
def test_no_example_gives_any(stock, file):
    configs = (each for each in yaml.safe_load_all(file.read_text()) if each["kind"] == "APIServerConfig")
    spec = APIServerConfig.model_validate(next(configs)).spec
    contents = {name: source.content or "" for name, source in spec.files.items()}
    settings = spec.model_dump(include={"args", "remove_args", "host_mounts", "env", "resources"})
    assert found(stock, contents, **settings) == {}


@pytest.mark.parametrize(
    ("path", "mounts", "names"),
    [
        (LOG, [], LOG),
        (LOG, ["/var/log/audit-old", "/var/log/audit/sub"], LOG),
        ("/var/log/audit/../audit.log", ["/var/log/audit"], "/var/log/audit.log"),
        ("audit.log", [], "/audit.log"),
        ("/dev/shm/audit.log", [], "/dev/shm/audit.log"),
    ],
)
def test_an_audit_log_outside_every_mount_is_named_with_the_fix(path, mounts, names):
    mounts = [{"path": mount, "readOnly": False} for mount in mounts]
    (reason, message), *others = found(base(), args={"audit-log-path": path}, hostMounts=mounts).items()
    assert (reason, others) == ("AuditLogNotOnNode", [])
    assert f"names {names}," in message
    assert "spec.hostMounts" in message
    assert "Add / to" not in message


@pytest.mark.parametrize("path", ["-", "", "/dev/stdout", "/dev/fd/2", "/proc/1/fd/1", "/logs/a/audit.log"])
def test_a_stream_or_a_mount_of_the_base_is_fine(path):
    assert found(edited(base(), mount=("/var/log", "/logs")), args={"audit-log-path": path}) == {}


@pytest.mark.parametrize(("sidecar", "reasons"), [(True, []), (False, ["AuditLogNotOnNode"])])
def test_an_empty_dir_is_fine_only_if_a_sidecar_reads_it(sidecar, reasons):
    pod, mount = base(), {"name": "logs", "mountPath": "/var/log/audit"}
    pod.container["volumeMounts"].append(mount)
    pod.spec["volumes"].append({"name": "logs", "emptyDir": {}})
    if sidecar:
        pod.spec["containers"].append({"name": "shipper", "volumeMounts": [mount]})
    assert list(found(pod, args={"audit-log-path": LOG})) == reasons


def test_other_outputs_are_lost_in_the_same_way():
    assert list(found(base(), args={"debug-socket-path": "/run/debug.sock"})) == ["OutputNotOnNode"]


def test_an_audit_log_that_is_mounted_by_itself_cannot_rotate():
    mounts = [{"path": LOG, "readOnly": False}]
    assert list(found(base(), args={"audit-log-path": LOG}, hostMounts=mounts)) == ["AuditLogCannotRotate"]


@pytest.mark.parametrize(
    ("rules", "is_empty"),
    [
        ([{"level": "None"}, {"level": "Metadata"}], True),
        ([{"level": "None", "users": ["a"]}], True),
        ([{"level": "None", "users": ["a"]}, {"level": "Metadata"}], False),
        ([{"level": "Metadata", "users": ["a"]}, {"level": "None"}], False),
    ],
)
def test_a_policy_whose_first_match_is_always_none_records_nothing(rules, is_empty):
    assert list(with_file("audit-policy-file", {"rules": rules})) == ["AuditPolicyRecordsNothing"] * is_empty


@pytest.mark.parametrize(
    ("anonymous", "is_hidden"),
    [
        ({"enabled": True, "conditions": [{"path": "/livez"}, {"path": "/readyz"}]}, True),
        ({"enabled": False}, True),
        ({}, True),
        ({"enabled": True, "conditions": [{"path": "/livez"}, {"path": CLUSTER_INFO}]}, False),
        ({"enabled": True}, False),
        (None, False),
    ],
)
def test_a_join_by_token_needs_cluster_info(anonymous, is_hidden):
    said = with_file("authentication-config", {"anonymous": anonymous})
    assert list(said) == ["JoinNeedsClusterInfo"] * is_hidden
    assert all(CLUSTER_INFO in message and "kubeadm join" in message for message in said.values())


def test_flags_can_break_a_join_too(stock):
    assert list(found(stock, args={"anonymous-auth": False})) == ["JoinNeedsClusterInfo"]
    assert list(found(stock, removeArgs=["enable-bootstrap-token-auth"])) == ["JoinNeedsBootstrapTokens"]


@pytest.mark.parametrize(("managers", "is_done"), [(None, False), ("10.96.0.0/16", False), (DUAL, True)])
def test_a_second_ip_family_names_what_else_must_change_until_the_controller_manager_has_it(
    managers, is_done
):
    manager = managers and edited(base(), {RANGE: [managers]})
    said = found(base(), manager=manager, args={RANGE: DUAL})
    assert list(said) == ([] if is_done else ["DualStackIncomplete"])
    assert all("kube-controller-manager" in text and "kube-proxy" in text for text in said.values())


KEYS = st.sampled_from(["rules", "level", "anonymous", "enabled", "conditions", "path"])
SHAPES = st.recursive(
    st.none() | st.booleans() | st.sampled_from(["None", "s3cret"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3),
)


@given(st.sampled_from(["audit-policy-file", "authentication-config"]), SHAPES)
def test_a_file_of_any_shape_is_read_and_never_quoted(flag, document):
    assert "s3cret" not in str(with_file(flag, document))
