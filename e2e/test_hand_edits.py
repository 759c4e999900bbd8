"""Manifests that lastgood did not write, and the commands of docs/recovery.md."""

import json

import pytest
import yaml

from e2e.kubeadm import IMPATIENT, await_drift, documented, edit_by_hand, with_flag
from e2e.trials import await_text
from lastgood.api.node import DriftState
from testbed import QUICK, wait_for
from testbed.node import LIVE_MANIFEST, MANIFESTS, STORE

pytestmark = pytest.mark.kubeadm


def quiet(**args):
    return {"args": {"profiling": False} | args, "rollout": QUICK}


def hold(cluster):
    return cluster.server_node(cluster.node).status.hold


def test_a_broken_edit_is_kept_aside_and_undone_and_a_stray_copy_holds_the_node(one_node):
    node = one_node.node
    one_node.install(IMPATIENT)

    edit_by_hand(node, with_flag("--typo=1"))

    assert await_drift(one_node, DriftState.SET_ASIDE).changes == ["added --typo=1"]
    assert "--typo=1" in node.sh(f"cat {STORE}/set-aside/*")
    assert "--typo=1" not in node.server_args()

    node.write(f"{MANIFESTS}/kube-apiserver.yaml.bak", "metadata: {name: kube-apiserver}\n")
    wait_for("the hold", lambda: "kube-apiserver.yaml.bak" in hold(one_node))
    server = node.server()
    one_node.configure(quiet())
    wait_for("the status to name it", lambda: "yaml.bak" in one_node.config().status.model_dump_json())
    assert (node.server(), node.trial_pods()) == (server, [])
    node.run("rm", f"{MANIFESTS}/kube-apiserver.yaml.bak")
    one_node.roll_out(quiet())


def test_with_the_api_down_after_a_reboot_one_command_restores_a_revision(one_node):
    node = one_node.node
    older = one_node.config().status.latest_available_revision
    one_node.roll_out(quiet())
    node.write(LIVE_MANIFEST, with_flag("--typo=1")(node.read(LIVE_MANIFEST)))
    node.reboot()
    wait_for(
        "the broken server", lambda: node.sh("grep -rl 'unknown flag: --typo' /var/log/pods", check=False)
    )

    listing = node.sh(documented("recovery.md", "restore$"))
    assert [line.split()[0] for line in listing.splitlines() if "last-known-good" in line] == [str(older + 1)]
    node.sh(f"REVISION={older}; {documented('recovery.md', 'restore .+')}")

    wait_for("the hold", lambda: "restored by hand" in hold(one_node), 180)
    assert "--profiling=false" not in node.server_args()
    one_node.roll_out(quiet(v=1))
    assert {"--profiling=false", "--v=1"} <= set(node.server_args())


def test_with_the_off_switch_a_broken_edit_stays_and_the_script_still_finds_the_way_back(one_node):
    node, one_node.spoiled = one_node.node, True
    one_node.install({"drift": IMPATIENT["drift"] | {"restore": False}})
    number = one_node.config().status.latest_available_revision

    edit_by_hand(node, with_flag("--typo=1"))

    await_text(node, f"{STORE}/journal.json", "drift.restore is off")
    assert "--typo=1" in node.read(LIVE_MANIFEST)
    node.sh(f"REVISION={number}; {documented('recovery.md', 'restore .+')}")
    wait_for("the server", node.server_ready)
    assert "--typo=1" not in node.server_args()


def as_another_tool_writes_it(text, sidecar_image):
    pod = yaml.safe_load(text)
    server = pod["spec"]["containers"][0]
    flags = [*server["command"][1:], "--event-ttl=2h"]
    server.update(command=["kube-apiserver"], args=[word for flag in flags for word in spaced(flag)])
    pod["metadata"]["annotations"]["example.com/kept"] = "2031-01-01"
    pod["spec"]["containers"].insert(
        0, {"name": "beside", "image": sidecar_image, "command": ["sleep", "infinity"]}
    )
    pod["spec"]["terminationGracePeriodSeconds"] = 3
    return json.dumps(pod, indent="\t")


def spaced(flag):
    return flag.split("=", 1) if flag.startswith(("--event-ttl=", "--etcd-")) else [flag]


def test_a_working_edit_in_any_spelling_is_reported_adopted_and_built_on(one_node):
    node, one_node.spoiled = one_node.node, True
    one_node.install(IMPATIENT)

    edit_by_hand(node, lambda text: as_another_tool_writes_it(text, one_node.image))

    changes = await_drift(one_node, DriftState.ADOPTED).changes
    assert {"added --event-ttl=2h", "added spec.containers"} <= set(changes)
    one_node.roll_out(quiet() | {"rollout": {"standIn": "Always"}})
    assert "--event-ttl 2h" in " ".join(node.server_args())
    assert "--profiling=false" in node.server_args()
    pod = yaml.safe_load(node.read(LIVE_MANIFEST))
    assert pod["metadata"]["annotations"]["example.com/kept"] == "2031-01-01"
    assert pod["spec"]["containers"][0]["name"] == "beside"
