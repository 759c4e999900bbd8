"""What is read from the log. The real programs are aimed at a closed port; other lines are client-go's."""

import pytest

from lastgood.components.elected import log
from tests.support.cluster import Cluster, arguments
from tests.support.process import Process, free_port
from tests.support.waiting import eventually
from tools import binaries

ERROR = "E0101 10:00:00.000000       1 leaderelection.go:436] "
INFO = "I0101 10:00:00.000000       1 leaderelection.go:297] "
FORBIDDEN = 'leases.coordination.k8s.io "kube-scheduler" is forbidden'
RACE = "the object has been modified; please apply your changes to the latest version and try again"


@pytest.fixture
def start(tmp_path):
    cluster, started = Cluster(tmp_path), []  # only for its PKI: no etcd and no server runs
    kubeconfig = cluster.kubeconfig(f"127.0.0.1:{free_port()}", cluster.admin)

    def start(program, flags):
        words = arguments({"kubeconfig": str(kubeconfig), "secure-port": "0"} | flags)
        started.append(Process([str(binaries.path(program)), *words], tmp_path / "log"))
        started[-1].spawn()
        return started[-1]

    yield start
    for process in started:
        process.kill()


@pytest.mark.parametrize("log_format", ["text", "json"])
def test_a_controller_manager_without_an_api_has_accepted_its_flags_and_says_why_it_waits(start, log_format):
    process = start("kube-controller-manager", {"logging-format": log_format})
    process.wait_until(lambda: log.lease_error(process.log().splitlines()), "it fails to read its Lease")
    lines = process.log().splitlines()
    assert "connection refused" in log.lease_error(lines)
    assert log.has_accepted_config(lines)
    assert not log.lost_leadership(lines)


@pytest.mark.parametrize(
    ("program", "flags", "last_words", "accepted"),
    [
        ("kube-scheduler", {"write-config-to": "/dev/null"}, "Wrote configuration", True),
        (
            "kube-scheduler",
            {"write-config-to": "/dev/null", "feature-gates": "No=true"},
            "unrecognized",
            False,
        ),
        # The rules leave these to the pre-flight.
        ("kube-controller-manager", {"node-monitor-grace-period": "10"}, "missing unit", False),
        (
            "kube-controller-manager",
            {
                f"cluster-signing-{of}{part}-file": "/ca"
                for of in ("", "kubelet-client-")
                for part in ("cert", "key")
            },
            "at the same time",
            False,
        ),
    ],
)
def test_the_end_of_a_pre_flight_is_told_from_a_refusal(start, program, flags, last_words, accepted):
    process = start(program, flags)
    eventually(lambda: not process.running, "it exits")
    lines = process.log().splitlines()
    assert last_words in process.log()
    assert (log.exited_after_accepting_config(lines), log.has_accepted_config(lines)) == (accepted, False)


@pytest.mark.parametrize(
    ("lines", "error"),
    [
        ([f"error retrieving resource lock kube-system/kube-scheduler: {FORBIDDEN}"], "is forbidden"),
        (
            ['"Error retrieving lease lock" err="Unauthorized" lock="kube-system/kube-scheduler"'],
            "Unauthorized",
        ),
        (['error initially creating leader election record: namespaces "typo" not found'], "not found"),
        (['"Error initially creating lease lock" err="namespaces \\"typo\\" not found"'], "not found"),
        ([f"Failed to update lock: {each}" for each in (FORBIDDEN, "timeout", RACE)], "lock: timeout"),
        (['"Failed to update lease" err="Unauthorized"'], "Unauthorized"),
    ],
)
def test_the_latest_error_about_the_lease_is_found(lines, error):
    assert log.lease_error([ERROR + line for line in lines]).endswith(error)


@pytest.mark.parametrize(
    "line",
    [
        f"Failed to update lock: {RACE}",
        'error initially creating leader election record: leases "kube-scheduler" already exists',
        "Failed to update lock optimistically: timeout, falling back to slow path",
        '"Failed to watch" err="Unauthorized"',
    ],
)
def test_a_lost_race_is_no_error_about_the_lease(line):
    assert log.lease_error([ERROR + line]) == ""


@pytest.mark.parametrize(
    ("lines", "lost"),
    [
        ([ERROR + '"leaderelection lost"'], True),
        ([INFO + "failed to renew lease kube-system/kube-scheduler", ERROR + '"Leaderelection lost"'], True),
        (['{"ts":1767261600000.0,"caller":"app/server.go:320","msg":"Leaderelection lost"}'], True),
        ([ERROR + '"Error starting controllers" err="no range"', ERROR + '"leaderelection lost"'], False),
        ([INFO + "failed to renew lease kube-system/kube-scheduler"], False),
    ],
)
def test_an_exit_over_the_lease_is_told_from_a_crash(lines, lost):
    assert log.lost_leadership(lines) is lost
