"""kube-controller-manager as a `Component`. This file only puts the parts together."""

from lastgood.checks.credentials import CheckCredentials, Identity
from lastgood.components.base import CredentialSource, Inputs, LeaderProbe, TrialPods
from lastgood.components.controller_manager import pods
from lastgood.components.controller_manager.inputs import ControllerManagerInputs
from lastgood.components.controller_manager.probe import ControllerManagerProbe
from lastgood.components.controller_manager.program import KUBE_CONTROLLER_MANAGER
from lastgood.components.elected.component import ElectedComponent
from lastgood.components.elected.rules import ElectedRules
from lastgood.host.clock import Clock
from lastgood.manifest.change import Change


class ControllerManager(ElectedComponent):
    program = KUBE_CONTROLLER_MANAGER
    inputs: Inputs = ControllerManagerInputs()
    pods: TrialPods = pods

    # Only the agent calls the next two. They need `cryptography`, and the monitor starts faster without it.

    @property
    def rules(self) -> ElectedRules:
        from lastgood.components.controller_manager.rules import ControllerManagerRules

        return ControllerManagerRules()

    def with_checks_of(self, credentials: CheckCredentials, change: Change) -> CheckCredentials:
        from lastgood.components.controller_manager.signing_request import with_signing_request

        return with_signing_request(super().with_checks_of(credentials, change))

    def probe(self, credentials: CredentialSource, clock: Clock) -> LeaderProbe:
        return ControllerManagerProbe(Identity.CONTROLLER_MANAGER, credentials, clock)
