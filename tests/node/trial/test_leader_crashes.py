"""Whatever happens to the monitor or the node, there is one leader in the end, and never are there two.

To the instants of `test_crashes.py`, this adds each write to the Lease and each signal.
"""

from contextlib import contextmanager, suppress
from unittest.mock import patch

import pytest

from lastgood.api.node import Outcome, Step
from tests.node.elected_model import CLUSTERS, ElectedNode
from tests.node.trial.test_crashes import Died, Saboteur

# A monitor that hangs for longer is replaced, and so is killed late. By then its placeholder has expired.
SECONDS_AWAY = {"kill": 2, "late kill": 30, "hang": 9, "reboot": 0, "full disk": 0}


class LeaderSaboteur(Saboteur):
    def __init__(self, node, mishap=None, at=-1):
        super().__init__(node, mishap, at)
        self.in_handover, self.kubelet_is_at_work = [], False

    def instant(self):
        if self.kubelet_is_at_work:
            return
        try:
            super().instant()
        except Died:
            if self.mishap != "hang":
                self.node.kubelet.sender_is_dead = True
                raise
            self.node.world.sleep(SECONDS_AWAY["hang"])

    def around(self, call):
        def sabotaged(*args):
            self.in_handover += [len(self.steps), len(self.steps) + 1]
            self.instant()
            result = call(*args)
            self.instant()
            return result

        return sabotaged

    @contextmanager
    def at_work(self):
        node, tick = self.node, self.node.world.tick

        def undisturbed_tick():
            with patch.object(self, "kubelet_is_at_work", new=True):
                tick()

        with (
            patch.object(node.world, "tick", undisturbed_tick),
            patch.object(node.network, "write_lease", self.around(node.network.write_lease)),
            patch.object(node.kubelet, "pause", self.around(node.kubelet.pause)),
            super().at_work(),
        ):
            yield
        node.kubelet.sender_is_dead = False


def struck(root, cluster, fault, *how):
    saboteur = LeaderSaboteur(node := ElectedNode(root, cluster), *how)
    with saboteur.at_work(), suppress(OSError):  # which the agent reports as a hold
        node.ask({"args": {"fault": fault, "v": 2}})
        node.run_monitor()
    return saboteur


def assert_recovers(root, cluster, fault, mishap, at):
    saboteur = struck(root / str(at), cluster, fault, mishap, at)
    node, verdict = saboteur.node, Outcome.FAILED if fault else Outcome.PROMOTED
    assert len(saboteur.steps) > at
    if "kill" in mishap:
        node.world.sleep(SECONDS_AWAY[mishap])
    node.tend()
    node.run_monitor()
    # A trial that had not got its first monitor yet may end, and so may one without its node or its disk.
    may_end = (
        mishap in ("reboot", "full disk")
        or saboteur.steps[at - 1] is None
        or saboteur.steps[at] is Step.PREFLIGHT
    )
    node.assert_settles(verdict, *([Outcome.INCONCLUSIVE, None] if may_end else []))


def beginnings(steps):
    return [at for at in range(1, len(steps)) if steps[at] is not steps[at - 1]]


@pytest.mark.parametrize("mishap", ["kill", "reboot", "full disk"])
@pytest.mark.parametrize(
    ("cluster", "fault"),
    [pytest.param("elsewhere", "", marks=pytest.mark.slow), ("alone", "exits-as-leader")],
)
def test_recovers_from_a_mishap_in_every_step(tmp_path, cluster, fault, mishap):
    steps = struck(tmp_path / "undisturbed", cluster, fault).steps
    assert set(Step) - set(steps) == ({Step.PROMOTE} if fault else {Step.FALL_BACK, Step.VERIFY})
    for at in beginnings(steps):
        assert_recovers(tmp_path, cluster, fault, mishap, at)


@pytest.mark.parametrize("mishap", ["late kill", "hang"])
def test_recovers_from_a_mishap_at_every_point_of_the_handover(tmp_path, mishap):
    instants = struck(tmp_path / "undisturbed", "elsewhere", "").in_handover
    assert len(instants) == 6  # before and after the placeholder, the pause and the release
    for at in instants:
        assert_recovers(tmp_path, "elsewhere", "", mishap, at)


@pytest.mark.slow
@pytest.mark.parametrize("mishap", SECONDS_AWAY)
@pytest.mark.parametrize("fault", ["", "exits-as-leader"])
@pytest.mark.parametrize("cluster", CLUSTERS)
def test_recovers_from_a_mishap_anywhere(tmp_path, cluster, fault, mishap):
    undisturbed = struck(tmp_path / "undisturbed", cluster, fault)
    ends = [at - 1 for at in beginnings(undisturbed.steps)]
    for at in sorted({*ends, *undisturbed.in_handover, *range(1, len(undisturbed.steps), 11)}):
        assert_recovers(tmp_path, cluster, fault, mishap, at)
