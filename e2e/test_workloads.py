"""Changes that a server survives, but the cluster's pods or admission webhooks would not."""

import json

import pytest

from e2e.risks import entries, risks, why_stalled
from testbed import NAMESPACE, QUICK, wait_for
from testbed.registry import registry
from testbed.webhook import configuration, webhook

pytestmark = pytest.mark.faults

ALWAYS_PULL = {"args": {"enable-admission-plugins": "AlwaysPullImages"}, "rollout": QUICK}


def replace_own_pods(cluster):
    cluster.kubectl("delete", "pods", "--all", f"--namespace={NAMESPACE}")
    cluster.kubectl("rollout", "status", "deployment/lastgood-operator", f"--namespace={NAMESPACE}")
    cluster.await_agents()


def image_checks(cluster):
    return cluster.get("pods,jobs", "--all-namespaces", "--selector=lastgood.dev/image-check")["items"]


@pytest.mark.core
def test_a_default_node_selector_that_matches_no_node_is_stopped(one_node):
    plugin = {"name": "PodNodeSelector", "path": "/etc/lastgood/selector.yaml"}
    files = {
        "admission.yaml": {
            "apiVersion": "apiserver.config.k8s.io/v1",
            "kind": "AdmissionConfiguration",
            "plugins": [plugin],
        },
        "selector.yaml": {"podNodeSelectorPluginConfig": {"clusterDefaultNodeSelector": "pool=workers"}},
    }
    status = one_node.stall(
        {
            "args": {
                "enable-admission-plugins": "PodNodeSelector",
                "admission-control-config-file": "/etc/lastgood/admission.yaml",
            },
            "files": {name: {"content": json.dumps(content)} for name, content in files.items()},
            "rollout": QUICK,
        }
    )
    _, message = why_stalled(status)
    assert risks(status) == ["pods-cannot-run"], message
    for words in (
        "pool=workers",
        "lastgood-operator",
        "lastgood-agent",
        "kube-system/coredns",
        "--admission-control-config-file",
    ):
        assert words in message


def test_always_pull_is_stopped_until_the_images_can_be_pulled(one_node):
    with registry(one_node) as images:
        images.lacks = ("lastgood",)
        status = one_node.stall(ALWAYS_PULL)
        _, message = why_stalled(status)
        assert risks(status) == ["images-not-pulled"], message
        assert f"{one_node.image}: not found" in message
        assert "could not undo" in message
        assert "coredns" not in message

        # A registry that wants a login is no obstacle to pods that have the pull secret.
        images.lacks, images.logins = (), {"lastgood": "puller:letmein"}
        login = ("--docker-server=docker.io", "--docker-username=puller", "--docker-password=letmein")
        one_node.kubectl("create", "secret", "docker-registry", "pull", *login, f"--namespace={NAMESPACE}")
        one_node.install({"image": {"pullSecrets": ["pull"]}})
        [warning] = one_node.roll_out(ALWAYS_PULL | {"forceRedeploymentReason": "pushed"}).warnings
        assert "get imagePullPolicy Always in place of IfNotPresent" in warning.message
        not_run = one_node.server_node(one_node.node).status.trial.checks.not_run
        assert [each.check for each in not_run] == ["real clients"]  # the cluster is idle
        wait_for("the check's pods and Jobs to go", lambda: not image_checks(one_node), 20)
        replace_own_pods(one_node)
        one_node.roll_out({"rollout": QUICK})
    one_node.kubectl("delete", "secret", "pull", f"--namespace={NAMESPACE}")


def test_an_image_of_kube_system_that_cannot_be_pulled_can_be_accepted(one_node):
    with registry(one_node) as images:
        images.lacks = ("coredns",)
        spec = ALWAYS_PULL | {"forceRedeploymentReason": "without coredns"}
        status = one_node.stall(spec)
        _, message = why_stalled(status)
        assert "Deployment kube-system/coredns" in message
        assert "could not undo" not in message
        one_node.roll_out(spec | {"acceptRisks": entries(status)})
        one_node.roll_out({"rollout": QUICK})


@pytest.mark.parametrize("policy", ["Fail", "Ignore"])
def test_a_proxy_that_cuts_off_a_webhook_is_stopped(one_node, policy):
    def spec(*exempt):
        no_proxy = ",".join(["localhost", "127.0.0.1", one_node.node.address, *exempt])
        return {
            "env": {"HTTPS_PROXY": "http://127.0.0.1:9", "NO_PROXY": no_proxy},
            "forceRedeploymentReason": policy,
            "rollout": QUICK,
        }

    with webhook(one_node) as server:
        selector = {"matchLabels": {"kubernetes.io/metadata.name": "kube-public"}}
        entry = server.entry(
            "maps.example.com",
            "configmaps",
            by_service=True,
            failurePolicy=policy,
            namespaceSelector=selector,
        )
        one_node.apply(configuration("Validating", entry))

        def is_called():
            one_node.kubectl("create", "configmap", "a", "--namespace=kube-public", "--dry-run=server")
            return server.requests

        wait_for("the webhook to be called", is_called)
        status = one_node.stall(spec())
        _, message = why_stalled(status)
        assert risks(status) == ["webhook-unreachable"], message
        for words in ("maps.example.com", "proxyconnect", "HTTPS_PROXY"):
            assert words in message
        assert not one_node.roll_out(spec(".svc")).warnings
