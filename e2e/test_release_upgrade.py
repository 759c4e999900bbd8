"""From a pinned release to this working tree and back, with the release's own image, chart and CLI."""

import json
import os
import shutil
import subprocess
import sys
from datetime import datetime

import pytest

from e2e.trials import assert_nothing_is_left, await_step, good
from lastgood.api.node import Outcome, Step
from testbed import NAMESPACE, PROJECT, Cluster, condition, image, run, wait_for
from testbed.traffic import traffic
from tests.compat.releases import RELEASES, Source

pytestmark = [pytest.mark.core, pytest.mark.kubeadm, pytest.mark.fresh]

FILES = {"files": {"note": {"content": "kept"}}}
SOAK_SECONDS = 60  # the upgrade must fit into it


class Installer:
    """Puts either the release or this working tree on a cluster."""

    def __init__(self, cluster: Cluster, source: Source, tag: str) -> None:
        self.cluster, self.source, self.image = cluster, source, f"{image.REPOSITORY}:{tag}"
        # The lab can install no other versions of the libraries than those that are pinned today.
        shutil.copytree(PROJECT / "requirements", source.root / "requirements", dirs_exist_ok=True)
        base = os.environ.get("PYTHON_BASE_IMAGE")
        options = [f"--build-arg=BASE_IMAGE={base}"] if base else []
        run("docker", "build", "--quiet", f"--tag={self.image}", *options, source.root, timeout=1200)
        cluster.load(self.image)

    def release(self) -> None:
        self._install(self.source.root, self.image)

    def today(self) -> None:
        self._install(PROJECT, self.cluster.image)

    def _install(self, root, name) -> None:
        repository, tag = name.split(":")
        self.cluster.helm(
            *("upgrade", "--install", "lastgood", root / "charts/lastgood", "--wait", "--timeout=3m"),
            *(f"--namespace={NAMESPACE}", "--create-namespace"),
            f"--set-string=image.repository={repository},image.tag={tag}",
        )
        wait_for(f"an agent of {name} to report", lambda: self._has_reported(name))

    def _has_reported(self, name) -> bool:
        pods = self.cluster.read(f"/api/v1/namespaces/{NAMESPACE}/pods")["items"]
        if {pod["spec"]["containers"][0]["image"] for pod in pods} != {name}:
            return False
        beat = self.cluster.server_node(self.cluster.node).status.last_heartbeat_time
        return any(
            beat and beat >= datetime.fromisoformat(container["state"]["running"]["startedAt"])
            for pod in pods
            for container in pod["status"].get("containerStatuses", [])
            if container["name"] == "agent" and "running" in container["state"]
        )

    def released_cli(self, *words: str, spec=None, exits=0) -> str:
        head = {"apiVersion": "lastgood.dev/v1alpha1", "kind": "APIServerConfig"}
        file = json.dumps(head | {"metadata": {"name": "cluster"}, "spec": spec})
        env = self.cluster.env | {"PYTHONPATH": self.source.environment["PYTHONPATH"]}
        command = [sys.executable, "-m", "lastgood.cli", *words]
        done = subprocess.run(command, input=file, env=env, capture_output=True, text=True, timeout=300)
        assert done.returncode == exits, done.stdout + done.stderr
        return done.stdout


@pytest.fixture(params=RELEASES, ids=str)
def install(request, one_node, tmp_path):
    return Installer(one_node, request.param.unpack(tmp_path), f"release-{request.param}")


def assert_the_released_cli_works(install):
    cli, proposed = install.released_cli, good(70) | FILES
    assert install.cluster.node.name in cli("status")
    assert "event-ttl" in cli("history")
    assert "unknown flag: --foo" in cli("logs", "3")
    assert "--event-ttl=70m" in cli("diff", "-f", "-", spec=proposed, exits=4)
    assert "Passed" in cli("check", "-f", "-", spec=proposed)


def test_an_upgrade_at_rest_or_in_mid_trial_restarts_nothing_and_fails_no_request(one_node, install):
    cluster, node = one_node, one_node.node
    install.release()
    cluster.roll_out(good(61) | FILES)
    cluster.stall({"args": {"foo": "bar"}})  # fails its pre-flight, and leaves a log
    revision = cluster.roll_out(good(61) | FILES).latest_available_revision
    server = node.server()

    with traffic(cluster) as clients:
        install.today()
        assert_the_released_cli_works(install)
        status = cluster.roll_out(good(61, soakSeconds=2) | FILES)  # so that today's operator must answer
        assert (status.latest_available_revision, node.server()) == (revision, server)

        install.release()
        assert node.server() == server
        cluster.configure(good(62, soakSeconds=SOAK_SECONDS) | FILES)
        await_step(node, Step.JUDGE)
        candidate = wait_for("the new server", lambda: (found := node.server()) != server and found)
        install.today()
        trial = cluster.server_node(node).status.trial
        assert trial.step is Step.JUDGE, "the trial ended before the upgrade did"
        status = cluster.settle()

    assert condition(status, "Ready").status == "True"
    ended = cluster.server_node(node).status.trial
    assert (ended.id, ended.outcome) == (trial.id, Outcome.PROMOTED)
    assert (status.latest_available_revision, node.server()) == (revision + 1, candidate)
    assert "--event-ttl=62m" in node.server_args()
    assert node.server_file("/etc/lastgood/note") == "kept"
    assert clients.record.problems() == []
    assert_nothing_is_left(cluster)
