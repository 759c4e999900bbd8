"""`make demo`: a good change and a bad one on a new kind cluster, told as they happen."""

import sys
import textwrap
import threading
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import yaml
from rich.console import Console

from lastgood.api.config import ConfigStatus
from lastgood.api.node import Step, TrialReport
from testbed import PROJECT, Cluster, CommandFailed, Shape, condition, wait_for
from testbed.cluster import ended
from testbed.kind import NotOurs
from tools.binaries import Unavailable

STORY = {
    Step.PREFLIGHT: "pre-flight on a spare port, cut off from etcd",
    Step.STAND_IN: "starting a stand-in, to answer meanwhile",
    Step.SWAP: "swapping the manifest",
    Step.JUDGE: "judging: up, ready, and serving the same clients?",
    Step.PROMOTE: "promoting it to last known good",
    Step.FALL_BACK: "it failed: the node falls back by itself",
    Step.VERIFY: "verifying the restored server",
    Step.CLEAN_UP: "handing clients back and cleaning up",
    Step.DONE: "done",
}

SHOWN = 5  # rows of the coverage, so that the fallback stays on the screen

console = Console(highlight=False, markup=False)


def heading(text: str) -> None:
    console.print(f"\n{text}", style="bold")


def say(text: str, style: str = "") -> None:
    for line in text.splitlines():
        wrapped = textwrap.fill(
            line, console.width, initial_indent="  ", subsequent_indent=" " * 8, break_on_hyphens=False
        )
        console.print(wrapped, style=style)


@contextmanager
def client(cluster: Cluster) -> Iterator[None]:
    """Send ten requests a second during the block, with no retry, and then print how many failed."""
    answered = Counter[bool]()
    stop = threading.Event()

    def ask() -> None:
        while not stop.wait(0.1):
            try:
                cluster.read("/api/v1/namespaces/default")
                answered[True] += 1
            except CommandFailed:
                answered[False] += 1

    thread = threading.Thread(target=ask)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()
    say(f"Meanwhile a client made {answered.total()} requests, and {answered[False]} failed.")


def change(cluster: Cluster, spec: dict[str, Any], expected: str) -> ConfigStatus:
    """Apply a spec, print each step of its trial, and return the final status.

    Exit unless the condition `expected` is true in the end.
    """
    earlier = cluster.server_node(cluster.node).status.trial
    # Every trial passes through the pre-flight step, also when nothing is started in it.
    told = set() if spec["rollout"].get("preflight", True) else {Step.PREFLIGHT}

    def tell(trial: TrialReport | None) -> None:
        if trial and not (earlier and trial.id == earlier.id) and trial.step not in told:
            told.add(trial.step)
            say(f"{time.monotonic() - start:3.0f} s  revision {trial.revision.number}: {STORY[trial.step]}")

    def follow() -> ConfigStatus | None:
        outcome = ended(cluster.config())
        tell(cluster.server_node(cluster.node).status.trial)
        return outcome

    with client(cluster):
        start = time.monotonic()
        cluster.configure(spec)
        status = wait_for("the rollout to end", follow, timeout=400, every=0.2)
        for state in status.conditions:
            if state.type in ("Ready", "Stalled") and state.status == "True":
                say(f"{state.type}: {state.message}", "green" if state.type == "Ready" else "yellow")
    if condition(status, expected).status != "True":
        sys.exit(f"The demo expected {expected}. The cluster is still there: {cluster.kubeconfig}")
    return status


def show_coverage(cluster: Cluster) -> None:
    wait_for("the coverage", lambda: any(server.ready for server in cluster.coverage().servers))
    coverage = cluster.coverage()
    for server in coverage.servers:
        say(f"{server.name} at {server.address} runs {server.version}")
    say(f"{'GROUP/VERSION':<34}TYPES  SERVED BY")
    for served in coverage.group_versions[:SHOWN]:
        say(f"{served.group_version:<34}{len(served.resources):>5}  {', '.join(served.served_by)}")
    say(f"and {len(coverage.group_versions) - SHOWN} more")
    for state in coverage.conditions:
        say(f"{state.type}={state.status}: {state.message}")


def main() -> None:
    cluster = Cluster(Shape(), "lastgood-demo")
    heading("1. Creating a kind cluster with one control-plane node, and building the image")
    cluster.start()

    heading("2. Installing the chart")
    before = cluster.servers()
    cluster.install()
    say(f"The API server is {'still the same' if cluster.servers() == before else 'a new'} process.")

    heading("3. A good change: examples/audit-logging.yaml")
    good = yaml.safe_load((PROJECT / "examples/audit-logging.yaml").read_text())["spec"]
    good["rollout"] = {"soakSeconds": 5}
    change(cluster, good, "Ready")
    audit_log = cluster.node.read(good["args"]["audit-log-path"])
    say(f"The audit log has {len(audit_log.splitlines())} events so far.")

    heading("4. A bad change: `foo: bar` in args")
    say("Pre-flight would refuse this with no restart. It is off here, to show a real fallback.")
    bad = good | {"args": good["args"] | {"foo": "bar"}, "rollout": good["rollout"] | {"preflight": False}}
    status = change(cluster, bad, "Stalled")
    say(
        yaml.safe_dump({"nodeStatuses": status.wire()["nodeStatuses"]}, sort_keys=False, width=1000).strip(),
        "dim",
    )

    heading("5. Which server serves which type")
    show_coverage(cluster)

    heading("The cluster is yours to try, and to delete")
    kubeconfig = cluster.kubeconfig.relative_to(PROJECT)
    for command in ("status", "undo --watch", "certs", "eject --watch"):
        console.print(f"  e2e/run lastgood --kubeconfig {kubeconfig} {command}", soft_wrap=True)
    console.print(
        f"  e2e/run kind delete cluster --name {cluster.name} --kubeconfig {kubeconfig}", soft_wrap=True
    )


if __name__ == "__main__":
    try:
        main()
    except (CommandFailed, NotOurs, TimeoutError, Unavailable) as error:
        sys.exit(f"The demo stopped: {error}")
