"""The controller that raises and lifts the guards.

The policy bindings are the only record of what is guarded, and a type stays in them until this controller
lifts it. So a restarted operator loses only its timers, and starts those again.
"""

import asyncio
import logging
import time
from collections.abc import Callable
from dataclasses import dataclass

from lastgood.api.base import now
from lastgood.api.coverage import Guard, Guards
from lastgood.common.result import OK, Result, failed
from lastgood.common.text import few
from lastgood.controllers.operator.coverage.namespaces import NamespaceController
from lastgood.controllers.operator.coverage.poller import POLL_SECONDS, DiscoveryPoller
from lastgood.controllers.runtime.controller import Controller
from lastgood.coverage import guards as rules
from lastgood.coverage.forecast import Forecast
from lastgood.coverage.guards import (
    RESTARTED_ANNOTATION,
    SETTLE_SECONDS,
    Precaution,
    RestartAction,
    RestartWait,
)
from lastgood.coverage.report import MAX_LISTED
from lastgood.kube import guards as api
from lastgood.kube.client import ApiError, Client, Conflict, Denied
from lastgood.kube.guards import COLLECTOR_GUARD, NAMESPACE_GUARD, Binding, NoPolicy

log = logging.getLogger(__name__)

# Each server compiles changed policies once a second.
_IN_FORCE_SECONDS = 2.0


@dataclass
class _PendingLift:
    """The wait before some types are unguarded. It restarts if they change, or if a gap may be hidden."""

    types: frozenset[str]
    since: float
    token: str  # the admin puts this in an annotation to confirm a restart since this wait began
    restart: RestartWait


class GuardController:
    def __init__(
        self,
        client: Client,
        poller: DiscoveryPoller,
        namespace_controller: NamespaceController,
        on_change: Callable[[], None],
        *,
        may_restart: bool,
    ) -> None:
        self.status: Guards | None = None
        self.hold = ""
        """While set, no guard is lifted. It completes the sentence "it stays up ..."."""
        self.controller = Controller("guards", self._reconcile)
        self._client = client
        self._poller = poller
        self._namespaces = namespace_controller
        self._on_change = on_change
        self._may_restart = may_restart
        self._pending_lifts: dict[str, _PendingLift] = {}
        self._precaution = Precaution()
        self._raised_at = 0.0
        self._lock = asyncio.Lock()

    async def expect(self, forecast: Forecast) -> None:
        """Raise the guards for a gap that a trial may open, and wait until the servers enforce them.

        A guard whose policy is not installed is skipped with a warning. Every wait to lift a guard starts
        over.
        """
        wanted = {
            NAMESPACE_GUARD: {each.name for each in forecast.types if each.swept},
            COLLECTOR_GUARD: {
                *(rules.owner_name(each) for each in forecast.types if "get" in each.verbs),
                *map(rules.any_owner_in, forecast.group_versions),
            },
        }
        async with self._lock:
            self._pending_lifts.clear()
            guarded = (await api.read_binding(self._client, COLLECTOR_GUARD)).types
            new = frozenset(wanted[COLLECTOR_GUARD] - guarded)
            self._precaution = self._precaution.widened(new, self._poller.client_view)
            for name, types in wanted.items():
                try:
                    await self._raise(name, frozenset(types))
                except NoPolicy as error:
                    log.warning("the trial goes on unguarded: %s", error)
        self.controller.wake()
        await asyncio.sleep(self._raised_at + _IN_FORCE_SECONDS - time.monotonic())

    async def _reconcile(self) -> float | None:
        if self._poller.findings is None:
            return None
        async with self._lock:
            client_view = self._poller.client_view
            try:
                collector = await self._reconcile_guard(COLLECTOR_GUARD, rules.owners_at_risk(client_view))
                namespaces = await self._reconcile_guard(NAMESPACE_GUARD, rules.contents_at_risk(client_view))
            except ApiError as error:
                if not isinstance(error, Conflict):
                    self._pending_lifts.clear()  # a trial may have begun unseen
                raise
        status = Guards(namespaces=namespaces, garbage_collector=collector)
        if status != self.status:
            self.status = status
            self._on_change()
        return POLL_SECONDS if collector.up or namespaces.up else None

    async def _reconcile_guard(self, name: str, at_risk: frozenset[str]) -> Guard:
        """Guard the types at risk, lift the guard for the others if that is safe, and return its status.

        To lift the garbage collector's guard, this may restart kube-controller-manager.
        """
        try:
            binding = await self._raise(name, at_risk)
            types, liftable = binding.types, OK
            if name == NAMESPACE_GUARD:
                self._namespaces.set_guarded(types, at_risk)
            if not (closed := types - at_risk):
                self._pending_lifts.pop(name, None)
            elif (liftable := await self._check_liftable(name, closed, binding)).ok:
                types = at_risk
                await api.write_binding(self._client, name, types)
                del self._pending_lifts[name]
                log.info("%s lifted for %s", name, few(sorted(closed)))
                self.controller.wake()
        except NoPolicy as error:
            return Guard(message=str(error))
        reasons = [f"the servers differ in {few(sorted(at_risk))}"] if at_risk else []
        if not liftable.ok:
            reasons.append(f"it stays up for {few(sorted(closed))} {liftable.message}")
        return Guard(up=bool(types), message="; ".join(reasons), types=sorted(types)[:MAX_LISTED])

    async def _raise(self, name: str, types: frozenset[str]) -> Binding:
        """Add these types to the guard, and return its binding."""
        binding = await api.read_binding(self._client, name)
        wider = rules.bounded(binding.types | types)
        if wider != binding.types:
            await api.write_binding(self._client, name, wider)
            self._raised_at = time.monotonic()
            log.info("%s raised for %s", name, few(sorted(wider - binding.types)))
        return Binding(wider, binding.annotations)

    async def _check_liftable(self, name: str, types: frozenset[str], binding: Binding) -> Result:
        """Check that the guard can be lifted for these types, on which the servers now agree.

        This also starts or resets the wait before the lift, and may restart kube-controller-manager. The
        message of a failure completes the sentence "it stays up ...".
        """
        if self.hold:
            self._pending_lifts.pop(name, None)
            return failed(self.hold)
        if not (certainty := self._poller.client_view.certainty).ok:
            self._pending_lifts.pop(name, None)
            return failed(f"while {certainty.message}")
        pending = self._pending_lifts.get(name)
        if pending is None or pending.types != types:
            token = f"{now():%Y%m%dT%H%M%SZ}"
            pending = self._pending_lifts[name] = _PendingLift(types, time.monotonic(), token, RestartWait())
        if time.monotonic() - pending.since < SETTLE_SECONDS:
            return failed(f"until the servers have agreed for {SETTLE_SECONDS:g} s")
        if name == NAMESPACE_GUARD:
            blocked = self._namespaces.containing(types)
            return failed(f"until they are gone from the namespaces {few(blocked)}") if blocked else OK
        if self._precaution.was_needless(types, self._poller.client_view):
            return OK
        if binding.annotations.get(RESTARTED_ANNOTATION) == pending.token or await self._restarted(pending):
            return OK
        return failed(
            "until kube-controller-manager has restarted. If it elects no leader, restart every one and run: "
            f"kubectl annotate --overwrite validatingadmissionpolicybinding {name} "
            f"{RESTARTED_ANNOTATION}={pending.token}"
        )

    async def _restarted(self, pending: _PendingLift) -> bool:
        """Return whether kube-controller-manager has restarted.

        If allowed, take its Lease to make it restart.
        """
        lease = await api.controller_manager_lease(self._client)
        holder = (lease or {}).get("spec", {}).get("holderIdentity", "")
        pending.restart, action = pending.restart.next(holder, time.monotonic(), may_take=self._may_restart)
        if lease and action is RestartAction.TAKE_LEASE:
            try:
                await api.take_lease(self._client, lease)
                log.info(
                    "took the lease from %s, so that it restarts and clears its cache of absent owners",
                    holder,
                )
            except Denied as error:
                log.warning("cannot restart kube-controller-manager: %s", error)
            pending.restart = RestartWait(holder, time.monotonic())
        return action is RestartAction.LIFT
