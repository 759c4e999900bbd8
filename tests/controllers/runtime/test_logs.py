"""The format of the logs, and what is kept out of them."""

import asyncio
import json
import logging
import subprocess
import sys

from lastgood.controllers.runtime.controller import Controller
from lastgood.controllers.runtime.log_filter import RetryNoise
from lastgood.kube.client import Unreachable
from lastgood.node.layout import NodeLayout
from lastgood.node.store.monitor_config import MonitorConfig


def log_of_a_monitor(folder, briefing):
    """A damaged journal ends it before it touches anything."""
    layout = NodeLayout(node_name="cp1", kubernetes_dir=folder, kubelet_dir=folder, pod_logs_dir=folder)
    layout.home.mkdir()
    layout.monitor_config.write_text(briefing)
    (layout.home / "journal.json").write_text("damaged")
    command = [sys.executable, "-m", "lastgood.node.monitor"]
    ended = subprocess.run(command, env=layout.environment(), capture_output=True, text=True, timeout=60)
    assert ended.returncode == 1
    return ended.stderr


def test_the_monitor_logs_in_the_format_of_the_agent_to_its_last_line(tmp_path, monkeypatch):
    monkeypatch.setenv("LASTGOOD_LOG_FORMAT", "json")

    [line] = map(json.loads, log_of_a_monitor(tmp_path, MonitorConfig().model_dump_json()).splitlines())

    assert line.keys() == {"time", "level", "logger", "message", "exc_info"}
    assert "journal.json is damaged" in line["exc_info"]


def test_the_monitor_logs_text_if_its_config_names_no_format(tmp_path):
    assert "Z CRITICAL the program has crashed\n" in log_of_a_monitor(tmp_path, '{"secrets": []}')


def test_a_retry_is_logged_once_in_a_while_and_other_lines_always():
    def record(name, seconds):
        return logging.makeLogRecord({"name": name, "lineno": 1, "created": seconds})

    noise = RetryNoise()
    assert [noise.filter(record("kopf.clients", seconds)) for seconds in (0, 1, 61)] == [True, False, True]
    assert all(noise.filter(record("lastgood.kube.nodes", 61)) for _ in range(2))


async def test_an_outage_is_told_once_for_all_loops_and_a_fault_once_for_each(caplog):
    async def fail(name, error):
        failed = asyncio.Event()

        async def reconcile():
            failed.set()
            raise error

        task = asyncio.create_task(Controller(name, reconcile).run())
        await failed.wait()
        task.cancel()

    caplog.set_level(logging.INFO, "lastgood")
    for error in (Unreachable("away"), KeyError()):
        for name in ("a", "a", "b"):
            await fail(name, error)

    assert [record.getMessage() for record in filter(RetryNoise().filter, caplog.records)] == [
        "a is waiting for the API: away",
        "a failed, and keeps trying",
        "b failed, and keeps trying",
    ]
