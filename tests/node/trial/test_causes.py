"""A failure's cause reaches the status and `lastgood check`, on the model of a node."""

from pathlib import Path

import pytest

from lastgood.api.config import FailureReason
from lastgood.node.inquiry import answer
from tests.node.model import REAL_PORT, STAND_IN_PORT, ModelHost
from tests.node.rpc.test_rpc import ask, question

ROOMY, TIGHT = ({"limits": {"memory": limit}} for limit in ("1Gi", "100Mi"))


def count_kills(node, monkeypatch, kernel):
    """Have the kernel count each death as one for lack of memory, count none, or keep no count."""
    kills, kill = [], node.world.kill
    monkeypatch.setattr(node.world, "kill", lambda server: (kills.append(server), kill(server)))
    counts = {"counts": lambda: len(kills), "saw none": lambda: 0, "does not say": lambda: None}
    monkeypatch.setattr(node.kubelet, "oom_kills", counts[kernel])


@pytest.mark.parametrize("preflight", [True, False])
@pytest.mark.parametrize(
    ("kernel", "resources", "says"),
    [
        ("counts", TIGHT, ". It ran out of memory, with a limit of 100Mi. Raise resources.limits.memory."),
        ("counts", {}, ". It probably ran out of memory. It has no limit, so free some on the node."),
        (
            "does not say",
            ROOMY,
            "probably ran out of memory, with a limit of 1Gi. Raise resources.limits.memory.",
        ),
        (
            "saw none",
            TIGHT,
            "its limit is 100Mi, and the old server used 512Mi. Raise resources.limits.memory.",
        ),
        ("saw none", ROOMY, "ended with no error in its log"),
    ],
)
def test_memory_is_named_as_surely_as_the_evidence_allows(
    node, monkeypatch, kernel, resources, says, preflight
):
    count_kills(node, monkeypatch, kernel)
    spec = {"args": {"fault": "dies"}, "resources": resources}
    assert ask(node, question(spec)).message.endswith(says)
    assert node.roll_out(spec, preflight=preflight).last_failure.errors[0].endswith(says)


def test_a_server_that_runs_out_of_memory_after_its_promotion_says_so(node, monkeypatch):
    count_kills(node, monkeypatch, "counts")
    node.roll_out({"resources": ROOMY})
    node.server.fault = "dies"
    error = node.wait(90).last_failure.errors[0]
    assert "after its promotion" in error
    assert "It ran out of memory, with a limit of 1Gi" in error


def test_an_error_of_the_servers_own_is_not_put_down_to_a_limit_or_a_proxy(node, monkeypatch):
    count_kills(node, monkeypatch, "counts")
    spec = {"args": {"fault": "exits"}, "resources": TIGHT, "env": {"HTTPS_PROXY": "http://proxy.test"}}
    assert node.roll_out(spec).last_failure.errors[0].endswith("by key-of-the-secret-file")


@pytest.mark.parametrize(
    ("spec", "says"),
    [
        (
            {"env": {"https_proxy": "http://u:hunter2@proxy.test"}},
            "probably the proxy in the variable https_proxy",
        ),
        (
            {"resources": {"requests": {"cpu": "20m"}, "limits": {"cpu": "20m"}}},
            "probably starved of CPU, with a limit of 20m",
        ),
        ({"resources": TIGHT}, "probably ran out of memory: its limit is 100Mi"),
        (
            {
                "args": {
                    "audit-policy-file": "/p",
                    "audit-webhook-config-file": "/w",
                    "audit-webhook-mode": "blocking",
                }
            },
            "probably the audit webhook",
        ),
    ],
)
def test_a_timeout_with_a_silent_log_names_the_new_setting_that_can_stall_a_server(node, spec, says):
    spec = spec | {"args": spec.get("args", {}) | {"fault": "never-ready"}}
    (error,) = node.roll_out(spec).last_failure.errors
    assert says in error
    assert "hunter2" not in error


def test_a_proxy_that_the_old_server_had_too_is_not_suspected(node):
    proxy = {"env": {"HTTPS_PROXY": "http://proxy.test"}}
    node.roll_out(proxy)
    assert "proxy" not in node.roll_out(proxy | {"args": {"fault": "never-ready"}}).last_failure.errors[0]


def fail_over(node, path, mounts=()):
    """Return the message of a trial whose server cannot open the path. A check must give the same."""
    spec = {"args": {"tracing-config-file": str(path)}, "hostMounts": [{"path": str(m)} for m in mounts]}
    error = f"open {path}: no such file or directory"

    node.world.errors = dict.fromkeys(set(range(1024, 2**16)) - {REAL_PORT, STAND_IN_PORT}, error)
    checked = answer(node.context, ModelHost(Path("/")), question(spec))
    failure = node.roll_out(spec).last_failure
    assert failure.reason is FailureReason.PREFLIGHT_FAILED
    assert failure.errors == [checked.message]
    return checked.message


def test_a_file_that_is_on_the_node_needs_files_or_a_mount(node, tmp_path):
    (file := tmp_path / "tracing.yaml").touch()
    said = fail_over(node, file)
    assert f"{file}, named by --tracing-config-file, is on the node, but is not mounted" in said
    assert "spec.files" in said
    assert "spec.hostMounts" in said


def test_a_symlink_that_leaves_its_mount_names_its_target(node, tmp_path):
    (folder := tmp_path / "mounted").mkdir()
    (target := tmp_path / "tracing.yaml").touch()
    (folder / "link").symlink_to(target)
    assert f"is on the node as {target}, which is not mounted" in fail_over(node, folder / "link", [folder])


def test_a_file_that_the_node_lacks_too_gets_no_advice_to_mount_it(node, tmp_path):
    assert fail_over(node, tmp_path / "absent").endswith("no such file or directory")


def test_a_file_out_of_the_agents_sight_is_only_probably_there(node):
    assert "If the node has it, it probably only needs spec.files" in fail_over(node, "/etc/tracing.yaml")
