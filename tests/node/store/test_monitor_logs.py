"""The monitor's logs of the last trials, on real files."""

import logging
import os
import resource
import subprocess
import sys

import pytest

from lastgood.components.apiserver.program import KUBE_APISERVER
from lastgood.node.layout import NodeLayout
from lastgood.node.store.monitor_logs import GAP, KEPT_TRIALS, LATEST_PARTS, PART_BYTES, MonitorLogs
from lastgood.node.store.revisions import RevisionStore
from tests.support.waiting import eventually


@pytest.fixture
def layout(tmp_path):
    layout = NodeLayout(node_name="cp1", kubernetes_dir=tmp_path)
    layout.home.mkdir(mode=0o700)
    return layout


@pytest.fixture
def logs(layout):
    return MonitorLogs(layout)


def log_to(handler, *messages):
    logger = logging.Logger("monitor")
    logger.addHandler(handler)
    for message in messages:
        logger.info("%s", message)


def run_monitor(logs, trial_id, revision, *messages):
    handler = logs.handler(trial_id, revision)
    log_to(handler, *messages)
    handler.close()
    eventually(lambda: any(line.endswith(messages[-1]) for line in logs.read(revision)))


def messages_of(lines):
    return [line.partition(" INFO ")[2] for line in lines]


def test_monitors_that_follow_each_other_in_a_trial_share_its_log(logs):
    run_monitor(logs, "a", 2, "Swap")
    run_monitor(logs, "a", 2, "Judge")

    opening = "a monitor has started on trial a of revision 2"
    assert messages_of(logs.read()) == [opening, "Swap", opening, "Judge"]


def test_a_revision_has_all_its_trials_and_the_default_is_the_latest_whatever_the_clock_says(logs):
    run_monitor(logs, "a", 10, "first")
    run_monitor(logs, "b", 10, "second")
    run_monitor(logs, "c", 9, "taken back")
    for path in logs.path.glob("*-9-*"):
        for each in (path, *path.iterdir()):
            os.utime(each, (0, 0))

    assert messages_of(logs.read(10))[1::2] == ["first", "second"]
    assert messages_of(logs.read())[1:] == ["taken back"]
    assert logs.read(1) == []


def test_only_the_last_trials_are_kept(logs):
    revisions = range(1, 13)
    for revision in revisions:
        run_monitor(logs, f"trial-{revision}", revision, "Done")

    assert [revision for revision in revisions if logs.read(revision)] == [*revisions[-KEPT_TRIALS:]]


def test_a_long_log_keeps_its_beginning_and_its_end(logs):
    run_monitor(logs, "a", 2, "the cause")
    for batch in range(10):
        run_monitor(logs, "a", 2, *["again " * 200] * 100, "x" * 2 * PART_BYTES, f"batch {batch}")

    lines = logs.read()
    assert (messages_of(lines)[1], lines.count(GAP), messages_of(lines)[-1]) == ("the cause", 1, "batch 9")
    assert sum(path.stat().st_size for path in logs.path.rglob("*.log")) <= (1 + LATEST_PARTS) * PART_BYTES


@pytest.mark.parametrize(
    "trial_id", ["../../../escaped", "a/b", "", "\0", "\udcff", "x" * 5000], ids=range(6)
)
def test_any_trial_id_gives_a_file_in_the_folder_for_root_alone(layout, logs, trial_id):
    run_monitor(logs, trial_id, 2, "Done")

    (file,) = (path for path in layout.kubernetes_dir.rglob("*") if path.is_file())
    assert file.parent.parent == logs.path
    assert [path.stat().st_mode & 0o777 for path in (file, *file.parents[:3])] == [0o600, 0o700, 0o700, 0o700]


def test_a_disk_that_takes_nothing_costs_only_the_lines_of_that_time(layout, logs):
    script = f"""if True:
        import logging, resource
        from lastgood.common.environment import read_environment
        from lastgood.node.layout import NodeLayout
        from lastgood.node.store.monitor_logs import MonitorLogs

        for limit, message in ((0, "lost"), ({resource.RLIM_INFINITY}, "kept")):
            resource.setrlimit(resource.RLIMIT_FSIZE, (limit, {resource.RLIM_INFINITY}))
            handler = MonitorLogs(read_environment(NodeLayout)).handler("a", 2)
            logging.basicConfig(level=logging.INFO, handlers=[handler], force=True)
            logging.info(message)
            handler.close()
    """

    done = subprocess.run([sys.executable, "-c", script], env=layout.environment(), capture_output=True)

    assert (done.returncode, done.stderr) == (0, b"")
    assert messages_of(logs.read())[1:] == ["kept"]


def test_a_disk_that_hangs_does_not_hold_the_trial_up(logs):
    run_monitor(logs, "a", 2, "Swap")
    (file,) = logs.path.rglob("*.log")
    file.unlink()
    os.mkfifo(file)  # opening it blocks until there is a reader

    handler = logs.handler("a", 2)
    log_to(handler, *["Judge"] * 1000)

    with os.fdopen(os.open(file, os.O_RDWR), "rb") as reader:
        assert reader.readline().endswith(b"a monitor has started on trial a of revision 2\n")
        handler.close()


def test_the_logs_of_another_cluster_are_set_aside_with_its_revisions(layout, logs):
    run_monitor(logs, "a", 2, "Done")

    RevisionStore(layout, KUBE_APISERVER).move_to(layout.home / "set-aside")

    assert logs.read() == []
