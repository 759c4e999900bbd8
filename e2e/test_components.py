"""kube-controller-manager and kube-scheduler on one node: changes, order, hand edits and the way out."""

import json

import pytest
import yaml

from e2e.kubeadm import IMPATIENT, documented
from e2e.trials import assert_nothing_is_left, await_step
from lastgood.api.node import DriftState, Outcome, Step
from testbed import PROJECT, QUICK, condition, run, wait_for
from testbed.node import MONITOR, STORE
from testbed.traffic import traffic

pytestmark = pytest.mark.components

EXAMPLES = PROJECT / "examples/control-plane"
GATE = "DRADeviceTaints=true"


def last_trial(component):
    return component.config().status.node_statuses[0].last_trial


def apply_example(cluster, components, name):
    """Apply an example, wait until each of its configs is Ready, and return their statuses."""
    file = EXAMPLES / f"{name}.yaml"
    cluster.kubectl("apply", "--server-side", "--force-conflicts", f"--filename={file}")
    kinds = {each["kind"] for each in yaml.safe_load_all(file.read_text())}
    statuses = [cluster.settle(timeout=1200)]
    statuses += [each.settle(timeout=1200) for each in components if each.kinds.config.__name__ in kinds]
    for status in statuses:
        assert condition(status, "Ready").status == "True", condition(status, "Stalled").message
    return statuses


def trial_times(cluster, components):
    """Return when each component's latest trials began and ended on any node: the API server's first."""
    nodes = [cluster.server_nodes(), *(each.nodes() for each in components)]
    return [[(each.status.trial.start_time, each.status.trial.step_time) for each in own] for own in nodes]


@pytest.mark.core
def test_a_candidate_must_lead_and_work_and_one_that_does_not_is_undone(one_node, manager, scheduler):
    node, server = one_node.node, one_node.node.server()
    untouched = (
        scheduler.processes(),
        [],
        node.exists(scheduler.store),
    )  # an earlier test may have left that

    manager.roll_out({"args": {"concurrent-deployment-syncs": 6}})

    assert "--concurrent-deployment-syncs=6" in manager.args(node)
    assert (last_trial(manager).checks_run, last_trial(manager).checks_not_run) == (6, [])
    assert (scheduler.processes(), scheduler.nodes(), node.exists(scheduler.store)) == untouched

    stalled = manager.stall({"args": {"controllers": "*,tokencleaner"}, "rollout": {"preflight": False}})

    assert stalled.reason == "OperandFailedFallback"
    assert "it does not run bootstrap-signer-controller" in stalled.message
    assert "--concurrent-deployment-syncs=6" in manager.args(node)
    assert manager.await_leader() == node.name
    assert node.server() == server
    assert_nothing_is_left(one_node)


def test_a_config_that_changes_nothing_restarts_nothing_and_no_request_fails_in_a_change(
    one_node, components
):
    node, server = one_node.node, one_node.node.server()
    for each in components:
        before = each.processes()
        each.roll_out({})
        assert each.processes() == before
    with traffic(one_node) as clients:
        for each in components:
            each.roll_out({"args": {"profiling": False}})
    assert (clients.record.problems(), node.server()) == ([], server)
    for each in components:
        assert "--profiling=false" in each.args(node)
        assert last_trial(each).unavailable_seconds > 0
        wait_for("the leader's report", lambda each=each: each.nodes()[0].status.leader)
    kinds = {
        event["involvedObject"]["kind"] for event in one_node.events() if event["reason"] == "NodeUpdated"
    }
    assert kinds >= {"ControllerManagerConfig", "SchedulerConfig"}


def test_an_unknown_flag_is_refused_by_the_preflight(one_node, components):
    for each in components:
        before = each.processes()
        stalled = each.stall({"args": {"foo": "bar"}})
        assert (stalled.reason, each.processes()) == ("PreflightFailed", before)
        assert "unknown flag: --foo" in stalled.message


@pytest.mark.parametrize("name", ["scheduler-profile", "cis"])
def test_an_example_ends_ready_with_no_warning(one_node, components, name):
    assert [status.warnings for status in apply_example(one_node, components, name)] in ([[]] * 2, [[]] * 3)
    assert last_trial(components[1]).checks_not_run == []


def test_a_gate_goes_on_in_the_server_first_and_off_there_last(one_node, components):
    statuses = apply_example(one_node, components, "feature-gate")

    assert [status.warnings for status in statuses] == [[], [], []]
    server, *others = (times[0] for times in trial_times(one_node, components))
    first, second = sorted(others)
    assert server[1] <= first[0] <= first[1] <= second[0]

    one_node.configure({"rollout": QUICK})
    stalled = condition(one_node.settle(), "Stalled")
    assert "it would turn off DRADeviceTaints before kube-controller-manager has" in stalled.message
    for each in components:
        each.configure({})
    for each in components:
        assert condition(each.settle(), "Ready").status == "True"
    wait_for("the server's turn", lambda: condition(one_node.config().status, "Ready").status == "True", 300)

    server, *others = (times[0] for times in trial_times(one_node, components))
    assert max(end for _, end in others) <= server[0]
    assert not any(GATE in word for word in one_node.node.server_args())


def test_check_and_diff_answer_before_there_is_a_config_and_change_nothing(one_node, components, tmp_path):
    before = [each.processes() for each in components]
    file = tmp_path / "bad.yaml"
    file.write_text(json.dumps(components[1].config_object({"args": {"foo": "bar"}})))

    def lastgood(*words):
        return run("lastgood", *words, env=one_node.env, check=False)

    assert lastgood("check", "-f", EXAMPLES / "feature-gate.yaml").count("Passed") == 3
    assert "unknown flag: --foo" in lastgood("check", "-f", file)
    assert "+    - --config=/etc/lastgood/scheduler.yaml" in lastgood(
        "diff", "-f", EXAMPLES / "scheduler-profile.yaml"
    )
    assert [each.processes() for each in components] == before
    assert not any(each.is_managed() for each in components)


def test_the_guards_restart_of_a_candidate_is_not_taken_for_a_crash(one_node, manager):
    node = one_node.node
    manager.configure({"args": {"v": 1}, "rollout": {"soakSeconds": 30}})
    await_step(node, Step.JUDGE, manager.store)
    manager.await_leader()
    candidate = manager.process(node)
    script = (
        "import asyncio\n"
        "from lastgood.kube import guards\n"
        "from lastgood.kube.client import connect\n"
        "async def main():\n"
        "    async with connect() as client:\n"
        "        await guards.take_lease(client, await guards.controller_manager_lease(client))\n"
        "asyncio.run(main())"
    )
    operator = ("--namespace=lastgood-system", "deployment/lastgood-operator")
    wait_for(
        "the Lease to be taken",
        lambda: one_node.kubectl("exec", *operator, "--", "python", "-c", script) == "",
    )

    assert condition(manager.settle(), "Ready").status == "True"
    assert manager.process(node) != candidate
    assert manager.nodes()[0].spec.target.attempt == 1


@pytest.mark.parametrize(
    ("mishap", "step", "which"),
    [("kill", Step.SWAP, 0), ("kill", Step.JUDGE, 1), ("hang", Step.JUDGE, 0), ("reboot", Step.JUDGE, 0)],
)
def test_a_trial_ends_well_after_a_mishap(one_node, components, mishap, step, which):
    node, component = one_node.node, components[which]
    component.configure({"args": {"v": 2}, "rollout": {"soakSeconds": 5}})
    await_step(node, step, component.store)
    if mishap == "reboot":
        node.reboot()
    else:
        (monitor,) = node.processes(MONITOR)
        node.sh('kill -s "$1" "$2"', "KILL" if mishap == "kill" else "STOP", str(monitor.pid))

    assert condition(component.settle(420), "Ready").status == "True"
    assert "--v=2" in component.args(node)
    assert component.await_leader() == node.name
    assert_nothing_is_left(one_node)


def test_a_bad_candidate_is_undone_after_a_reboot(one_node, scheduler):
    node, lost = one_node.node, {"args": {"master": "https://127.0.0.1:1"}}
    scheduler.configure(lost | {"rollout": {"startupTimeoutSeconds": 20}})
    await_step(node, Step.JUDGE, scheduler.store)
    node.reboot()

    assert condition(scheduler.settle(420), "Stalled").reason == "OperandFailedFallback"
    assert not any("--master" in word for word in scheduler.args(node))
    assert scheduler.await_leader() == node.name


def test_a_broken_hand_edit_is_set_aside_only_while_there_is_a_config(one_node, scheduler):
    node = one_node.node
    one_node.install(IMPATIENT)
    scheduler.roll_out({"args": {"v": 2}})

    def break_by_hand():
        good = node.read(scheduler.live_manifest)
        node.write(scheduler.live_manifest, good.replace("- --leader-elect=true", "- --typo=true"))
        return good

    break_by_hand()
    wait_for(
        "the edit to be set aside",
        lambda: (
            scheduler.nodes()[0].status.drift.state is DriftState.SET_ASIDE
            if scheduler.nodes()[0].status.drift
            else None
        ),
        180,
    )
    wait_for("the fallback", lambda: scheduler.nodes()[0].status.trial.outcome is Outcome.INCONCLUSIVE)
    assert scheduler.await_leader() == node.name

    one_node.kubectl("delete", "schedulerconfig", "cluster")
    wait_for("the agent to let go", lambda: node.exists(f"{scheduler.store}/unmanaged"))
    good = break_by_hand()
    with pytest.raises(TimeoutError):
        wait_for("a repair", lambda: "--typo" not in node.read(scheduler.live_manifest), 50)
    node.write(scheduler.live_manifest, good)
    scheduler.roll_out({"args": {"v": 2}})


def test_the_restore_script_takes_a_node_back_until_the_spec_changes(one_node, manager):
    node = one_node.node
    first = manager.roll_out({"args": {"v": 1}}).latest_available_revision
    manager.roll_out({"args": {"v": 2}})
    assert f"{STORE}/kube-controller-manager/restore" in documented("components.md", "/restore")

    node.run("sh", f"{manager.store}/restore", str(first))

    wait_for("the hold", lambda: "restored by hand, and stays" in manager.nodes()[0].status.hold, 180)
    assert "--v=1" in manager.args(node)
    manager.roll_out({"args": {"v": 3}})
    assert "--v=3" in manager.args(node)
