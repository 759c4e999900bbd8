"""Secret files stay secret, and an agent speaks only for its own node."""

import json
import secrets

import pytest

from e2e.direct import Direct, Refused
from e2e.risks import why_stalled
from testbed import NAMESPACE
from testbed.node import MANIFESTS, STORE

pytestmark = pytest.mark.faults

# The kubelet deletes a pod's log with the pod, but not a second name for it.
KEEP_MONITOR_LOG = """
until log=$(find /var/log/pods -path '*lastgood-monitor*.log' -newer "$1" | grep .); do sleep 0.05; done
ln -f $log /var/log/monitor.log
"""


@pytest.mark.parametrize(
    ("source", "preflight"),
    [pytest.param("secretKeyRef", True, marks=pytest.mark.core), ("hostPath", False)],
)
def test_a_marker_that_the_servers_error_quotes_is_in_no_resource_event_or_log(one_node, source, preflight):
    node, marker = one_node.node, f"m{secrets.token_hex(12)}"
    version = "apiserver.config.k8s.io/v1beta1"  # v1 came with 1.34
    content = f"apiVersion: {version}\nkind: AuthenticationConfiguration\n{marker}: true\n"
    node.write("/root/authn.yaml", content)
    metadata = {"name": "authn", "namespace": NAMESPACE}
    one_node.apply(
        {"apiVersion": "v1", "kind": "Secret", "metadata": metadata, "stringData": {"file": content}}
    )
    sources = {"hostPath": "/root/authn.yaml", "secretKeyRef": {"name": "authn", "key": "file"}}

    one_node.configure(
        {
            "args": {"authentication-config": "/etc/lastgood/authn.yaml"},
            "files": {"authn.yaml": {source: sources[source]}},
            "rollout": {"preflight": preflight},
        }
    )
    node.sh(KEEP_MONITOR_LOG, "/root/authn.yaml")
    _, message = why_stalled(one_node.settle())

    assert 'unknown field "[redacted]"' in message
    assert node.sh('grep -rlF "$1" "$2"', marker, f"{STORE}/logs"), "the server did not quote it"
    monitor_log = node.read("/var/log/monitor.log")
    assert "unknown field" in monitor_log
    seen = {
        "resources": one_node.kubectl("get", "lastgood,events,pods,configmaps", "-A", "--output=json"),
        "the monitor's log": monitor_log,
        "the pods' logs": node.sh(f"cat /var/log/pods/{NAMESPACE}_*/*/*.log"),
        "the journal": node.read(f"{STORE}/journal.json"),
        "files that others may read": node.sh(
            'find "$@" -type f -perm /077 -exec cat {} +', STORE, MANIFESTS
        ),
    }
    assert [place for place, text in seen.items() if marker[:8] in text] == []


def test_all_three_programs_log_json_if_asked(one_node):
    node = one_node.node
    one_node.install({"logFormat": "json"})
    node.write("/root/began", "")

    one_node.configure({"args": {"foo": "bar"}})
    node.sh(KEEP_MONITOR_LOG, "/root/began")
    one_node.settle()

    # The kubelet puts three words of its own before each line.
    logs = [[line.split(" ", 3)[3] for line in node.read("/var/log/monitor.log").splitlines()]]
    for program in ("deployment/lastgood-operator", "daemonset/lastgood-agent"):
        logs.append(one_node.kubectl("logs", program, f"--namespace={NAMESPACE}").splitlines())
    assert [any("revision" in json.loads(line)["message"] for line in log) for log in logs] == [True] * 3
    assert {type(json.loads(line)) for log in logs for line in log} == {dict}


def test_an_agents_token_writes_the_status_of_its_own_node_only(three_nodes):
    own, other = (node.name for node in three_nodes.control_planes[:2])
    pods = three_nodes.get("pods", f"--namespace={NAMESPACE}", f"--field-selector=spec.nodeName={own}")[
        "items"
    ]
    [agent] = [pod["metadata"]["name"] for pod in pods if "agent" in pod["metadata"]["name"]]
    mounted = "/var/run/secrets/kubernetes.io/serviceaccount/token"
    token = three_nodes.kubectl("exec", agent, f"--namespace={NAMESPACE}", "--", "cat", mounted)
    server = Direct(three_nodes, three_nodes.node)

    def write_status(name):
        path = f"/apis/lastgood.dev/v1alpha1/apiservernodes/{name}/status?dryRun=All"
        return server.call("PATCH", path, {"status": {"hold": "by a test"}}, token)

    assert write_status(own)["status"]["hold"] == "by a test"
    with pytest.raises(Refused, match="an agent may write only the status of its own node"):
        write_status(other)
