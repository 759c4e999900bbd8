"""The operator: `python -m lastgood.controllers.operator`. It rolls out revisions and publishes coverage.

Run one replica. A Lease would have to outlast the outages of the API that a rollout itself may cause.
"""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager

from lastgood.controllers.coverage import covering
from lastgood.controllers.loop import Loop
from lastgood.controllers.operator_rollout import RolloutController
from lastgood.controllers.runtime import run, switch
from lastgood.kube.client import Client


@asynccontextmanager
async def operate(client: Client, namespace: str) -> AsyncIterator[Sequence[Loop]]:
    rolls_out = switch("LASTGOOD_ROLLOUT")
    async with covering(client, nodes=rolls_out, guards=switch("LASTGOOD_GUARDS")) as coverage:
        rollout = [RolloutController(client, namespace, coverage.before_trial).loop] if rolls_out else []
        yield [*rollout, *coverage.loops]


if __name__ == "__main__":
    run(operate)
