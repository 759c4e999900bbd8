"""The monitor: a static pod that runs one trial and then removes itself. It never needs an API."""

import logging
import signal
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext

from lastgood.common import logs
from lastgood.common.environment import read_environment
from lastgood.components.base import AnyProbe
from lastgood.node.layout import NodeLayout
from lastgood.node.store.journal import Trial
from lastgood.node.store.monitor_config import MonitorConfig
from lastgood.node.trial.availability import Meter, ProbingMeter
from lastgood.node.trial.recorder import Recorder
from lastgood.node.trial.telemetry import Telemetry, WatchedClock
from lastgood.node.wiring.context import NodeContext
from lastgood.node.wiring.trial import runner_for

log = logging.getLogger(__name__)

Observer = Callable[[Trial, AnyProbe], AbstractContextManager[None]]


def monitor(node: NodeContext, meter: Meter, observe: Observer = lambda *_: nullcontext()) -> None:
    """Run the journal's trial to its end inside the context `observe`, and clean up."""
    with node.journal.locked(wait=True):
        journal = node.journal_reader.read()
        if trial := journal.running:
            config = MonitorConfig.read(node.layout.monitor_config)
            probe = node.component.probe(lambda: config.credentials, node.clock)
            with observe(trial, probe):
                if not config.credentials:
                    path = node.layout.monitor_config
                    log.warning("%s is missing or damaged, so no client check can run", path)
                recorder = Recorder(
                    node.journal, node.store, node.steering, meter, node.clock, journal, trial, config.secrets
                )
                runner_for(node, probe, recorder).run()
        node.leftovers.remove()


def main() -> None:
    layout, clock, meter = read_environment(NodeLayout), WatchedClock(), ProbingMeter()
    logs.set_up(MonitorConfig.read(layout.monitor_config).log_format)
    node = NodeContext.of_this_node(layout, clock)
    monitor(node, meter, Telemetry(layout, node.store, node.kubelet, node.steering, meter, clock).observe)
    signal.pause()  # the kubelet would restart a monitor that exits before it has seen the manifest go


if __name__ == "__main__":
    main()
