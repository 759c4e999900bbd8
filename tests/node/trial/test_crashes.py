"""Whatever happens at whichever instant, the node ends on a working server with a true status.

An instant is any call that changes the disk, and any wait.
"""

import errno
import os
import tempfile
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from unittest.mock import patch

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule

from lastgood.api.node import Outcome, Step
from lastgood.manifest.trial_pods import TrialPod
from tests.node.model import Client, ModelNode

MISHAPS = ["kill", "reboot", "full disk"]
FAULTS = ["", "exits", "exits-late", "never-ready", "harmful"]


class Died(BaseException):
    pass


class Saboteur:
    """Counts instants, and strikes at one. A full disk takes no new file, and stays full for a minute."""

    def __init__(self, node, mishap=None, at=-1):
        self.node, self.mishap, self.at = node, mishap, at
        self.steps, self.full_until = [], 0

    def instant(self):
        assert_safe(self.node)
        trial = self.node.journal.read().trial
        self.steps.append(trial and trial.step)
        if len(self.steps) - 1 != self.at:
            return
        if self.mishap == "full disk":
            self.full_until = self.node.world.time + 60
            return
        raise Died

    def before(self, call, *, creates=lambda *_: False):
        def sabotaged(*args, **options):
            self.instant()
            if self.node.world.time < self.full_until and creates(*args):
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
            return call(*args, **options)

        return sabotaged

    @contextmanager
    def at_work(self):
        def creates(path, flags, *_):
            return flags & os.O_CREAT and not Path(path).exists()

        with ExitStack() as stack:
            for owner, name, sabotaged in (
                (os, "open", self.before(os.open, creates=creates)),
                (os, "symlink", self.before(os.symlink, creates=lambda *_: True)),
                (os, "replace", self.before(os.replace)),
                (os, "fsync", lambda _: None),  # no power is cut here, and it is slow
                (self.node.world, "sleep", self.before(self.node.world.sleep)),
            ):
                stack.enter_context(patch.object(owner, name, sabotaged))
            try:
                yield
            except Died:
                self.node.restart_agent()
                if self.mishap == "reboot":
                    self.node.world.reboot()


def assert_safe(node):
    node.store.live()  # is whole
    assert not node.store.good().manifest.value("fault")
    assert node.store.is_live(node.store.good()) or node.layout.trial_pod(TrialPod.MONITOR).exists()


def attempt(node, fault, saboteur, args=None, **options):
    with saboteur.at_work(), suppress(OSError):  # which the agent reports as a hold
        node.ask({"args": {"fault": fault, "v": node.number} | (args or {})}, **options)
        node.run_monitor()


def assert_recovers(node, fault):
    if not node.world.frozen:  # the agent's pod does not start without an API
        node.tend()
    node.run_monitor()
    status = node.wait(6)
    assert node.server
    assert (node.server.fault, node.store.is_live(node.store.good())) == ("", True)
    assert (status.ready, status.hold, node.world.steered) == (True, "", False)
    assert [path.name for path in node.layout.manifests.glob("[!.]*")] == ["kube-apiserver.yaml"]
    if status.trial and status.trial.revision.number == node.number:
        assert status.trial.step is Step.DONE
        assert status.trial.outcome in (Outcome.FAILED if fault else Outcome.PROMOTED, Outcome.INCONCLUSIVE)
        assert (status.current.number == node.number) == (status.trial.outcome is Outcome.PROMOTED)
    else:
        assert status.current.number < node.number


@pytest.mark.parametrize("mishap", MISHAPS)
@pytest.mark.parametrize(("fault", "stand_in"), [("", "Auto"), ("exits-late", "Never")])
def test_recovers_from_a_mishap_at_either_end_of_every_step(tmp_path, mishap, fault, stand_in):
    rehearsal = Saboteur(node := ModelNode(tmp_path / "rehearsal"))
    attempt(node, fault, rehearsal, standIn=stand_in)
    steps = rehearsal.steps
    assert set(Step) - set(steps) == ({Step.PROMOTE} if fault else {Step.FALL_BACK, Step.VERIFY})
    for at in range(1, len(steps) - 1):
        if len({steps[at - 1], steps[at], steps[at + 1]}) > 1:
            node = ModelNode(tmp_path / str(at))
            attempt(node, fault, Saboteur(node, mishap, at), standIn=stand_in)
            assert_recovers(node, fault)


@pytest.mark.parametrize("mishap", MISHAPS)
@pytest.mark.parametrize("fault", ["", pytest.param("locks-out", marks=pytest.mark.slow)])
def test_recovers_from_a_mishap_while_real_clients_try_the_candidate(tmp_path, mishap, fault):
    def struck(name, *how):
        node = ModelNode(tmp_path / name)
        node.world.clients.append(Client())
        attempt(
            node, fault, saboteur := Saboteur(node, *how), {"oidc-required-claim": "team=a"}, soakSeconds=0
        )
        return node, saboteur

    judged = [at for at, step in enumerate(struck("rehearsal")[1].steps) if step is Step.JUDGE]
    for at in judged[3 :: len(judged) // 4]:
        node, _ = struck(str(at), mishap, at)
        assert_recovers(node, fault)
        assert fault or not node.world.clients[0].refused


def struck_while_judged(tmp_path, mishap):
    """A node with no stand-in, whose candidate is live and will never be ready."""
    rehearsal = Saboteur(node := ModelNode(tmp_path / "rehearsal"))
    attempt(node, "never-ready", rehearsal, standIn="Never")
    node = ModelNode(tmp_path / "node")
    saboteur = Saboteur(node, mishap, rehearsal.steps.index(Step.JUDGE) + 1)
    attempt(node, "never-ready", saboteur, standIn="Never")
    return node, saboteur


def test_a_stand_in_frees_the_kubelet_after_a_reboot_with_a_broken_manifest_live(tmp_path):
    node, _ = struck_while_judged(tmp_path, "reboot")
    assert node.world.frozen
    assert_recovers(node, "never-ready")


def test_the_fallback_is_done_and_recorded_while_the_disk_is_still_full(tmp_path):
    node, saboteur = struck_while_judged(tmp_path, "full disk")
    assert node.world.time < saboteur.full_until
    assert node.journal.read().trial.outcome is Outcome.FAILED
    assert_recovers(node, "never-ready")


class Life(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = tempfile.TemporaryDirectory()
        self.node = ModelNode(Path(self.folder.name))

    @rule(
        fault=st.sampled_from(FAULTS),
        stand_in=st.sampled_from(["Auto", "Never"]),
        preflight=st.booleans(),
        first=st.tuples(st.sampled_from(MISHAPS), st.sampled_from(range(170))),
        more=st.lists(st.tuples(st.sampled_from(MISHAPS), st.sampled_from(range(60))), max_size=2),
    )
    def try_a_revision(self, fault, stand_in, preflight, first, more):
        attempt(self.node, fault, Saboteur(self.node, *first), standIn=stand_in, preflight=preflight)
        for mishap in more:
            with Saboteur(self.node, *mishap).at_work(), suppress(OSError):
                self.node.run_monitor()
        assert_recovers(self.node, fault)

    @invariant()
    def is_safe(self):
        assert_safe(self.node)

    def teardown(self):
        self.folder.cleanup()


TestLife = Life.TestCase
TestLife.settings = settings(max_examples=12, stateful_step_count=4)
