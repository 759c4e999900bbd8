"""Collects the credentials that probes and checks use, from the node's own files."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from lastgood.checks.credentials import CheckCredentials, with_kubeconfigs
from lastgood.checks.declared import PreparedCheck
from lastgood.components.base import Component
from lastgood.host.clock import Clock
from lastgood.host.files import HostFiles
from lastgood.manifest.pod import Manifest
from lastgood.node.store.revisions import RevisionStore

_REFRESH_SECONDS = 60  # certificates rotate


@dataclass
class CredentialCollector:
    names: CheckCredentials
    """The names of the node and of the agent's account, with no credentials yet."""
    component: Component
    store: RevisionStore
    host: HostFiles
    clock: Clock
    _latest: CheckCredentials | None = field(default=None, init=False)
    _due: float = field(default=0, init=False)

    def collect(self, running: Manifest, token: str = "") -> CheckCredentials:
        """Return the credentials for a running server, with the agent's token if one is given."""
        config = self.host.config_of(running, self.store.files_of(running))
        of_node = with_kubeconfigs(self.names, self.host.find, token)
        return self.component.with_credentials(of_node, running, config, self.host.find)

    def for_trial(self, running: Manifest, candidate: Manifest, token: str) -> CheckCredentials:
        """Return all that the monitor needs to check this change."""
        files_of = self.store.files_of
        change = self.host.change_of(running, files_of(running), candidate, files_of(candidate))
        return self.component.with_checks_of(self.collect(running, token), change)

    def with_declared(
        self, credentials: CheckCredentials, declared: Sequence[PreparedCheck], *servers: Manifest
    ) -> CheckCredentials:
        """Return the credentials with the declared checks, whose logins trust these servers' CAs."""
        authorities: list[str] = []
        if any(each.check.login for each in declared):
            for server in servers:
                config = self.host.config_of(server, self.store.files_of(server))
                authorities += self.component.login_authorities(config, self.host.find)
        return credentials.changed(
            declared=list(declared), login_authorities=list(dict.fromkeys(authorities))
        )

    def refresh(self, server: Manifest) -> None:
        """Update `latest` from the node's files, at most once a minute.

        `server` is used only until there is a last known good revision.
        """
        if self.clock.uptime() >= self._due:
            self._latest = self.collect(self.store.good().manifest if self.store.has_good() else server)
            self._due = self.clock.uptime() + _REFRESH_SECONDS

    def latest(self) -> CheckCredentials | None:
        return self._latest
