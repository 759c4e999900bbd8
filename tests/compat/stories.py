"""What a release leaves on a node: at rest, and at the start and the last wait of each step of a trial."""

import json
import tempfile
from pathlib import Path
from unittest.mock import patch

from lastgood.checks.credentials import CheckCredentials, Credential, Etcd, Identity, Trust
from lastgood.node.store.journal_file import JournalFile
from lastgood.node.store.monitor_config import MonitorConfig
from tests.compat.frozen_node import ROOT, freeze, thaw
from tests.manifest.samples import UPGRADED, with_flag
from tests.node.model import ModelNode

SPEC = {
    "args": {"v": 2, "audit-policy-file": "/etc/lastgood/policy", "audit-log-path": "-"},
    "removeArgs": ["runtime-config"],
    "env": {"GOGC": 50},
    "resources": {"requests": {"cpu": "500m"}},
    "files": {"policy": {}, "key": {"secret": True}},
    "forceRedeploymentReason": "again",
}
CONTENTS = {"policy": b"rules: []\n", "key": b"key-of-the-secret-file"}

_TRIALS = {
    "good": ({"v": 3}, {}),
    "good, no stand-in": ({"v": 3}, {"standIn": "Never"}),
    "harmful": ({"fault": "harmful"}, {}),
    "exits, no stand-in": ({"fault": "exits-late"}, {"standIn": "Never"}),
}


def _at_rest(root: Path) -> dict[str, dict]:
    node, manifests, found = ModelNode(root), {}, {}

    def keep(name):
        status = json.loads(json.dumps(node.tend().wire()).replace(str(root), ROOT))
        found[name] = {"status": status, "node": freeze(node, manifests)}

    keep("adopted")
    assert node.roll_out(SPEC, CONTENTS).current.number == 2
    keep("promoted")
    node.roll_out({"args": {"fault": "exits-late"}})
    keep("fell back")
    node.layout.live.write_bytes(with_flag(node.layout.live.read_bytes(), b"--by-hand=1"))
    node.wait(80)
    keep("edited by hand")
    node.layout.live.write_bytes(UPGRADED)
    node.wait(80)
    keep("upgraded by kubeadm")
    return found


def _in_trial(node: ModelNode, args: dict, options: dict) -> dict[str, dict]:
    """Run a trial, and return the node at each moment together with the end that the trial then came to."""
    moments, manifests = {}, {}
    write, sleep = JournalFile.write, node.world.sleep

    def written(file, journal):
        write(file, journal)
        moments.setdefault(f"{journal.trial.step} begins", freeze(node, manifests))

    def waits(seconds):
        moments[f"{node.journal.read().trial.step} waits"] = freeze(node, manifests)
        sleep(seconds)

    node.number = 2
    node.ask(SPEC | {"args": SPEC["args"] | args}, CONTENTS, acceptRisks=["pods-refused:0123abcd"], **options)
    moments["Preflight begins"] = freeze(node, manifests)
    with patch.object(JournalFile, "write", written), patch.object(node.world, "sleep", waits):
        node.run_monitor()
    end = node.tend()
    assert (end.trial.outcome == "Promoted") == ("fault" not in args), end.trial.message
    ending = {"outcome": str(end.trial.outcome), "current": end.current.wire()}
    return {name: {"end": ending, "node": frozen} for name, frozen in moments.items()}


def _briefing() -> str:
    """Return a briefing with every field set. The model's own has no credentials."""
    credential = Credential(certificate="test certificate", token="test token")
    kit = CheckCredentials(
        node_name="cp",
        namespace="lastgood",
        service_account="agent",
        credentials=dict.fromkeys(Identity, credential),
        trusts=[Trust(name="cp", authority="test CA")],
        probes=["/livez"],
        balanced=True,
        etcd=Etcd(endpoints=["https://127.0.0.1:1"], authority="test CA", credential=credential),
    )
    return MonitorConfig(kit=kit, secrets=[b"test \xff\xfe"], log_format="json").model_dump_json(indent=2)


def record():
    """Return the frozen nodes and a briefing."""
    with tempfile.TemporaryDirectory() as folder:
        at_rest, in_trial = _at_rest(Path(folder, "rest")), {}
        for number, (story, (args, options)) in enumerate(_TRIALS.items()):
            node = thaw(at_rest["promoted"]["node"], Path(folder, str(number)))
            node.tend()
            in_trial |= {f"{story}: {name}": at for name, at in _in_trial(node, args, options).items()}
    return {"briefing": _briefing(), "at rest": at_rest, "in trial": in_trial}
