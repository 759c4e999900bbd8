"""Runs the work on the node's certificates, beside the agent's other work.

A target that needs new certificates stays unclaimed until they are in place. So the operator starts nothing
else meanwhile, and an agent that is killed finds the same target again. Between trials, the names in the
serving certificate follow the last known good revision. That is how they fall back.
"""

import asyncio
import logging
import math
import time
from collections.abc import Callable
from functools import partial

from lastgood.api.config import ConfigWarning, FailureReason
from lastgood.api.maintenance import Operation
from lastgood.api.node import NodeStatus, Outcome, Step, Target
from lastgood.api.node_certificates import NodeCertificates, Use
from lastgood.common.result import OK, Result, failed
from lastgood.controllers.agent.background import BackgroundWork
from lastgood.kube.client import Client
from lastgood.kube.client_names import read_client_names
from lastgood.kube.versions import read_cluster_configuration
from lastgood.manifest.server_names import NameChange
from lastgood.node.agent.candidate import Candidates
from lastgood.node.certificates.installer import CannotInstall
from lastgood.node.certificates.renewer import Renewer
from lastgood.node.certificates.report import CertificateReporter
from lastgood.node.kubeadm.configuration import KubeadmFailed
from lastgood.node.store.journal import Trial

log = logging.getLogger(__name__)

_READ_SECONDS, _READ_SOON_SECONDS = 55, 9
_UNSETTLED = (Use.NOT_LOADED, Use.UNKNOWN)
_RETRY_SECONDS = 300
_BETWEEN_TRIALS = ""  # in place of a target's id


class CertificateWork:
    def __init__(
        self,
        client: Client,
        reporter: CertificateReporter,
        renewer: Renewer,
        candidates: Candidates,
        on_end: Callable[[], None],
    ) -> None:
        self._client, self._reporter, self._renewer, self._candidates = client, reporter, renewer, candidates
        self._on_end = on_end
        expected = (CannotInstall, KubeadmFailed, OSError)
        self._work = BackgroundWork("the work on the certificates", expected, self._ended)
        self._found: NodeCertificates | None = None
        self._reading = OK
        self._read_in: tuple[bool, str] | None = None
        self._read_at = self._retry_at = -math.inf
        self._is_checked = False

    @property
    def is_running(self) -> bool:
        return self._work.is_running

    async def with_certificates(self, status: NodeStatus) -> NodeStatus:
        """Return the status with the certificates. They are read from time to time, and after each trial."""
        if not status.current:
            return status
        state = (status.ready, status.trial.id if status.trial else "")
        is_settled = self._found and not any(each.use in _UNSETTLED for each in self._found.items)
        is_old = time.monotonic() - self._read_at >= (_READ_SECONDS if is_settled else _READ_SOON_SECONDS)
        if is_old or (state != self._read_in and not status.running):
            self._read_at, self._is_checked = time.monotonic(), False
            self._read_in = None if status.running else state
            self._reading = await asyncio.to_thread(self._read)
        results = {
            "CertificatesNotRead": self._reading,
            "CertificateNotUpdated": self._work.result_for(_BETWEEN_TRIALS),
        }
        warnings = (
            ConfigWarning(reason=reason, message=result.message)
            for reason, result in results.items()
            if result and not result.ok
        )
        return status.changed(certificates=self._found, warnings=[*status.warnings, *warnings])

    async def before_trial(self, target: Target, trial: Trial) -> Trial | None:
        """Return the trial as it is to begin; or None, after starting the work that it needs first."""
        if trial.step is Step.CLEAN_UP and trial.outcome is not Outcome.UNCHANGED:
            return trial  # it was refused
        if result := self._work.result_for(target.id):
            if result.ok:
                return trial.changed(message=result.message) if trial.task else trial
            # Nothing holds up a take-back or a node that joins. The names are tried again between trials.
            if target.proven and not target.task:
                return trial
            return trial.ended(Outcome.FAILED, result.message, FailureReason.INSTALLER_FAILED)
        if task := target.task:
            if task.operation is not Operation.RENEW:
                return trial
            await self._start(target.id, partial(self._renewer.renew, due=task.due))
            return None
        if target.version or not (
            change := await self._name_change(trial.candidate, may_drop=not target.proven)
        ):
            return trial
        await self._start(target.id, partial(self._change_names, change, trial.candidate))
        return None

    async def between_trials(self) -> None:
        """Start to put right what a fallback, an edit or an interruption has left, if anything."""
        if self.is_running or self._is_checked or time.monotonic() < self._retry_at:
            return
        self._is_checked, good = True, self._candidates.store.good().name
        if change := await self._name_change(good, may_drop=False):
            await self._start(_BETWEEN_TRIALS, partial(self._change_names, change, good))
        elif await asyncio.to_thread(self._renewer.was_interrupted):
            await self._start(_BETWEEN_TRIALS, lambda _: self._renewer.clean_up())
        else:
            self._work.forget()

    def _read(self) -> Result:
        """Read the certificates. If that fails, the last report stays, so that its alerts still come."""
        try:
            self._found = self._reporter.report()
        except Exception as error:  # a node that reports nothing at all could take no revision
            log.exception("the certificates could not be read")
            return failed(f"reading the certificates ends with {type(error).__name__}. See the agent's log")
        return OK

    async def _name_change(self, folder: str, *, may_drop: bool) -> NameChange:
        """Return what a revision changes. Unless it `may_drop` them, names stay that clients use."""
        change = await asyncio.to_thread(lambda: self._candidates.stored(folder).name_change)
        return (
            change
            if may_drop or not change.dropped
            else change.keeping(await read_client_names(self._client))
        )

    def _change_names(self, change: NameChange, folder: str, cluster: str) -> str:
        server = self._candidates.store.folder(folder).manifest
        try:
            return self._renewer.change_names(cluster, change, server)
        except (CannotInstall, KubeadmFailed) as error:
            raise CannotInstall(f"the serving certificate cannot follow spec.certSANs: {error}") from None

    async def _start(self, target_id: str, work: Callable[[str], str]) -> None:
        """Start work that takes kubeadm's ClusterConfiguration, and returns what it has done."""
        cluster = await read_cluster_configuration(self._client)
        self._retry_at = -math.inf
        self._work.start(target_id, partial(self._run, partial(work, cluster)))

    def _run(self, work: Callable[[], str]) -> str:
        try:
            return work()
        finally:
            self._read_at = -math.inf

    def _ended(self) -> None:
        if (result := self._work.result_for(_BETWEEN_TRIALS)) and not result.ok:
            self._retry_at = time.monotonic() + _RETRY_SECONDS
        self._on_end()
