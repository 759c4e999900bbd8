"""The scheduler's rules, which read its configuration file. Numbers are cases of docs/checks.md."""

import subprocess

import pytest
import yaml

from lastgood.checks.lease import Election
from lastgood.components.common.documents import seconds_of
from lastgood.components.scheduler import configuration
from lastgood.components.scheduler.rules import SchedulerRules
from tests.components.elected.samples import ids, only, scheduler
from tests.support.cluster import Cluster
from tests.support.process import free_port
from tools import binaries

NO_FLAG = {"leader-elect": None}
OTHER = {"leaderElection": {"resourceName": "other"}}
OFF = {"leaderElection": {"leaderElect": False}}
START = """\
apiVersion: kubescheduler.config.k8s.io/v1
kind: KubeSchedulerConfiguration
clientConnection: {kubeconfig: KUBECONFIG}
"""
FULL = f"""{START}\
leaderElection:
  resourceName: other  # not the usual
  renewDeadline: 0m4s
profiles:
- schedulerName: default-scheduler
- schedulerName: batch
"""


@pytest.mark.parametrize(
    ("args", "file", "risk", "phrase"),
    [
        ({}, OTHER, "second-leader", "it would compete for the Lease kube-system/other"),  # 14
        ({}, {"leaderElection": {"resourceNamespace": "x"}}, "second-leader", "Lease x/kube-scheduler"),
        (NO_FLAG, OFF, "second-leader", "leader election would be off"),
        ({"leader-elect": False}, {"leaderElection": {"leaderElect": True}}, "second-leader", "would be off"),
        ({}, {"leaderElection": {"renewDeadline": "3s"}}, "short-renew-deadline", "of 3 s"),
        (
            {},
            {"clientConnection": {"qps": 100}},
            "no-kubeconfig",
            "kubeconfig to /scheduler.conf in the file",
        ),
        ({"config": "/not/readable.yaml"}, None, "unreadable-file", "--config=/not/readable.yaml"),
    ],
)
def test_a_harmful_change_is_refused(args, file, risk, phrase):
    assert phrase in only(SchedulerRules().risks(scheduler(), scheduler(args, file)), risk)


@pytest.mark.parametrize(
    ("running", "candidate"),
    [
        (scheduler(), scheduler(NO_FLAG, {"percentageOfNodesToScore": 50})),
        (scheduler(), scheduler({}, OFF)),  # kubeadm's flag wins
        (scheduler(), scheduler({"leader-elect-resource-name": "kube-scheduler"}, OTHER)),
        (scheduler({"leader-elect-resource-name": "other"}), scheduler({}, OTHER)),
        (scheduler(), scheduler({"master": "https://127.0.0.1:1"}, {"clientConnection": {}})),
        (scheduler({"config": "/not/readable.yaml"}), scheduler({"config": "/not/readable.yaml", "v": 2})),
        # The pre-flight's own error is the better one.
        *((scheduler(), scheduler({}, bad)) for bad in (b"", b"[", b"- a", b"\xff", {"leaderElection": 1})),
    ],
)
def test_a_harmless_change_is_not_refused(running, candidate):
    assert ids(SchedulerRules().risks(running, candidate)) == []


@pytest.mark.parametrize(
    ("text", "encoding", "args"),
    [
        pytest.param(START + "profiles: [{}]", "utf-8", {}, id="defaults"),
        pytest.param(FULL.replace("\n", "\r\n"), "utf-8-sig", {}, id="BOM and CRLF"),
        pytest.param(FULL, "utf-16", {}, id="UTF-16"),
        pytest.param(
            f"# ours\n---\n{FULL}---\nleaderElection: {{leaderElect: no}}", "utf-8", NO_FLAG, id="two"
        ),
        pytest.param(START + "leaderElection: {leaderElect: n}", "utf-8", NO_FLAG, id="off"),
        pytest.param(START + "leaderElection: {leaderElect: false}", "utf-8", {}, id="on by flag"),
        pytest.param(FULL, "utf-8", {"leader-elect-renew-deadline": "7s"}, id="flag and file"),
        pytest.param(
            START + "leaderElection: {renewDeadline: 0s, retryPeriod: 0s, resourceName: ''}",
            "utf-8",
            {},
            id="zero",
        ),
    ],
)
def test_the_file_is_read_as_the_real_scheduler_reads_it(tmp_path, text, encoding, args):
    cluster = Cluster(tmp_path)  # only for its PKI: no etcd and no server runs
    kubeconfig = cluster.kubeconfig(f"127.0.0.1:{free_port()}", cluster.admin)
    file, resolved = tmp_path / "config.yaml", tmp_path / "resolved.yaml"
    file.write_bytes(text.replace("KUBECONFIG", str(kubeconfig)).encode(encoding))
    config = scheduler(args, file.read_bytes())
    own = {"config": [file], "write-config-to": [resolved], "secure-port": [0]}
    words = [f"--{name}={value}" for name, values in (config.flags | own).items() for value in values]
    subprocess.run([binaries.path("kube-scheduler"), *words], check=True, capture_output=True, env={})

    real = yaml.safe_load(resolved.read_text())
    its = real["leaderElection"]
    election = Election(
        name=its["resourceName"],
        namespace=its["resourceNamespace"],
        renew_deadline_seconds=seconds_of(its["renewDeadline"]),
        retry_seconds=seconds_of(its["retryPeriod"]),
    )
    assert configuration.election(config) == (election if its["leaderElect"] else None)
    assert configuration.profiles(config) == [each["schedulerName"] for each in real["profiles"]]
    used = configuration.SchedulerInputs().kubeconfig(config, config.files.get)
    assert used.path == real["clientConnection"]["kubeconfig"]
