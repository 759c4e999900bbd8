"""Connects the controllers of coverage and its guards, and publishes the status of DiscoveryCoverage.

They are separate controllers, so that neither a slow write of a large status nor the inspection of a
namespace delays a guard.
"""

from collections.abc import Sequence

from lastgood.api.args import Flags
from lastgood.api.base import SINGLETON, Condition, now
from lastgood.api.coverage import HEARTBEAT_SECONDS, Guard, Guards
from lastgood.controllers.operator.coverage.guards import GuardController
from lastgood.controllers.operator.coverage.namespaces import NamespaceController
from lastgood.controllers.operator.coverage.poller import DiscoveryPoller
from lastgood.controllers.runtime.controller import Controller
from lastgood.coverage.discovery import united
from lastgood.coverage.forecast import forecast, may_change_types
from lastgood.coverage.report import report
from lastgood.kube.client import Client, NotFound, Unreachable
from lastgood.kube.resources import COVERAGES

_OFF = Guard(message="the guards are turned off")


class CoveragePublisher:
    """Owns the coverage controllers. Run all of `controllers`, and call `aclose` after they stop.

    `nodes` says whether agents report their servers' addresses in APIServerNodes.
    """

    def __init__(self, client: Client, *, nodes: bool, guards: bool, may_restart: bool = True) -> None:
        self._client = client
        self._publishing = Controller("coverage status", self._publish)
        self._poller = DiscoveryPoller(client, self._discovery_changed, nodes=nodes)
        self._namespaces = NamespaceController(client, self._poller, self._publishing.wake)
        self.namespaces = self._namespaces.controller
        self.server_addresses = self._poller.server_addresses
        self.controllers = [*self._poller.controllers, self._namespaces.controller, self._publishing]
        self._guards: GuardController | None = None
        if guards:
            self._guards = GuardController(
                client, self._poller, self._namespaces, self._publishing.wake, may_restart=may_restart
            )
            self.controllers.append(self._guards.controller)
        self._conditions: Sequence[Condition] = ()

    async def aclose(self) -> None:
        await self._poller.aclose()

    async def before_trial(self, running: Flags, target: Flags) -> None:
        """Raise the guards if changing a node's flags from `running` to `target` may open a gap.

        If they are needed before the servers have been read, this raises Unreachable, which delays the trial.
        """
        if self._guards is None or not may_change_types(running, target):
            return
        if self._poller.findings is None:
            raise Unreachable("the guards cannot go up before the servers have been read")
        known = united(view.served for view in self._poller.client_view.views if view.served)
        await self._guards.expect(forecast(running, target, known.types.values()))

    def hold_guards(self, why: str) -> None:
        """Keep the guards that are up from being lifted; or with an empty reason, allow that again."""
        if self._guards:
            self._guards.hold = why

    def _discovery_changed(self) -> None:
        if self._guards:
            self._guards.controller.wake()
        self._namespaces.controller.wake()
        self._publishing.wake()

    async def _publish(self) -> float | None:
        """Write the status, and return the seconds until the next write.

        A missing DiscoveryCoverage is created. A write without a change serves as a heartbeat, and undoes
        edits by others.
        """
        if (findings := self._poller.findings) is None:
            return None
        guards = Guards(namespaces=_OFF, garbage_collector=_OFF)
        if self._guards:
            guards = self._guards.status or self._poller.restored.guards
        earlier = self._conditions or self._poller.restored.conditions
        status = report(findings, guards, self._namespaces.blocked_by_stale_apis, earlier, now())
        self._conditions = status.conditions
        try:
            await self._client.write_status(COVERAGES, SINGLETON, status.wire())
        except NotFound:
            await self._client.create(COVERAGES, {"metadata": {"name": SINGLETON}})
            return 0
        return HEARTBEAT_SECONDS
