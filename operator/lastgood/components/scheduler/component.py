"""kube-scheduler as a `Component`. This file only puts the parts together."""

from lastgood.checks.credentials import CheckCredentials, Identity
from lastgood.components.base import CredentialSource, Inputs, LeaderProbe, TrialPods
from lastgood.components.elected.component import ElectedComponent
from lastgood.components.elected.rules import ElectedRules
from lastgood.components.scheduler import pods
from lastgood.components.scheduler.configuration import SchedulerInputs, profiles
from lastgood.components.scheduler.probe import SchedulerProbe
from lastgood.components.scheduler.program import KUBE_SCHEDULER
from lastgood.components.scheduler.rules import SchedulerRules
from lastgood.host.clock import Clock
from lastgood.manifest.change import Change


class Scheduler(ElectedComponent):
    program = KUBE_SCHEDULER
    inputs: Inputs = SchedulerInputs()
    pods: TrialPods = pods

    @property
    def rules(self) -> ElectedRules:
        return SchedulerRules()

    def with_checks_of(self, credentials: CheckCredentials, change: Change) -> CheckCredentials:
        names = profiles(change.candidate)
        new = [name for name in names if name not in profiles(change.running)]
        return (
            super()
            .with_checks_of(credentials, change)
            .changed(scheduler_names=names, new_scheduler_names=new)
        )

    def probe(self, credentials: CredentialSource, clock: Clock) -> LeaderProbe:
        return SchedulerProbe(Identity.SCHEDULER, credentials, clock)
