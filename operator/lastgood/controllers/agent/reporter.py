"""The agent's side of one component's node resource: the status that it writes, and the targets it claims."""

import asyncio
import logging
from collections.abc import Mapping
from dataclasses import replace
from datetime import timedelta
from typing import NamedTuple

from lastgood.api.base import now
from lastgood.api.components import COMPONENT_KINDS
from lastgood.api.node import (
    HEARTBEAT_SECONDS,
    ComponentNode,
    KeyRecord,
    NodeStatus,
    Step,
    Target,
)
from lastgood.controllers.agent.certificate_work import CertificateWork
from lastgood.controllers.agent.eject_work import EjectWork
from lastgood.controllers.agent.fetcher import RevisionFetcher
from lastgood.controllers.agent.trial_resources import TrialResources
from lastgood.controllers.agent.upgrade_checks import UpgradeChecks
from lastgood.kube.client import Client
from lastgood.kube.nodes import read_nodes
from lastgood.kube.resources import resource_type
from lastgood.node.agent.idle import Membership
from lastgood.node.agent.reconciler import NodeReconciler
from lastgood.node.store.journal import Trial
from lastgood.node.store.management import Management
from lastgood.node.store.peers import Peers
from lastgood.node.trial.leftovers import other_trial, trial_to_wait_for

log = logging.getLogger(__name__)

_CLEAN_UP_WAIT = timedelta(seconds=15)  # for a finished trial's objects to leave the API
_RETRY_SECONDS = 0.25
_HOLD_SECONDS = 5


class NodeWork(NamedTuple):
    """What is done for all components of a node at once. kube-apiserver's resource stands for them."""

    upgrade_checks: UpgradeChecks
    certificates: CertificateWork
    eject: EjectWork

    @property
    def is_running(self) -> bool:
        return self.certificates.is_running or self.eject.is_running

    async def with_reports(self, status: NodeStatus) -> NodeStatus:
        return await self.eject.with_report(await self.certificates.with_certificates(status))

    async def before_trial(self, target: Target, trial: Trial) -> Trial | None:
        """Return the trial as it is to begin; or None, after starting the work that it needs first."""
        ready = await self.certificates.before_trial(target, trial)
        return await self.eject.before_trial(target, ready) if ready else None


class Reporter:
    def __init__(
        self,
        client: Client,
        reconciler: NodeReconciler,
        fetcher: RevisionFetcher,
        node_work: NodeWork | None = None,
    ) -> None:
        self._node_work = node_work
        self._client, self._reconciler, self._fetcher = client, reconciler, fetcher
        self._name = reconciler.layout.node_name
        self._component = COMPONENT_KINDS[reconciler.layout.component]
        self._management = Management(reconciler.layout)
        self._trial_resources = TrialResources(client, self._name)
        self._status: NodeStatus | None = None
        self._reconciling = asyncio.Lock()  # so that an older status never replaces a newer one
        self._slice_may_exist = not self._component.elects_leader  # an earlier agent may have left one

    @property
    def in_trial(self) -> bool:
        return bool(self._status and self._status.running)

    async def reconcile_node(self) -> bool:
        """Reconcile the node, and return whether its status has changed."""
        if not self._management.ever_began:
            return False
        async with self._reconciling:
            before = self._status
            try:
                self._status = await asyncio.to_thread(self._reconciler.reconcile)
            except Exception:
                self._status = None  # or the next heartbeat would present an old status as current
                raise
            return self._status != before

    async def report(self) -> float:
        """Write the node's status or start a pending target, and return the seconds until the next report.

        This also deletes the EndpointSlice of a finished trial.
        """
        nodes = {each.name: each for each in await read_nodes(self._client, self._component)}
        if not (node := nodes.get(self._name)):
            await asyncio.to_thread(self._management.turn_off)
            return HEARTBEAT_SECONDS  # the component has no config, or the operator has yet to create this
        await asyncio.to_thread(self._management.turn_on)
        fleet = {name: other.status.keys for name, other in nodes.items() if other.status.keys}
        await self._update_membership(node, fleet)
        if not (status := self._status):
            return _RETRY_SECONDS
        is_working = False
        if work := self._node_work:
            status = status.changed(upgrade_check=await work.upgrade_checks.result(node, fleet))
            # Read first: work that ends in between must not be claimed with the reports from before it.
            is_working = work.is_running
            status = await work.with_reports(status)
        if not await self._clean_up_trial(node, status) and status.trial:
            await self._write(node, status.changed(trial=status.trial.changed(step=Step.CLEAN_UP)))
            return _RETRY_SECONDS
        target = node.changed(status=status).pending
        is_idle = not (status.hold or self.in_trial or is_working)
        if is_idle and not target and status.current and work:
            await work.certificates.between_trials()
        if is_idle and target and status.keys:
            awaited = other_trial if status.ready else trial_to_wait_for
            if awaited(self._reconciler.layout):  # one that the node has started by itself
                await self._write(node, status)
                return 1
            return await self._claim(node, status, target, fleet | {self._name: status.keys}, _peers(nodes))
        await self._write(node, status)
        return _HOLD_SECONDS if status.hold else HEARTBEAT_SECONDS / 2

    async def _update_membership(self, node: ComponentNode, fleet: dict[str, KeyRecord]) -> None:
        """Give the reconciler what the API knows: the UIDs, the history limit and all nodes' key ledgers.

        Every node stores the ledgers of all nodes, so that no key is forgotten when a node is removed. The
        first call also reconciles the node.
        """
        known = self._reconciler.membership
        uids = (known.cluster_uid, known.node_uid) if known else await self._fetcher.identity(self._name)
        ledger = {key for record in fleet.values() for key in record.ledger}
        newest_revision_time = (
            await self._fetcher.newest_revision_time() if self._status and self._status.hold else None
        )
        self._reconciler.membership = Membership(
            *uids, node.spec.revision_history_limit, ledger, newest_revision_time
        )
        if not known:
            await self.reconcile_node()  # before the first report: the node's state may be another cluster's

    async def _claim(
        self,
        node: ComponentNode,
        status: NodeStatus,
        target: Target,
        fleet: dict[str, KeyRecord],
        peers: Peers,
    ) -> float:
        """Install the target, claim it in the status and start its trial.

        Return the seconds until the next report. The claim publishes the candidate's write keys, and a
        cluster's only server first gets an EndpointSlice. If the resource has changed since it was read,
        this raises Conflict and no trial starts. A disk error is reported as a hold. If the target needs
        other work first, such as new certificates, this only starts that.
        """
        request = replace(await self._fetcher.fetch(self._name, target, fleet), peers=peers)
        try:
            trial = await asyncio.to_thread(self._reconciler.prepare, request)
            if self._node_work:
                if not (ready := await self._node_work.before_trial(target, trial)):
                    return 0
                trial = ready
            # Published before the candidate can run: a server that fails may have written with its keys.
            own = fleet[self._name]
            keys = own.changed(ledger=sorted({*own.ledger, *self._reconciler.writes(trial)}))
            claimed = status.changed(
                trial=trial.report().changed(step=Step.PREFLIGHT, outcome=None), keys=keys
            )
            server = self._reconciler.server_address()
            restarts_server = trial.step is Step.PREFLIGHT and not self._component.elects_leader
            if restarts_server and await self._trial_resources.is_sole_endpoint(server):
                trial, self._slice_may_exist = trial.changed(sole_endpoint=True), True
                await self._trial_resources.add_slice(server)
            await self._write(node, claimed, if_unchanged=True)
            await asyncio.to_thread(
                self._reconciler.begin, trial, request.token, target.after, request.declared
            )
        except OSError as error:
            hold = f"the agent cannot put revision {target.revision.number} on disk: {error}"
            log.warning("%s", hold)
            await self._write(node, status.changed(hold=hold))
            return _HOLD_SECONDS
        await self.reconcile_node()
        return 0

    async def _clean_up_trial(self, node: ComponentNode, status: NodeStatus) -> bool:
        """Remove the trial's EndpointSlice once it is not needed, and return whether clean-up is complete.

        For a short time after a trial, this waits for the server to rejoin the `kubernetes` Service and for
        the trial's mirror pods to disappear.
        """
        if status.running:
            return True
        trial = status.trial
        if trial and abs(now() - trial.step_time) < _CLEAN_UP_WAIT and node.status.trial != trial:
            if self._slice_may_exist and status.ready and not await self._trial_resources.server_is_listed():
                return False
            await self._remove_slice()
            return not await self._trial_resources.has_mirror_pods()
        await self._remove_slice()
        return True

    async def _remove_slice(self) -> None:
        if self._slice_may_exist:
            await self._trial_resources.remove_slice()
            self._slice_may_exist = False

    async def _write(self, node: ComponentNode, status: NodeStatus, *, if_unchanged: bool = False) -> None:
        """Write the status if it has changed or a heartbeat is due.

        With `if_unchanged`, always write, and raise Conflict if the object has changed since it was read.
        """
        beat = node.status.last_heartbeat_time
        fresh = beat is not None and abs((now() - beat).total_seconds()) < HEARTBEAT_SECONDS / 2
        if if_unchanged or not fresh or status.changed(last_heartbeat_time=beat) != node.status:
            stamped = status.changed(last_heartbeat_time=now())
            version = node.metadata.resource_version if if_unchanged else None
            await self._client.write_status(
                resource_type(self._component.node), self._name, stamped.wire(), resource_version=version
            )


def _peers(nodes: Mapping[str, ComponentNode]) -> Peers:
    leaders = (node.status.leader for node in nodes.values())
    return Peers(exist=len(nodes) > 1, leader=next(filter(None, leaders), None))
