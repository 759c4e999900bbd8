"""The controller manager's and the scheduler's overlays through a real `kubeadm upgrade`."""

from concurrent.futures import ThreadPoolExecutor

import pytest
import yaml

from e2e.test_components import EXAMPLES
from e2e.test_upgrades import PATIENCE, upgrade
from lastgood.api.node import DriftState
from testbed import Shape, condition, wait_for
from testbed.upgrade import NEW, bring_new_version

pytestmark = [pytest.mark.components, pytest.mark.fresh, pytest.mark.shape(Shape(version="1.33.4"))]

CONTROLLERS = "*,bootstrapsigner,tokencleaner,-ttl-after-finished-controller"
MARKS = {"kube-controller-manager": "--terminated-pod-gc-threshold=1000", "kube-scheduler": "--config="}


def await_new_base(component):
    def has_settled():
        (node,) = component.nodes()
        is_adopted = node.status.drift and node.status.drift.state is DriftState.ADOPTED
        is_ready = condition(component.config().status, "Ready").status == "True"
        return is_adopted and is_ready and not (node.busy or node.status.overlay_missing)

    wait_for(f"{component.name} to run its overlay on the new base", has_settled, 420)


@pytest.mark.parametrize("patches", [True, False])
def test_the_overlays_survive(cluster, components, patches):
    (manager, scheduler), node, cluster.spoiled = components, cluster.node, True
    before = [each.processes() for each in components]
    cluster.install(PATIENCE)
    assert [each.processes() for each in components] == before
    # kubeadm's own value of this flag would be added to, so the patch has to set the whole command.
    spec = {"args": {"terminated-pod-gc-threshold": 1000, "controllers": CONTROLLERS}}
    entry = manager.stall(spec).message.partition('add "')[2].partition('"')[0]
    manager.roll_out(spec | {"acceptRisks": [entry]})
    scheduler.roll_out(yaml.safe_load((EXAMPLES / "scheduler-profile.yaml").read_text())["spec"])
    bring_new_version(node)

    commands = set()
    with ThreadPoolExecutor(1) as thread:
        upgrading = thread.submit(upgrade, node, patches=patches)
        while not upgrading.done():
            commands |= set(node.sh("pgrep -ax 'kube-controller|kube-scheduler'; sleep 0.3").splitlines())
    assert "SUCCESS" in upgrading.result()

    for each in components:
        await_new_base(each)
        own = [line for line in commands if f"{each.name} " in line]
        assert len(own) >= 2
        assert all(MARKS[each.name] in line for line in own) == patches
        assert any(word.startswith(MARKS[each.name]) for word in each.args(node))
        assert f":{NEW}" in node.read(each.live_manifest)
        assert each.await_leader() == node.name
    assert [word for word in manager.args(node) if "--controllers" in word] == [
        f"--controllers={CONTROLLERS}"
    ]
