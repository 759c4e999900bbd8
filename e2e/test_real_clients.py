"""Real clients judge a change to authentication, with an issuer of the test's own and no declared check."""

import json
import socket
import ssl
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from http.client import HTTPSConnection

import pytest

from e2e.risks import entries, risks, why_stalled
from e2e.trials import assert_nothing_is_left
from testbed.probe import FAILURES, repeat
from testbed.shell import wait_for
from tests.support.issuer import Issuer

pytestmark = pytest.mark.faults

PODS = "/api/v1/namespaces/default/pods"


class Logins:
    def __init__(self, cluster, issuer):
        self.cluster, self.issuer = cluster, issuer
        self.token = issuer.token("pat", "k8s")
        self._tls = ssl.create_default_context(cadata=cluster.node.read("/etc/kubernetes/pki/ca.crt"))

    def spec(self, banned="nobody", accepted=()):
        issuer = {
            "url": self.issuer.url,
            "audiences": ["k8s"],
            "certificateAuthority": self.issuer.ca.cert.read_text(),
        }
        jwt = {
            "issuer": issuer,
            "claimMappings": {"username": {"claim": "sub", "prefix": "sso:"}},
            "claimValidationRules": [{"expression": f"claims.sub != '{banned}'"}],
        }
        config = {"apiVersion": "apiserver.config.k8s.io/v1beta1", "kind": "AuthenticationConfiguration"}
        return {
            "args": {"authentication-config": "/etc/lastgood/authentication.json"},
            "files": {"authentication.json": {"content": json.dumps(config | {"jwt": [jwt]})}},
            "acceptRisks": list(accepted),
            "rollout": {"soakSeconds": 1},
        }

    def connection(self):
        return closing(HTTPSConnection(self.cluster.admin[0], context=self._tls, timeout=10))

    def ask(self, connection, token):
        try:
            connection.request("GET", PODS, headers={"Authorization": f"Bearer {token}"})
            with connection.getresponse() as response:
                response.read()
                return response.status
        except FAILURES as error:
            connection.close()
            return repr(error)

    def ask_anew(self, token=None):
        with self.connection() as connection:
            return self.ask(connection, token or self.token)

    def flood(self):
        """Send forged tokens of the real issuer, in bursts."""
        return self.ask_anew(self.token[:-8] + "A" * 8) if time.time() % 7 < 4 else None

    def real_clients(self):
        """Return why real clients could not judge the last trial, or None if they did."""
        not_run = self.cluster.server_node(self.cluster.node).status.trial.checks.not_run
        return next((each.message for each in not_run if each.check == "real clients"), None)


@contextmanager
def busy(request, every=0.1):
    """Repeat a request in the background, and yield the count of each result."""
    results, stop = Counter(), threading.Event()
    with ThreadPoolExecutor(1) as thread:
        done = thread.submit(repeat, lambda: results.update([request()]), every, stop)
        try:
            yield results
        finally:
            stop.set()
    done.result()


@pytest.fixture
def logins(one_node, tmp_path):
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as route:
        route.connect((one_node.node.address, 6443))  # this only picks a route, and sends nothing
        own_address = route.getsockname()[0]
    with Issuer(tmp_path, own_address) as issuer:
        logins = Logins(one_node, issuer)
        one_node.spoiled = True  # an empty spec alone cannot take away an issuer that is in use
        one_node.kubectl("create", "clusterrolebinding", "pat", "--clusterrole=view", "--user=sso:pat")
        one_node.roll_out(logins.spec())
        assert logins.ask_anew() == 200
        yield logins
        one_node.kubectl("delete", "clusterrolebinding", "pat")
        one_node.roll_out({"acceptRisks": entries(one_node.stall({})), "rollout": {"soakSeconds": 1}})
        one_node.spoiled = False


def test_a_lock_out_of_a_busy_user_falls_back_despite_a_flood_until_it_is_accepted(one_node, logins):
    with busy(logins.ask_anew) as user, busy(logins.flood, 0.02):
        stalled = one_node.stall(logins.spec(banned="pat"))
    reason, message = why_stalled(stalled)
    print(message, user)
    assert (reason, risks(stalled)) == ("OperandFailedFallback", ["clients-locked-out"])
    assert "LIST pods" in message
    assert "--authentication-config" in message
    assert (set(user), logins.ask_anew()) == ({200, 401}, 200)
    assert_nothing_is_left(one_node)

    with busy(logins.ask_anew):
        assert not one_node.roll_out(logins.spec("pat", entries(stalled))).warnings
    assert logins.ask_anew() == 401


def test_a_flood_undoes_nothing_and_a_client_that_kept_its_connection_gives_a_warning(one_node, logins):
    def clients():
        return one_node.server_node(one_node.node).status.clients

    with busy(logins.ask_anew) as user, busy(logins.flood, 0.02) as flood:
        one_node.roll_out(logins.spec(banned="sam"))
        wait_for("the agent's first comparison", lambda: clients().compared, 60)
    print(user, flood)
    assert (set(user), set(flood)) == ({200}, {401, None})
    assert (logins.real_clients(), clients().lock_out) == (None, None)

    with logins.connection() as kept, busy(lambda: logins.ask(kept, logins.token)):
        one_node.roll_out(logins.spec(banned="pat"))
        unproven = logins.real_clients()
        wait_for("a warning", lambda: one_node.config().status.warnings, 60)
    assert [warning.reason for warning in one_node.config().status.warnings] == ["ClientsLockedOut"]
    assert not one_node.roll_out(logins.spec("pat", [clients().lock_out.risk])).warnings
    assert unproven.startswith("unproven: the new server served")
