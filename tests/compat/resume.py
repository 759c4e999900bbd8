"""Take frozen nodes from stdin to the end of their trials, and print how each ended. A release runs this."""

import json
import sys
import tempfile
from pathlib import Path

from tests.compat.frozen_node import thaw


def ending(frozen: dict) -> dict:
    with tempfile.TemporaryDirectory() as folder:
        node = thaw(frozen, Path(folder))
        node.tend()
        node.run_monitor()
        status = node.wait(4)
    return {
        "outcome": status.trial and status.trial.outcome,
        "current": status.current and status.current.wire(),
        "ready": status.ready,
        "hold": status.hold,
    }


if __name__ == "__main__":
    json.dump({name: ending(frozen) for name, frozen in json.load(sys.stdin).items()}, sys.stdout)
