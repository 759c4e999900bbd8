"""Logins through a real issuer, as a real server counts and verifies them."""

import pytest

from lastgood.checks.credentials import Credential
from lastgood.checks.http import connect
from lastgood.checks.results import RegressionKind, find_regression
from lastgood.components.apiserver.checks.run import run_checks
from lastgood.components.apiserver.logins.inspection import issuer_checks
from tests.components.apiserver.faults import Configuration
from tests.components.apiserver.faults.inspecting import bind, change_of, inspected
from tests.components.apiserver.faults.rig import Rig, Trial, address
from tests.support.issuer import Issuer
from tests.support.process import free_port
from tests.support.waiting import eventually
from tools.binaries import OLDEST


class Logins:
    def __init__(self, rig, issuer, version):
        self.rig, self.issuer, self.version = rig, issuer, version
        self.flags = {
            "oidc-issuer-url": issuer.url,
            "oidc-client-id": "k8s",
            "oidc-ca-file": str(issuer.ca.cert),
        }
        self.trial = Trial(rig, Configuration(args=self.flags), version)
        self.unused = self.inspect({"oidc-client-id": "other"})
        eventually(lambda: self.log_in() == 200, "a user can log in")

    def log_in(self):
        token = Credential(token=self.issuer.token("pat", "k8s"))
        with connect(self.trial.address, token, self.trial.credentials) as connection:
            return connection.request("/api", 5).status

    def change(self, flags):
        return change_of(self.rig, self.flags, flags)

    def inspect(self, flags, used_before=(), at=None):
        return inspected(self.trial, self.change(flags), used_before=used_before, at=at)

    def risks(self, flags, **options):
        return [risk.id for risk in self.inspect(flags, **options).risks]

    def judged(self, flags):
        """Return the regression and the warnings of a candidate."""
        credentials = self.trial.credentials.changed(issuers=issuer_checks(self.change(flags)))
        before = run_checks(self.trial.address, credentials)
        server = self.rig.launch(self.flags | flags, version=self.version, wait=True)
        after = run_checks(address(server), credentials, before)
        server.kill()
        return find_regression(before, after), after.warnings


@pytest.fixture(scope="module", params=[None, pytest.param(OLDEST, marks=pytest.mark.slow)])
def logins(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("logins")
    with Rig(folder) as rig, Issuer(folder) as issuer:
        yield Logins(rig, issuer, request.param)


@pytest.fixture
def outage(logins):
    logins.issuer.is_up = False
    yield logins
    logins.issuer.is_up = True


def test_an_issuer_that_nobody_has_used_may_be_changed(logins):
    assert (logins.unused.risks, logins.unused.in_use) == ([], [])


@pytest.mark.parametrize(
    "flags", [{"oidc-client-id": "other"}, {"oidc-username-prefix": "sso:"}, {"oidc-issuer-url": None}]
)
def test_a_change_to_logins_in_use_is_a_risk(logins, flags):
    assert logins.risks(flags) == ["login-changed"]


def test_any_other_change_is_none(logins):
    found = logins.inspect({"v": "2"})
    assert (list(found.risks), found.in_use) == ([], [logins.issuer.url])


def test_a_restart_waits_for_an_issuer_that_is_down_unless_it_changes_the_way_there(outage):
    assert outage.log_in() == 200
    assert outage.risks({"v": "2"}) == ["issuer-down"]
    assert outage.risks({"oidc-ca-file": str(outage.rig.ca.cert)}) == []


def test_nothing_blocks_the_repair_of_a_server_that_is_down(logins):
    closed = logins.trial.address._replace(port=free_port())
    found = logins.inspect({"oidc-client-id": "other"}, used_before=[logins.issuer.url, "gone"], at=closed)
    assert (list(found.risks), found.in_use) == ([], [logins.issuer.url])


def test_a_binding_to_a_name_that_would_change_is_a_risk_although_nobody_has_logged_in(logins):
    flags = logins.flags | {"oidc-username-prefix": "old:"}
    server = logins.rig.launch(flags, version=logins.version, wait=True)
    change = change_of(logins.rig, flags, {"oidc-username-prefix": "new:"})
    assert inspected(logins.trial, change, at=address(server)).risks == []

    bind(server, "pat", "User", "old:pat")
    [risk] = eventually(lambda: inspected(logins.trial, change, at=address(server)).risks)
    assert (risk.id, "RoleBinding default/pat" in risk.reason) == ("login-changed", True)
    [merged] = inspected(logins.trial, change, used_before=[logins.issuer.url], at=address(server)).risks
    assert "their names would come from" in merged.reason
    assert risk.reason in merged.reason

    bind(server, "pat-again", "User", "new:pat")
    assert inspected(logins.trial, change, at=address(server)).risks == []
    server.kill()


def test_a_wrong_ca_is_a_regression(logins):
    regression, _ = logins.judged({"oidc-ca-file": str(logins.rig.ca.cert)})
    assert regression.reason is RegressionKind.ISSUER
    assert logins.issuer.url in regression.message


@pytest.mark.slow
def test_an_outage_of_the_issuer_or_an_unreachable_new_one_only_warns(outage):
    for flags in ({"v": "2"}, {"oidc-issuer-url": f"https://127.0.0.1:{free_port()}"}):
        regression, warnings = outage.judged(flags)
        assert (regression, [warning.reason for warning in warnings]) == (None, ["IssuerUnreachable"])


@pytest.mark.slow
def test_a_good_change_gives_no_warning_and_earlier_logins_still_count_after_it(logins):
    assert logins.judged({"v": "2"}) == (None, [])
    server = logins.rig.launch(logins.flags, version=logins.version, wait=True)
    flags, at = {"oidc-client-id": "other"}, address(server)
    assert logins.risks(flags, at=at) == []
    assert logins.risks(flags, at=at, used_before=[logins.issuer.url]) == ["login-changed"]
    server.kill()


@pytest.mark.slow
def test_an_outage_is_seen_although_the_server_may_cache_the_keys(tmp_path):
    with Rig(tmp_path) as rig, Issuer(tmp_path) as issuer:
        issuer.cache_control = "max-age=3600"
        logins = Logins(rig, issuer, None)
        assert logins.risks({"v": "2"}) == []
        issuer.is_up = False
        assert logins.risks({"v": "2"}) == ["issuer-down"]
