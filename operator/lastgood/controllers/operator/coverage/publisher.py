"""Coverage and its guards, as the operator runs them.

They are separate loops, so that a slow write of a large status, or a long look into a namespace, never
delays a guard.
"""

from collections.abc import Sequence

from lastgood.api.args import Flags
from lastgood.api.base import SINGLETON, Condition, now
from lastgood.api.coverage import HEARTBEAT_SECONDS, Guard, Guards
from lastgood.controllers.operator.coverage.guards import Guarding
from lastgood.controllers.operator.coverage.namespaces import Holds
from lastgood.controllers.operator.coverage.poller import DiscoveryPoller
from lastgood.controllers.runtime.loop import Loop
from lastgood.coverage.discovery import united
from lastgood.coverage.forecast import forecast, may_change_types
from lastgood.coverage.report import report
from lastgood.kube.client import Client, NotFound, Unreachable
from lastgood.kube.resources import COVERAGES

_OFF = Guard(message="the guards are turned off")


class Coverage:
    """`nodes` says whether agents report on APIServerNodes. The caller runs the loops, and closes this."""

    def __init__(self, client: Client, *, nodes: bool, guards: bool, may_restart: bool = True) -> None:
        self._client = client
        self._publishing = Loop("coverage status", self._publish)
        self._survey = DiscoveryPoller(client, self._surveyed, nodes=nodes)
        self._holds = Holds(client, self._survey, self._publishing.wake)
        self.loops = [*self._survey.loops, self._holds.loop, self._publishing]
        self._guarding: Guarding | None = None
        if guards:
            self._guarding = Guarding(
                client, self._survey, self._holds, self._publishing.wake, may_restart=may_restart
            )
            self.loops.append(self._guarding.loop)
        self._conditions: Sequence[Condition] = ()

    async def aclose(self) -> None:
        await self._survey.aclose()

    async def before_trial(self, running: Flags, target: Flags) -> None:
        """Raise the guards if going from one overlay's flags to the other's may open a gap."""
        if self._guarding is None or not may_change_types(running, target):
            return
        if self._survey.findings is None:
            raise Unreachable("the guards cannot go up before the servers have been read")
        known = united(view.served for view in self._survey.exposure.views if view.served)
        await self._guarding.expect(forecast(running, target, known.types.values()))

    def _surveyed(self) -> None:
        if self._guarding:
            self._guarding.loop.wake()
        self._holds.loop.wake()
        self._publishing.wake()

    async def _publish(self) -> float | None:
        """Woken only by news. Otherwise the write is the heartbeat, and mends whatever others did."""
        if (findings := self._survey.findings) is None:
            return None
        guards = Guards(namespaces=_OFF, garbage_collector=_OFF)
        if self._guarding:
            guards = self._guarding.status or self._survey.restored.guards
        earlier = self._conditions or self._survey.restored.conditions
        status = report(findings, guards, self._holds.by_dead_apis, earlier, now())
        self._conditions = status.conditions
        try:
            await self._client.write_status(COVERAGES, SINGLETON, status.wire())
        except NotFound:
            await self._client.create(COVERAGES, {"metadata": {"name": SINGLETON}})
            return 0
        return HEARTBEAT_SECONDS
