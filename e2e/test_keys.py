"""The key sequences of examples/ on three nodes, with Secrets and tokens in use throughout.

The three sequences are independent, so their steps go side by side: six rollouts instead of twelve.
"""

import base64
import itertools
import json
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest
import yaml

from e2e.direct import Direct, Refused
from e2e.kubeadm import give_keys
from e2e.risks import entries, risks
from testbed import NAMESPACE, PROJECT

pytestmark = pytest.mark.keys

SECRETS = "/api/v1/namespaces/default/secrets"
TOKEN = "/api/v1/namespaces/default/serviceaccounts/default/token"


def step(number):
    """Return the spec with this step of all three sequences. A shorter sequence stays at its last step."""
    merged = {"args": {}, "files": {}, "rollout": {"preflight": False, "drainSeconds": 2}}
    for sequence in ("encryption", "token-key", "issuer"):
        example = sorted((PROJECT / "examples" / sequence).glob("*.yaml"))[:number][-1]
        for field, values in yaml.safe_load(example.read_text())["spec"].items():
            merged[field] |= values
    return merged


class Users:
    """Makes Secrets and tokens on one server, and checks that all servers accept new and old ones."""

    def __init__(self, cluster):
        self.servers = [Direct(cluster, node) for node in cluster.control_planes]
        self.written = []
        self.oldest_token = self.new_token(self.servers[0])

    def new_token(self, server):
        return server.call("POST", TOKEN, {"spec": {}})["status"]["token"]

    def work(self, stop):
        for maker in itertools.cycle(self.servers):
            name = f"secret-{len(self.written)}"
            maker.call("POST", SECRETS, {"metadata": {"name": name}, "stringData": {"name": name}})
            self.written.append(name)
            token = self.new_token(maker)
            for server in self.servers:
                for known in (self.written[0], name):
                    assert (
                        base64.b64decode(server.call("GET", f"{SECRETS}/{known}")["data"]["name"])
                        == known.encode()
                    )
                for held in (self.oldest_token, token):
                    server.call("GET", "/api", token=held)
            if stop.wait(1):
                return

    @contextmanager
    def working(self):
        stop, before = threading.Event(), len(self.written)
        with ThreadPoolExecutor(1) as thread:
            work = thread.submit(self.work, stop)
            try:
                yield
            finally:
                stop.set()
            work.result()
        assert len(self.written) > before + len(self.servers)


def rewrite_secrets(cluster):
    cluster.kubectl("replace", "--filename=-", stdin=cluster.kubectl("get", "secrets", "-A", "--output=json"))


def replace_tokens(cluster):
    for namespace in (NAMESPACE, "kube-system"):
        cluster.kubectl("rollout", "restart", "daemonsets,deployments", f"--namespace={namespace}")
    cluster.kubectl("rollout", "status", "daemonsets,deployments", f"--namespace={NAMESPACE}")


def test_every_key_is_added_used_and_retired_while_all_stays_readable(three_nodes, tmp_path):
    cluster, three_nodes.spoiled = three_nodes, True
    give_keys(cluster, tmp_path)
    users = Users(cluster)

    assert risks(cluster.stall(step(2))) == ["new-encryption-key", "new-token-key", "new-issuer"]
    with users.working():
        cluster.roll_out(step(1))
        cluster.roll_out(step(2))

    rewrite_secrets(cluster)
    replace_tokens(cluster)
    retired, users.oldest_token = users.oldest_token, users.new_token(users.servers[0])
    refusal = cluster.stall(step(3))
    assert risks(refusal) == ["drop-encryption-key", "drop-token-key", "drop-issuer"]
    with users.working():
        cluster.roll_out(step(3) | {"acceptRisks": entries(refusal)})
        cluster.roll_out(step(4))
        cluster.roll_out(step(5))

    rewrite_secrets(cluster)
    refusal = cluster.stall(step(6))
    assert risks(refusal) == ["drop-encryption-key"]
    with users.working():
        cluster.roll_out(step(6) | {"acceptRisks": entries(refusal)})

    claims = json.loads(base64.urlsafe_b64decode(users.oldest_token.split(".")[1] + "=="))
    assert claims["iss"] == "https://issuer.example.com"
    for node, server in zip(cluster.control_planes, users.servers, strict=True):
        # A server that knows key2 alone has filled its cache from etcd, so every Secret is stored under it.
        assert "key1" not in node.server_file("/etc/lastgood/encryption.yaml")
        assert {item["metadata"]["name"] for item in server.call("GET", SECRETS)["items"]} >= set(
            users.written
        )
        with pytest.raises(Refused, match="401"):
            server.call("GET", "/api", token=retired)
