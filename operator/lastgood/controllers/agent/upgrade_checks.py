"""Runs the check of a version that the node's APIServerNode asks for, beside the agent's other work."""

import asyncio
import logging
from collections.abc import Callable, Mapping

from lastgood.api.base import now
from lastgood.api.node import ComponentNode, KeyRecord
from lastgood.api.node_version import UpgradeCheckResult
from lastgood.kube.client import Client
from lastgood.kube.resources import NODES
from lastgood.kube.tasks import together
from lastgood.kube.versions import read_cluster_configuration
from lastgood.node.upgrade.check import CheckInputs, UpgradeChecker

log = logging.getLogger(__name__)


class UpgradeChecks:
    """Runs one check at a time. A check can take minutes, since it waits for images to be pulled."""

    def __init__(self, client: Client, checker: UpgradeChecker, on_result: Callable[[], None]) -> None:
        self._client, self._checker, self._on_result = client, checker, on_result
        self._running: asyncio.Task[UpgradeCheckResult] | None = None
        self._latest: UpgradeCheckResult | None = None

    async def result(self, node: ComponentNode, fleet: Mapping[str, KeyRecord]) -> UpgradeCheckResult | None:
        """Return the latest result for the status, and start the requested check if that is another."""
        if self._running and self._running.done():
            self._latest, self._running = self._running.result(), None
        latest, request = self._latest or node.status.upgrade_check, node.spec.upgrade_check
        if request and not self._running and not (latest and latest.request == request):
            cluster, machine = await together(
                read_cluster_configuration(self._client), self._client.get(NODES, node.metadata.name)
            )
            allocatable = machine["status"].get("allocatable", {}) if machine else {}
            inputs = CheckInputs(request, cluster, allocatable, fleet)
            self._running = asyncio.create_task(asyncio.to_thread(self._run, inputs))
            self._running.add_done_callback(lambda _: self._on_result())
        return latest if request else None

    def _run(self, inputs: CheckInputs) -> UpgradeCheckResult:
        log.info("checking %s", inputs.request.version)
        try:
            return self._checker.run(inputs)
        except Exception as error:  # the operator asks again, and must not wait for an answer in vain
            log.exception("the check of %s failed", inputs.request.version)
            cause = error if isinstance(error, OSError) else type(error).__name__
            problem = f"the check ended with an error: {cause}. See the agent's log"
            return UpgradeCheckResult(request=inputs.request, time=now(), problems=[problem])
