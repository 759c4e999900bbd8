import pytest

from lastgood.api.config import FailureReason
from lastgood.api.node import Outcome, Step
from tests.manifest.samples import KUBEADM
from tests.node.model import GRACE, REAL_PORT, STAND_IN_PORT, STARTUP

GOOD = {"args": {"v": 2}}


def faulty(fault):
    return {"args": {"fault": fault}}


def test_a_good_revision_is_promoted_with_no_outage_and_no_trace(node):
    status = node.roll_out(GOOD)
    assert (status.trial.step, status.trial.outcome) == (Step.DONE, Outcome.PROMOTED)
    assert (status.current.number, status.trial.stand_in) == (2, "used, on port 6444")
    assert b"--v=2" in node.layout.last_known_good.read_bytes()
    assert node.world.outage == 0
    assert [path.name for path in node.layout.manifests.iterdir()] == ["kube-apiserver.yaml"]


@pytest.mark.parametrize("load", [1, 4])
@pytest.mark.parametrize("spec", [GOOD, faulty("never-ready")], ids=["promoted", "fell back"])
def test_no_server_is_shut_down_while_its_last_connections_may_be_in_their_handshake(node, spec, load):
    node.world.load = load
    node.world.sleep(STARTUP * load)
    node.roll_out(spec)
    quiet = node.world.quiet_before_shutdown
    assert min(quiet[REAL_PORT], quiet[STAND_IN_PORT]) > load


def test_without_a_stand_in_neither_the_grace_period_nor_the_requeue_is_waited_for(node):
    assert node.roll_out(GOOD, standIn="Never", drainSeconds=6).trial.outcome is Outcome.PROMOTED
    assert 6 < node.world.outage < 12


@pytest.mark.parametrize(
    ("fault", "says"),
    [
        ("exits", "kube-apiserver exited: it is broken"),
        ("exits-late", "kube-apiserver exited: it is broken"),
        ("never-ready", "was not ready within 10 s: [-]informer-sync failed"),
        ("partial", "its discovery lacks 1 CRDs, such as widgets.example.com"),
        ("harmful", "failed the check AuthorizationLost"),
    ],
)
def test_a_bad_revision_falls_back_and_no_client_meets_it(node, fault, says):
    status = node.roll_out(faulty(fault), preflight=False)
    failure = status.last_failure
    assert (failure.revision.number, failure.reason, failure.fallback_count) == (
        2,
        FailureReason.FELL_BACK,
        1,
    )
    assert failure.errors[0].startswith("fell back to last-known-good revision 1: ")
    assert says in failure.errors[0]
    assert (status.current.number, status.ready, node.world.outage, node.world.reached) == (1, True, 0, {""})


def test_an_exit_does_not_wait_for_the_deadline(node):
    node.roll_out(faulty("exits"), preflight=False, startupTimeoutSeconds=1800)
    assert node.world.time < GRACE


def test_the_preflight_refuses_with_no_restart(node):
    before = node.server
    assert node.roll_out(faulty("exits")).last_failure.reason is FailureReason.PREFLIGHT_FAILED
    assert node.server is before
    assert node.layout.live.read_bytes() == KUBEADM


@pytest.mark.parametrize("preflight", [True, False])
def test_a_secret_that_the_server_quotes_is_only_in_the_kept_log(node, preflight):
    spec = faulty("exits") | {"files": {"key": {"secret": True}}}
    status = node.roll_out(spec, {"key": b"key-of-the-secret-file"}, preflight=preflight)
    assert "it is broken" in status.model_dump_json()
    assert "key-of-the-secret-file" not in status.model_dump_json()
    (kept,) = (node.layout.home / "logs").glob("*.log")
    assert "key-of-the-secret-file" in kept.read_text()
    assert kept.stat().st_mode & 0o777 == 0o600


def test_going_back_to_what_runs_moves_the_link_and_restarts_nothing(node):
    node.roll_out(faulty("exits"), preflight=False)
    before = node.server
    status = node.roll_out({})
    assert (status.trial.outcome, status.current.number) == (Outcome.UNCHANGED, 3)
    assert status.last_failure.revision.number == 2
    assert node.server is before


@pytest.mark.parametrize(("mode", "outcome"), [("Auto", Outcome.PROMOTED), ("Always", Outcome.REFUSED)])
@pytest.mark.parametrize("obstacle", ["memory is short", "steering does not work"])
def test_without_room_for_a_stand_in_auto_goes_on_and_always_refuses(node, mode, outcome, obstacle):
    if obstacle == "memory is short":
        node.kubelet.available = 2**29
    else:
        node.network.can_steer = False
    trial = node.roll_out(GOOD, standIn=mode).trial
    assert trial.outcome is outcome
    assert trial.stand_in.startswith(f"not used: {obstacle}")


@pytest.mark.parametrize("step", [Step.PREFLIGHT, Step.STAND_IN, Step.SWAP, Step.JUDGE])
def test_a_good_revision_is_not_blamed_for_etcd(node, step):
    node.at_step(step, lambda: setattr(node.world, "etcd", False))
    status = node.roll_out(GOOD)
    assert (status.trial.outcome, status.last_failure, status.current.number) == (
        Outcome.INCONCLUSIVE,
        None,
        1,
    )
    node.world.etcd = True
    assert node.roll_out(GOOD).trial.outcome is Outcome.PROMOTED


def test_a_failed_fallback_says_how_to_recover(node):
    node.at_step(Step.SWAP, lambda: setattr(node.world, "broken", True))
    failure = node.roll_out(GOOD, standIn="Never").last_failure
    assert failure.reason is FailureReason.FALLBACK_FAILED
    assert f"copy {node.layout.last_known_good} over {node.layout.live}" in failure.errors[0]


def test_after_a_failed_fallback_the_stand_in_stays_until_the_server_is_fixed(node):
    def mend():
        assert node.tend().last_failure.reason is FailureReason.FALLBACK_FAILED
        node.world.broken = False

    def spoil():
        node.world.broken = True
        node.at_step(Step.CLEAN_UP, mend)

    node.at_step(Step.SWAP, spoil)
    assert node.roll_out(GOOD).ready
    assert node.world.outage == 0


@pytest.mark.parametrize("step", [Step.PREFLIGHT, Step.STAND_IN, Step.SWAP, Step.JUDGE])
def test_a_manifest_that_someone_else_writes_is_never_overwritten(node, step):
    theirs = KUBEADM.replace(b"v1.34.3", b"v1.35.0")
    node.at_step(step, lambda: node.layout.live.write_bytes(theirs))
    assert node.roll_out(faulty("never-ready")).trial.outcome is Outcome.SUPERSEDED
    assert node.layout.live.read_bytes() == theirs


def test_a_kubelet_that_stops_gets_no_revision_blamed_and_no_server_killed(node):
    server = node.server
    node.ask(GOOD)
    node.at_step(Step.STAND_IN, lambda: stop_kubelet_once_the_stand_in_runs(node, server))
    node.run_monitor()
    status = node.tend()
    assert (status.trial.outcome, status.last_failure, status.ready) == (Outcome.INCONCLUSIVE, None, True)


def stop_kubelet_once_the_stand_in_runs(node, server):
    def wake():
        assert node.server is server
        node.world.kubelet_runs = True

    node.world.sleep(1)
    node.world.kubelet_runs = False
    node.at_step(Step.VERIFY, wake)


def test_a_moment_of_unreadiness_only_starts_a_long_soak_anew(node):
    def blip():
        node.world.time += 20
        node.world.broken = True
        node.at_step(Step.JUDGE, lambda: setattr(node.world, "broken", False))

    def once_ready():
        node.at_step(Step.JUDGE, (lambda: node.at_step(Step.JUDGE, blip)) if node.server else once_ready)

    node.at_step(Step.JUDGE, once_ready)
    assert node.roll_out(GOOD, soakSeconds=40).trial.outcome is Outcome.PROMOTED
    assert node.world.time > 60


def test_a_key_file_that_only_the_server_can_read_is_refused_after_the_preflight(node):
    trial = node.roll_out({"args": {"encryption-provider-config": "/out/of/sight"}}).trial
    assert (trial.outcome, "unseen-keys" in trial.message) == (Outcome.REFUSED, True)


def test_a_kubelet_that_is_late_for_want_of_etcd_gets_no_revision_blamed(node):
    def etcd_returns():
        node.world.etcd = True
        node.world.hung = False

    def etcd_goes():
        node.world.etcd = False
        node.world.hung = True
        node.at_step(Step.VERIFY, etcd_returns)

    node.at_step(Step.SWAP, etcd_goes)
    status = node.roll_out(GOOD)
    assert (status.trial.outcome, status.last_failure, status.ready) == (Outcome.INCONCLUSIVE, None, True)


def test_a_failure_names_the_entry_that_would_accept_it(node):
    failure = node.roll_out(faulty("harmful")).last_failure
    assert failure.risk.startswith("authorization-lost:")
    assert failure.risk in failure.errors[0]
    assert node.roll_out(faulty("exits-late")).last_failure.risk == ""
