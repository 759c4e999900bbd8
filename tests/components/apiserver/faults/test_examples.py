"""The shipped key sequences, step by step, by the rules alone. The e2e tests run them on three nodes."""

import subprocess

import pytest
import yaml

from lastgood.api.args import flags
from lastgood.api.config import APIServerConfig
from lastgood.api.node import KeyRecord
from lastgood.components.apiserver.keys.usage import keys_of
from lastgood.components.apiserver.rules.evaluate import refusals
from tests.components.apiserver.faults import Configuration
from tests.components.apiserver.faults.rig import NODE, Rig
from tests.support.cluster import ROOT
from tests.support.pki import write_token_key

EXAMPLES = ROOT / "examples"


@pytest.mark.parametrize(
    ("sequence", "rule"), [("encryption", "encryption-key"), ("token-key", "token-key"), ("issuer", "issuer")]
)
def test_only_retiring_needs_consent_and_no_step_can_be_skipped(tmp_path, sequence, rule):
    rig = Rig(tmp_path)
    subprocess.run([EXAMPLES / "encryption/prepare.sh", tmp_path / "encryption"], check=True)
    (tmp_path / "token-key").mkdir()
    write_token_key(tmp_path / "token-key")

    def server(step):
        spec = APIServerConfig.model_validate(yaml.safe_load(step.read_text())).spec
        files = {
            n: (tmp_path / f.host_path.removeprefix("/root/")).read_text() for n, f in spec.files.items()
        }
        return rig.describe(rig.stage(Configuration(args=flags(spec.args), files=files)))

    steps = sorted((EXAMPLES / sequence).glob("*.yaml"))
    servers = [rig.describe({}), *map(server, steps)]
    ledger = []
    for number, step in enumerate(steps):
        running = servers[number]
        ledger += keys_of(running).writes
        fleet = {NODE: KeyRecord(running=keys_of(running), ledger=ledger)}
        entries = [refusal.entry for refusal in refusals(running, servers[number + 1], fleet, "x")]
        assert entries == ([f"drop-{rule}:x"] if "retire" in step.name else []), step.name
        if number + 1 < len(steps):
            assert refusals(running, servers[number + 2], fleet, "x"), f"{step.name} could be skipped"
