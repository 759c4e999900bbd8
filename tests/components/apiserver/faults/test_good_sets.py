"""The good sets on plain processes: no rule refuses one, and no check finds a harm."""

import json
import subprocess

import pytest

from lastgood.api.args import flags
from lastgood.api.config import ConfigSpec
from lastgood.api.node import KeyRecord
from lastgood.checks.results import find_regression
from lastgood.components.apiserver.checks.run import run_checks
from lastgood.components.apiserver.keys.usage import keys_of
from lastgood.components.apiserver.readiness import check_ready
from lastgood.components.apiserver.rules.evaluate import refusals
from tests.components.apiserver.faults import Configuration
from tests.components.apiserver.faults.good_sets import GOOD_SETS, encrypts
from tests.components.apiserver.faults.rig import NODE, Rig, Trial, address
from tests.support.already_broken import BROKEN, GROUP_VERSION, NAMESPACE
from tests.support.cluster import ROOT
from tests.support.waiting import eventually

# The rig's servers listen on a loopback address, which the Service `kubernetes` cannot hold.
SET_BY_THE_RIG = ("bind-address", "endpoint-reconciler-type")


def configuration(document, folder):
    """Return a spec as flags and files, with the node's paths moved into the folder."""
    spec = ConfigSpec.model_validate(document)
    args = {name: values for name, values in flags(spec.args).items() if name not in SET_BY_THE_RIG}
    if "audit-log-path" in args:
        args["audit-log-path"] = str(folder / "audit.log")
    files = {
        name: source.content or (folder / source.host_path.removeprefix("/root/")).read_text()
        for name, source in spec.files.items()
    }
    return Configuration(args=args | dict.fromkeys(spec.remove_args), files=files)


@pytest.fixture(params=GOOD_SETS)
def change(request, tmp_path):
    """Return the configurations before and after a set is applied."""
    subprocess.run([ROOT / "examples/encryption/prepare.sh", tmp_path / "encryption"], check=True)
    with_key = Configuration(
        args={"encryption-provider-config": "/etc/lastgood/keys.yaml"},
        files={"keys.yaml": (tmp_path / "encryption/1-add-key.yaml").read_text()},
    )
    spec = GOOD_SETS[request.param]
    return with_key if encrypts(spec) else Configuration(), configuration(spec, tmp_path)


def test_no_rule_refuses_a_good_set(change, tmp_path):
    rig = Rig(tmp_path / "rig")
    running, candidate = (rig.describe(rig.stage(each)) for each in change)
    keys = keys_of(running)
    assert refusals(running, candidate, {NODE: KeyRecord(running=keys, ledger=keys.writes)}, "x") == []


def is_broken(server):
    config_maps = f"/api/v1/namespaces/{NAMESPACE}/configmaps?dryRun=All"
    write = server.api.request("POST", config_maps, {"metadata": {"name": "any"}})
    return (write.status, server.api.request("GET", f"/apis/{GROUP_VERSION}").status) == (500, 503)


@pytest.mark.slow
def test_no_check_stops_a_good_set_even_beside_what_was_already_broken(change, tmp_path):
    before, after = change
    with Rig(tmp_path / "rig") as rig:
        trial = Trial(rig, before)
        candidate = rig.launch(rig.stage(after))
        candidate.wait_until(lambda: check_ready(address(candidate), trial.credentials).ok, "it is ready")

        def harm():
            old = run_checks(trial.address, trial.credentials)
            return find_regression(old, run_checks(address(candidate), trial.credentials, old))

        assert harm() is None

        objects = json.dumps({"apiVersion": "v1", "kind": "List", "items": BROKEN})
        trial.running.kubectl("create", "--filename=-", stdin=objects).check_returncode()
        eventually(lambda: is_broken(trial.running) and is_broken(candidate), "both servers see the breakage")
        assert harm() is None
