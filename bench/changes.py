"""The changes that are measured, made by hand and through lastgood.

The hand edit models an ideal admin, who restores the old manifest as soon as the error is in the log, or
once the server has been unready for as long as lastgood would wait.
"""

import itertools
import json
import time
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime

import yaml

from bench.faults import injected
from bench.results import Timing
from bench.scenarios import Change, Fault, Method, Scenario
from lastgood.api.config import ConfigStatus, FailureReason
from lastgood.api.node import Step, TrialReport
from testbed import Cluster
from testbed.clients import endpoint_of
from testbed.cluster import condition, config_object, ended
from testbed.node import CONTROLLERS, LIVE_MANIFEST, controller_restarts
from testbed.probe import FAILURES
from testbed.shell import wait_for
from testbed.traffic import Traffic

SOAK_SECONDS = 1
LONG_SOAK_SECONDS = 12  # a lost stand-in that nobody notices must cost far more than the target
STARTUP_SECONDS = 15
_ROLLOUT_SECONDS = 600  # on a busy node, lastgood stretches its deadlines and may try again
# Only logs newer than the manifest count: an earlier run's log has the same error.
_AWAIT_UNKNOWN_FLAG = """
until find /var/log/pods/*/kube-apiserver -name '*.log' -newer "$1" -exec cat {} + | grep -q "unknown flag"
do sleep 0.2; done
"""
_POLL_SECONDS = 0.2
_POLLS_PER_TRIAL_READ = 5
_FAILURES = {
    Change.GOOD: None,
    Change.EXITS: FailureReason.FELL_BACK,
    Change.NEVER_READY: FailureReason.FELL_BACK,
    Change.REFUSED: FailureReason.PREFLIGHT_FAILED,
}


def rollout_options(scenario: Scenario) -> dict[str, object]:
    """Return what a scenario sets in spec.rollout. All else has its default."""
    options: dict[str, object] = {"soakSeconds": _soak_seconds(scenario)}
    if scenario.method is Method.NO_STAND_IN:
        options["standIn"] = "Never"
    if scenario.change is Change.EXITS:
        options["preflight"] = False  # which would refuse it with no swap at all
    if scenario.change is Change.NEVER_READY:
        options["startupTimeoutSeconds"] = STARTUP_SECONDS
    return options


def _soak_seconds(scenario: Scenario) -> int:
    loses_stand_in = scenario.fault in (Fault.STAND_IN_STOPPED, Fault.STAND_IN_KILLED)
    return LONG_SOAK_SECONDS if loses_stand_in else SOAK_SECONDS


class Changes:
    def __init__(self, cluster: Cluster) -> None:
        self._cluster, self._endpoint = cluster, endpoint_of(cluster)
        self._numbers = itertools.count(1)

    def measure(self, scenario: Scenario, clients: Traffic) -> Timing:
        """Make one change, wait until the cluster has recovered, and return the change's times."""
        restarts = controller_restarts(self._cluster.node)
        trials: list[TrialReport] = []
        with injected(self._cluster, scenario.fault) as injection:
            if scenario.method is Method.HAND:
                start, finished = self._by_hand(scenario.change), time.time()
            else:
                start, finished, trials = self._by_lastgood(scenario)
            clients.await_calm()
        self._await_controllers(finished)
        clients.await_pods()
        return Timing(
            start=start,
            finished=finished,
            calm=time.time(),
            soak_seconds=0 if scenario.method is Method.HAND else _soak_seconds(scenario),
            restarts=controller_restarts(self._cluster.node) - restarts,
            trials=trials,
            evidence=injection.evidence,
            rescued=injection.rescued,
        )

    def _await_controllers(self, since: float) -> None:
        """Wait until both controllers hold their leases again, so that the next change can cost them one."""
        node = self._cluster.node
        if not all(node.processes(f"[^ ]*{name} .*") for name in CONTROLLERS):
            node.restart_kubelet()  # which forgets their back-off: it doubles with each outage
        self._wait("the controllers to lead", lambda: all(self._leads(name, since) for name in CONTROLLERS))

    def _args(self, change: Change) -> dict[str, str]:
        """Return the flags for a change. They differ each time, so that each change restarts the server."""
        good = {"event-ttl": f"{60 + next(self._numbers)}m"}
        return (
            good
            | {
                Change.GOOD: {},
                Change.EXITS: {"foo": "bar"},
                Change.REFUSED: {"foo": "bar"},
                Change.NEVER_READY: {"feature-gates": "MutatingAdmissionPolicy=true"},  # without its API
            }[change]
        )

    def _by_hand(self, change: Change) -> float:
        node = self._cluster.node
        before = node.read(LIVE_MANIFEST)
        edited = yaml.safe_load(before)
        flags = [f"--{name}={value}" for name, value in self._args(change).items()]
        edited["spec"]["containers"][0]["command"] += flags  # of a repeated flag, the last one counts
        start = time.time()
        node.write(LIVE_MANIFEST, yaml.safe_dump(edited))
        self._wait("the old server to close its port", lambda: self._readyz() is None)
        if change is Change.EXITS:
            node.sh(_AWAIT_UNKNOWN_FLAG, LIVE_MANIFEST)
        elif change is Change.NEVER_READY:
            self._wait("the new server to answer", self._readyz)
            time.sleep(STARTUP_SECONDS)
            assert self._readyz() != 200, "the server that should never get ready did"
        if change is not Change.GOOD:
            node.write(LIVE_MANIFEST, before)
        self._wait("the server to be ready", lambda: self._readyz() == 200)
        return start

    def _by_lastgood(self, scenario: Scenario) -> tuple[float, float, list[TrialReport]]:
        """Return when the spec was applied, when the status was final, and the trials in between."""
        cluster, polls = self._cluster, itertools.count()
        earlier = cluster.server_node(cluster.node).status.trial
        trials: dict[str, TrialReport] = {}

        def trial_is_done() -> bool:
            trial = cluster.server_node(cluster.node).status.trial
            if not trial or (earlier and trial.id == earlier.id):
                return False
            trials[trial.id] = trial
            return trial.step is Step.DONE

        def final_status() -> ConfigStatus | None:
            if next(polls) % _POLLS_PER_TRIAL_READ == 0:
                trial_is_done()  # a retry replaces the report of the trial before it
            return ended(cluster.config())

        config = config_object({"args": self._args(scenario.change), "rollout": rollout_options(scenario)})
        start = time.time()
        # Not `cluster.configure`, which sends a List. To validate one, kubectl downloads the schema of every
        # type, and that time would count as lastgood's.
        cluster.kubectl("apply", "--server-side", "--force-conflicts", "-f", "-", stdin=json.dumps(config))
        status = wait_for("Ready or Stalled", final_status, _ROLLOUT_SECONDS, _POLL_SECONDS)
        finished = time.time()
        _expect(status, _FAILURES[scenario.change])
        self._wait("the trial to clean up", trial_is_done)
        return start, finished, list(trials.values())

    def _leads(self, name: str, since: float) -> bool:
        lease = self._cluster.read(f"/apis/coordination.k8s.io/v1/namespaces/kube-system/leases/{name}")
        return datetime.fromisoformat(lease["spec"]["renewTime"]).timestamp() > since

    def _readyz(self) -> int | None:
        with suppress(*FAILURES):
            return self._endpoint.get("/readyz")[0]
        return None

    @staticmethod
    def _wait(what: str, look: Callable[[], object]) -> None:
        wait_for(what, look, 300, _POLL_SECONDS)


def _expect(status: ConfigStatus, failure: FailureReason | None) -> None:
    """Assert that the rollout ended with this failure, or as Ready if there is none."""
    (node,) = status.node_statuses
    if failure:
        as_expected = (node.last_failed_revision, node.last_failed_reason) == (
            status.latest_available_revision,
            failure,
        )
    else:
        as_expected = condition(status, "Ready").status == "True"
    assert as_expected, f"expected {failure or 'Ready'}: {condition(status, 'Stalled').message}"
