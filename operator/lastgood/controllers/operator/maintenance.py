"""The maintenance controller: carries out the request to renew, restart or eject, and asks for a due renewal.

While a task is left for a component, that component has node resources, also if it has no config.
"""

import asyncio
import logging
import time
from collections.abc import Callable
from dataclasses import replace
from datetime import timedelta

from lastgood.api.base import SINGLETON, now
from lastgood.api.components import API_SERVER, COMPONENT_KINDS, ComponentKinds
from lastgood.api.maintenance import ControlPlaneMaintenance, MaintenanceStatus
from lastgood.controllers.operator.events import emit
from lastgood.controllers.operator.settings import OperatorSettings
from lastgood.controllers.runtime.controller import Controller
from lastgood.kube.client import Client
from lastgood.kube.ejection import read_ejection, upload_configuration
from lastgood.kube.maintenance import find_maintenance, request_maintenance
from lastgood.kube.neighbours import read_configs
from lastgood.kube.nodes import read_nodes, sync_nodes, write_node_spec
from lastgood.kube.resources import MAINTENANCES
from lastgood.kube.tasks import together
from lastgood.kube.versions import read_desired_version
from lastgood.maintenance import auto_renew, status
from lastgood.maintenance.due import Calendar
from lastgood.maintenance.plan import Assign
from lastgood.maintenance.state import Maintenance, components_needed, tasks_of
from lastgood.rollout.observation import Observations
from lastgood.rollout.state import Fleet

log = logging.getLogger(__name__)

_TICK_SECONDS, _EJECTED_TICK_SECONDS = 2.0, 10.0


class MaintenanceController:
    """Holds the lock `turn` as the rollout controllers do, so that only one trial runs at a time."""

    def __init__(
        self,
        client: Client,
        turn: asyncio.Lock,
        settings: OperatorSettings,
        observe: Callable[[MaintenanceStatus | None], None],
    ) -> None:
        self.controller = Controller("maintenance", self._reconcile)
        self._client, self._turn, self._settings, self._observe = client, turn, settings, observe
        self._observations = {name: Observations() for name in COMPONENT_KINDS}
        self._may_have_asked = True  # an earlier operator may have

    def wake_if_active(self) -> None:
        """Wake the controller from any thread, unless it knows that no request is being carried out."""
        if self._may_have_asked:
            self.controller.wake_threadsafe()

    @property
    def _calendar(self) -> Calendar:
        return Calendar(now(), timedelta(days=self._settings.renew_before_days))

    async def _reconcile(self) -> float | None:
        async with self._turn:
            request = await find_maintenance(self._client)
            self._observe(request.status if request else None)
            if request and not request.end:
                self._may_have_asked = True
                return await self._carry_out(request)
            if self._may_have_asked:
                await self._withdraw_targets()
                self._may_have_asked = False
            if request and request.has_ejected:
                if new := status.revoked(request, await self._read_fleet(API_SERVER, is_needed=False)):
                    await self._publish(request, new)
                return _EJECTED_TICK_SECONDS
        if self._settings.auto_renew:
            await self._renew_if_due(request)
        return None

    async def _carry_out(self, request: ControlPlaneMaintenance) -> float:
        servers = await self._read_fleet(API_SERVER, is_needed=True)
        needed = components_needed(tasks_of(request, [node.name for node in servers.nodes]))
        others = (each for each in COMPONENT_KINDS.values() if each.elects_leader)
        fleets, configs = await together(
            together(*(self._read_fleet(each, is_needed=each.name in needed) for each in others)),
            read_configs(self._client),
        )
        by_name = {each.component.name: each for each in (servers, *fleets)}
        state = Maintenance(request, by_name, configs, self._calendar)
        if request.spec.eject:
            ejection, version = await together(
                read_ejection(self._client), read_desired_version(self._client)
            )
            state = replace(state, ejection=ejection, desired_version=version)
        new, action = status.advance(state)
        await self._publish(request, new)
        if isinstance(action, Assign):
            log.info("maintenance: %s", action.message)
            spec = action.node.spec.changed(target=action.target)
            await write_node_spec(self._client, action.component, action.node, spec)
            return 0
        if action and state.ejection:
            await upload_configuration(self._client, state.ejection)
        return 0 if new.tasks != request.status.tasks else _TICK_SECONDS

    async def _withdraw_targets(self) -> None:
        """Withdraw what a deleted request has asked for and has not begun. A running trial ends as usual."""
        for component in COMPONENT_KINDS.values():
            for node in await read_nodes(self._client, component):
                if node.pending and node.pending.task:
                    await write_node_spec(self._client, component, node, node.spec.changed(target=None))

    async def _renew_if_due(self, last: ControlPlaneMaintenance | None) -> None:
        servers = await self._read_fleet(API_SERVER, is_needed=False)
        if spec := auto_renew.next_request(servers, last, self._calendar):
            log.info("maintenance: %s", spec.reason)
            await request_maintenance(self._client, spec, last)

    async def _read_fleet(self, component: ComponentKinds, *, is_needed: bool) -> Fleet:
        nodes = await (sync_nodes if is_needed else read_nodes)(self._client, component)
        observed = self._observations[component.name].update(nodes, time.monotonic(), now())
        return Fleet(nodes, (), now(), observed=observed, component=component)

    async def _publish(self, request: ControlPlaneMaintenance, new: MaintenanceStatus) -> None:
        """Write the status if it has changed, and emit events for the changes."""
        if new != request.status:
            version = request.metadata.resource_version
            await self._client.write_status(MAINTENANCES, SINGLETON, new.wire(), resource_version=version)
            for event in status.events_between(request.status, new):
                level = logging.WARNING if event.warning else logging.INFO
                log.log(level, "maintenance: %s: %s", event.reason, event.message)
                await emit(self._client, MAINTENANCES, request.metadata.uid, event)
