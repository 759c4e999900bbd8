"""The operator: `python -m lastgood.controllers.operator`. It rolls out revisions and publishes coverage.

Run one replica. A Lease would have to outlast the outages of the API that a rollout itself may cause.
"""

from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, aclosing, asynccontextmanager

from prometheus_client.aiohttp import make_aiohttp_handler

from lastgood.controllers.coverage import Coverage
from lastgood.controllers.environment import port, setting, switch
from lastgood.controllers.loop import Loop
from lastgood.controllers.operator_metrics import Metrics
from lastgood.controllers.operator_namespace import labelling
from lastgood.controllers.operator_rollout import RolloutController
from lastgood.controllers.runtime import run, serving
from lastgood.kube.client import Client


@asynccontextmanager
async def operate(client: Client, namespace: str) -> AsyncIterator[Sequence[Loop]]:
    rolls_out, metrics = switch("LASTGOOD_ROLLOUT"), Metrics()
    async with AsyncExitStack() as stack:
        coverage = await stack.enter_async_context(
            aclosing(Coverage(client, nodes=rolls_out, guards=switch("LASTGOOD_GUARDS")))
        )
        loops = list(coverage.loops)
        if rolls_out:
            loops.append(RolloutController(client, namespace, coverage.before_trial, metrics.observe).loop)
            loops.append(labelling(client, namespace))
        if address := setting("LASTGOOD_METRICS_ADDRESS", ""):
            handler = make_aiohttp_handler(metrics.registry)
            await stack.enter_async_context(
                serving(address, port("LASTGOOD_METRICS_PORT"), "/metrics", handler)
            )
            loops.append(metrics.coverage_loop(client))
        yield loops


if __name__ == "__main__":
    run(operate)
