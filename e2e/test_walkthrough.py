"""docs/walkthrough.md works as written: each `sh` block runs, and prints the `text` block that follows it."""

import json
import re
import subprocess
from pathlib import Path
from typing import NamedTuple

import pytest

from testbed import PROJECT, QUICKEST, Cluster, condition, wait_for
from testbed.node import LIVE_MANIFEST, STORE

pytestmark = [pytest.mark.core, pytest.mark.rollouts, pytest.mark.fresh]

STALLED = 3  # the CLI's exit status


class Example(NamedTuple):
    commands: str
    output: str


def examples(page: str) -> list[Example]:
    found: list[Example] = []
    for language, text in re.findall(r"^```(sh|text)\n(.*?)^```$", page, re.DOTALL | re.MULTILINE):
        found.append(Example(text, "") if language == "sh" else found.pop()._replace(output=text))
    return found


def shows(printed: str, documented: str) -> bool:
    """Return whether the output holds the documented text. Spacing is ignored, and `...` matches anything."""
    parts = " ".join(documented.split()).split("...")
    return bool(re.search(".*".join(re.escape(part.strip()) for part in parts), " ".join(printed.split())))


class Terminal:
    """A reader's shell, in a folder that has the chart."""

    def __init__(self, cluster: Cluster, folder: Path) -> None:
        (folder / "charts").symlink_to(PROJECT / "charts")
        repository, tag = cluster.image.split(":")
        self._env = cluster.env | {"REPOSITORY": repository, "TAG": tag}
        self._folder, self._node_name = folder, cluster.node.name

    def follow(self, example: Example, exits: int = 0) -> None:
        command = ["sh", "-ec", example.commands]
        done = subprocess.run(
            command, cwd=self._folder, env=self._env, capture_output=True, text=True, timeout=400
        )
        assert done.returncode == exits, done.stdout + done.stderr
        printed = done.stdout.replace(self._node_name, "cp1")
        assert shows(printed, example.output), f"the page has\n{example.output}\nbut it printed\n{printed}"


def hand_back(cluster: Cluster) -> None:
    """Empty the spec. The next test's server-side apply would keep what a client-side apply has written."""
    cluster.configure({"rollout": QUICKEST})
    annotations = {"kubectl.kubernetes.io/last-applied-configuration": None}
    patch = {"metadata": {"annotations": annotations}, "spec": {"args": None}}
    cluster.kubectl("patch", "apiserverconfig/cluster", "--type=merge", f"--patch={json.dumps(patch)}")
    assert condition(cluster.settle(), "Ready").status == "True"


def test_installing_restarts_nothing_and_a_change_a_mistake_and_an_undo_go_as_documented(one_node, tmp_path):
    install, status, change, mistake, undo, history = examples((PROJECT / "docs/walkthrough.md").read_text())
    node, terminal = one_node.node, Terminal(one_node, tmp_path)
    server, manifest = node.server(), node.read(LIVE_MANIFEST)
    one_node.spoiled = True  # until it is handed back

    terminal.follow(install)
    one_node.await_agents()
    assert one_node.get("apiserverconfigs")["items"] == []
    assert one_node.server_node(node).status.current.number == 1
    wait_for("the server to be reported ready", lambda: one_node.server_node(node).status.ready)
    terminal.follow(status)

    # This is not on the page: an empty spec restarts nothing either. Its short soak stays, and saves time.
    adopted = one_node.roll_out({})
    one_node.kubectl("wait", "--for=condition=Ready", "apiserverconfig/cluster", "--timeout=10s")
    assert (adopted.latest_available_revision, adopted.ready_replicas) == (1, 1)
    assert node.last_known_good().startswith(f"{STORE}/revisions/1-")
    assert server is not None
    assert (node.server(), node.read(LIVE_MANIFEST)) == (server, manifest)

    terminal.follow(change)
    assert "--profiling=false" in node.server_args()
    assert one_node.server_node(node).status.trial.stand_in.startswith("used")
    changed = node.server()

    terminal.follow(mistake, exits=STALLED)
    assert node.server() == changed

    terminal.follow(undo)
    assert list(one_node.config().spec.args) == ["profiling"]
    assert node.server() == changed
    terminal.follow(history)

    hand_back(one_node)
    one_node.spoiled = False
