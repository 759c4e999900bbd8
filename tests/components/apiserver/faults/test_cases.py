"""Every fault case against a real kube-apiserver: the rules, the log's reading and the checks."""

import pytest

from lastgood.api.node import KeyRecord
from lastgood.components.apiserver import server_log
from lastgood.components.apiserver.keys.usage import keys_of
from lastgood.components.apiserver.readiness import check_ready
from lastgood.components.apiserver.rules.evaluate import refusals
from lastgood.host import container_log
from tests.components.apiserver.faults import CASES, Configuration
from tests.components.apiserver.faults.rig import NODE, Rig, Trial, address
from tests.support.waiting import eventually

QUICK = {
    "unknown-flag",
    "authentication-expression-broken",
    "encryption-key-wrong-length",
    "json-log-and-missing-policy",
    "feature-gate-without-its-api",
    "anonymous-auth-off",
    "one-write-at-a-time",
    "cis-hardening",
}


def cases(wanted):
    return pytest.mark.parametrize(
        "case",
        [
            pytest.param(case, id=name, marks=() if name in QUICK else pytest.mark.slow)
            for name, case in CASES.items()
            if wanted(case) and not case.needs
        ],
    )


@pytest.fixture
def trial(case, request, tmp_path):
    if case.before:
        with Rig(tmp_path / "rig") as rig:
            yield Trial(rig, case.before)
    else:
        yield request.getfixturevalue("shared")


def lines(server):
    return server.log().splitlines()


@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
def test_the_rules_refuse_exactly_the_cases_that_are_unsafe_to_try(case, tmp_path):
    rig = Rig(tmp_path)
    running, candidate = (
        rig.describe(rig.stage(case.before or Configuration())),
        rig.describe(rig.stage(case)),
    )
    keys = keys_of(running)
    found = refusals(running, candidate, {NODE: KeyRecord(running=keys, ledger=keys.writes)}, "c0ffee")
    assert [refusal.entry for refusal in found] == [f"{rule}:c0ffee" for rule in case.refused]


@cases(lambda case: case.outcome == "exits" and not case.late)
def test_preflight_fails_with_the_servers_own_error(case, tmp_path):
    with Rig(tmp_path) as rig:
        server = rig.preflight(rig.stage(case))
        eventually(lambda: not server.running, "the server exits", 60)
    error = container_log.last_error(lines(server))
    assert case.says in error
    assert not any(noise in error for noise in ("Usage:", "command failed", "run.go", "goroutine", "\\n"))
    assert not server_log.has_accepted_config(lines(server))
    assert not server_log.exited_after_accepting_config(lines(server))


@cases(lambda case: case.late)
def test_a_late_exit_is_reported_with_its_cause(case, trial):
    server = trial.rig.launch(trial.rig.stage(case))
    eventually(lambda: not server.running, "the server exits", 90)
    assert case.says in container_log.last_error(lines(server))
    assert not server_log.exited_after_accepting_config(lines(server))


@cases(lambda case: case.outcome == "never-ready")
def test_a_server_that_stays_unready_says_why(case, trial):
    server = trial.rig.launch(trial.rig.stage(case))

    def explained():
        ready = check_ready(address(server), trial.credentials)
        assert not ready.ok
        why = ready.message
        return (
            why.startswith("/readyz: ")
            and case.says in f"{why} {container_log.repeated_error(lines(server))}"
        )

    server.wait_until(explained, f"it says {case.says!r}", 60)


@cases(lambda case: case.harm)
def test_a_regression_is_found_on_a_ready_server(case, trial):
    found = trial.harm_of(case)
    assert found
    assert found.reason == case.harm, found.message
    assert case.says in found.message


@cases(lambda case: case.outcome == "fine")
def test_a_good_configuration_causes_no_regression(case, trial):
    assert trial.harm_of(case) is None


PEER_PROXY = {
    "peer-ca-file": "/etc/kubernetes/pki/ca.crt",
    "feature-gates": "UnknownVersionInteroperabilityProxy=true,StorageVersionAPI=true",
    "runtime-config": "internal.apiserver.k8s.io/v1alpha1=true",
}


def test_a_good_candidate_reaches_storage_in_preflight(tmp_path):
    with Rig(tmp_path) as rig:
        server = rig.preflight(rig.stage(CASES["audit-logging"]))
        server.wait_until(lambda: server_log.has_accepted_config(lines(server)), "it waits for etcd")
        assert container_log.last_error(lines(server)) == ""


@pytest.mark.slow
@pytest.mark.parametrize("version", ["1.30", None])
def test_a_good_candidate_that_tires_of_waiting_for_etcd_is_not_blamed(version, tmp_path):
    with Rig(tmp_path) as rig:
        kubeadm = {"endpoint-reconciler-type": "lease"}
        variants = [kubeadm, kubeadm | {"logging-format": "json"}, {}, PEER_PROXY]
        servers = [rig.preflight(rig.stage(Configuration(args=args)), version=version) for args in variants]
        eventually(lambda: not any(server.running for server in servers), "all give up", 90)
    assert [server_log.has_accepted_config(lines(server)) for server in servers] == [True, True, True, False]
    assert [server_log.exited_after_accepting_config(lines(server)) for server in servers] == [True] * 4
