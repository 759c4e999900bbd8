"""Runs the tasks of an eject that restart nothing. As with a renewal, the target is claimed afterwards."""

import asyncio
from collections.abc import Callable
from functools import partial

from lastgood.api.config import FailureReason
from lastgood.api.maintenance import Operation
from lastgood.api.node import NodeStatus, Outcome, Target
from lastgood.controllers.agent.background import BackgroundWork
from lastgood.kube.client import Client
from lastgood.kube.ejection import read_ejection
from lastgood.manifest import yaml_io
from lastgood.node.eject.ejector import CannotEject, Ejector
from lastgood.node.kubeadm.configuration import KubeadmFailed
from lastgood.node.store.journal import Trial


class EjectWork:
    def __init__(self, client: Client, ejector: Ejector, on_end: Callable[[], None]) -> None:
        self._client, self._ejector = client, ejector
        self._work = BackgroundWork("the eject", (CannotEject, KubeadmFailed, OSError), on_end)

    @property
    def is_running(self) -> bool:
        return self._work.is_running

    async def with_report(self, status: NodeStatus) -> NodeStatus:
        return status.changed(ejection=await asyncio.to_thread(self._ejector.report))

    async def before_trial(self, target: Target, trial: Trial) -> Trial | None:
        """Return the trial as it is to be recorded; or None, after starting the work that it stands for."""
        operation = target.task.operation if target.task else None
        if operation not in (Operation.COPY, Operation.VERIFY) or trial.outcome is not Outcome.UNCHANGED:
            return trial
        if result := self._work.result_for(target.id):
            if result.ok:
                return trial.changed(message=result.message)
            return trial.ended(Outcome.FAILED, result.message, FailureReason.INSTALLER_FAILED)
        ejection = await read_ejection(self._client)
        if operation is Operation.COPY:
            work = partial(self._ejector.copy, yaml_io.dump(ejection.wanted).decode())
        else:
            work = partial(self._ejector.verify, ejection.cluster_configuration)
        self._work.start(target.id, work)
        return None
