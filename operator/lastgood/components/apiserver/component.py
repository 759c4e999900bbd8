"""kube-apiserver as a `Component`. This file only puts the parts together."""

from lastgood.checks.credentials import CheckCredentials
from lastgood.components.apiserver import joining, references, server_log
from lastgood.components.apiserver import pods as server_pods
from lastgood.components.apiserver.admission.settings import admission_settings
from lastgood.components.apiserver.backends import backends
from lastgood.components.apiserver.credentials import with_server_credentials
from lastgood.components.apiserver.login_trust import login_authorities
from lastgood.components.apiserver.logins.inspection import issuer_checks
from lastgood.components.apiserver.probe import APIServerProbe
from lastgood.components.apiserver.program import KUBE_APISERVER
from lastgood.components.apiserver.rules.unreadable_keys import unreadable_keys
from lastgood.components.apiserver.traffic.settings import access_change
from lastgood.components.apiserver.webhook_routes import webhook_checks
from lastgood.components.base import (
    CredentialSource,
    Inputs,
    Joining,
    LogReader,
    Rules,
    ServerProbe,
    Serving,
    TrialPods,
)
from lastgood.host.clock import Clock
from lastgood.manifest.change import Change


class APIServer:
    program = KUBE_APISERVER
    dependency = "etcd"
    inputs: Inputs = references
    pods: TrialPods = server_pods
    log: LogReader = server_log
    joining: Joining = joining
    backends = staticmethod(backends)
    serving = Serving(server_pods, server_log, access_change)
    refusal_after_preflight = staticmethod(unreadable_keys)
    with_credentials = staticmethod(with_server_credentials)
    login_authorities = staticmethod(login_authorities)

    @property
    def rules(self) -> Rules:
        # The rules need `cryptography`. The monitor asks for none of them, and starts faster without it.
        from lastgood.components.apiserver.rules import evaluate

        return evaluate

    def with_checks_of(self, credentials: CheckCredentials, change: Change) -> CheckCredentials:
        return credentials.changed(
            issuers=issuer_checks(change),
            webhooks=webhook_checks(change),
            admission_settings=admission_settings(change),
        )

    def probe(self, credentials: CredentialSource, clock: Clock) -> ServerProbe:
        return APIServerProbe(credentials, clock)
