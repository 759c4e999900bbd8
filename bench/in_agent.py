"""Times the checks of users and workloads against the running server, and prints the median seconds.

This runs in the agent's pod, from standard input, so it imports nothing of the benchmark. It changes nothing.
"""

import copy
import json
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

from lastgood.checks.credentials import CheckCredentials
from lastgood.checks.session import CheckSession
from lastgood.common.environment import read_environment
from lastgood.components.apiserver import own_errors
from lastgood.components.apiserver.admission.run import check_admission
from lastgood.components.apiserver.checks.run import run_checks
from lastgood.components.common.metrics import read_metrics
from lastgood.host.clock import Clock
from lastgood.host.files import HostFiles
from lastgood.node.agent.credentials import CredentialCollector
from lastgood.node.layout import NodeLayout
from lastgood.node.wiring.context import NodeContext
from lastgood.node.wiring.dry_run import inspector_for

_REPETITIONS = 3


def _seconds(work: Callable[[], object]) -> float:
    times = []
    for _ in range(_REPETITIONS):
        began = time.monotonic()
        work()
        times.append(time.monotonic() - began)
    return median(times)


def main() -> None:
    node, host = NodeContext.of_this_node(read_environment(NodeLayout), Clock()), HostFiles(Path("/host"))
    running = node.store.good().manifest
    candidate = copy.deepcopy(running)
    candidate.set_flags(running.flags | {"event-ttl": ["999m"]})
    change, address = host.change_of(running, {}, candidate, {}), running.address
    names = CheckCredentials(
        node_name=node.layout.node_name, namespace="lastgood-system", service_account="lastgood-agent"
    )
    credentials = CredentialCollector(names, node.component, node.store, host, node.clock).for_trial(
        running, candidate, ""
    )
    with_admission = credentials.changed(admission_settings=["--feature-gates"])
    baseline = run_checks(address, with_admission)
    assert baseline.admission, "the checks of admission did not run"
    assert baseline.admission.templates, f"no pod template was tried: {baseline.admission.compared}"

    def read_errors() -> None:
        assert read_metrics(address, credentials, own_errors.METRICS, 60), "the metrics could not be read"
        own_errors.logged_errors(node.kubelet.pods(running)[-1].log())

    def try_admission() -> None:
        for before in (None, baseline):
            with CheckSession(address, with_admission, before) as session:
                check_admission(session)

    inspection, errors = _seconds(lambda: inspector_for(node, host)(change)), _seconds(read_errors)
    unrelated = inspection + 2 * errors  # of the old server, and of the new one
    whole_round = _seconds(lambda: run_checks(address, credentials))
    times = {"unrelated": unrelated, "admission": unrelated + _seconds(try_admission), "round": whole_round}
    print(json.dumps(times))


if __name__ == "__main__":
    main()
