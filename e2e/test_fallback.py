"""A revision that cannot start is undone on the node. Pre-flight is off, so that each one goes live."""

import pytest

from testbed import condition, wait_for
from testbed.node import LIVE_MANIFEST, MONITOR

pytestmark = pytest.mark.rollouts

LIVE = {"preflight": False}

BAD_EXPRESSION = """\
apiVersion: apiserver.config.k8s.io/v1beta1
kind: AuthenticationConfiguration
jwt:
- issuer: {url: "https://issuer.invalid", audiences: [lastgood]}
  claimMappings: {username: {expression: "claims.sub +"}}
"""


def failure_fields(progress):
    return {name: value for name, value in progress if name.startswith(("last_failed_", "last_fallback_"))}


@pytest.mark.core
def test_an_unknown_flag_falls_back_and_its_removal_is_ready(one_node):
    node = one_node.node
    good = one_node.server_node(node).status.current.number
    link, args, server = node.last_known_good(), node.server_args(), node.server()

    status = one_node.stall({"args": {"foo": "bar"}, "rollout": LIVE | {"startupTimeoutSeconds": 1800}})

    bad = status.latest_available_revision
    [failed] = status.node_statuses
    assert (failed.current_revision, failed.target_revision) == (good, 0)
    assert failed.last_failed_reason == "OperandFailedFallback"
    assert (failed.last_failed_revision, failed.last_fallback_count) == (bad, 1)
    assert "unknown flag: --foo" in failed.last_failed_revision_errors[0]
    assert "unknown flag: --foo" in condition(status, "Stalled").message
    degraded = condition(status, "Degraded")
    assert (degraded.status, degraded.reason) == ("True", "StaticPodFallbackRevisionDegraded")
    assert f"revision {bad}" in degraded.message
    assert f"revision {good}" in degraded.message
    assert condition(status, "Available").status == "True"
    assert node.server() != server
    assert node.server_ready()
    assert (node.server_args(), node.last_known_good(), node.trial_pods()) == (args, link, [])
    wait_for(
        "a warning",
        lambda: any(e["type"] == "Warning" and "--foo" in e["message"] for e in one_node.events()),
    )

    status = one_node.roll_out({"rollout": LIVE})

    [mended] = status.node_statuses
    assert mended.current_revision == status.latest_available_revision == bad + 1
    assert failure_fields(mended) == failure_fields(failed)
    assert condition(status, "Degraded").status == "False"
    assert f"/revisions/{bad + 1}-" in node.last_known_good()
    assert "--foo" not in node.read(LIVE_MANIFEST)
    assert node.trial_pods() == []
    wait_for("the monitor to end", lambda: not node.processes(MONITOR), timeout=30)


def test_an_error_of_several_lines_is_reported_whole(one_node):
    status = one_node.stall(
        {
            "args": {"authentication-config": "/etc/lastgood/authn.yaml"},
            "files": {"authn.yaml": {"content": BAD_EXPRESSION}},
            "rollout": LIVE,
        }
    )

    [failed] = status.node_statuses
    assert failed.last_failed_reason == "OperandFailedFallback"
    error = "\n".join(failed.last_failed_revision_errors)
    assert "invalid authentication configuration: jwt[0].claimMappings.username.expression" in error
    assert "| claims.sub +" in error
    assert "| ............^" in error


def test_a_failed_revision_is_not_tried_again_until_its_input_changes(one_node):
    spec = {"args": {"foo": "bar"}, "rollout": LIVE}
    first = one_node.stall(spec)
    servers = one_node.servers()

    again = one_node.stall(spec | {"rollout": LIVE | {"soakSeconds": 2}, "revisionHistoryLimit": 9})

    assert again.observed_generation > first.observed_generation
    assert again.latest_available_revision == first.latest_available_revision
    assert again.node_statuses == first.node_statuses
    assert one_node.servers() == servers
