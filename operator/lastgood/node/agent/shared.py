"""Keeps the settings of the running revision that other components must agree with."""

from dataclasses import dataclass, field

from lastgood.api.node import SharedSettings
from lastgood.components.base import Rules
from lastgood.host.clock import Clock
from lastgood.host.files import HostFiles
from lastgood.node.store.revisions import RevisionDir

_EVERY_SECONDS = 10  # a CA bundle or a certificate can be replaced under a running server


@dataclass
class SharedSettingsCache:
    host: HostFiles
    rules: Rules
    clock: Clock
    _revision: RevisionDir | None = field(default=None, init=False)
    _found: SharedSettings = field(default_factory=SharedSettings, init=False)
    _due: float = field(default=0, init=False)

    def of(self, good: RevisionDir) -> SharedSettings:
        if good != self._revision or self.clock.uptime() >= self._due:
            self._found = self.rules.shared_settings(self.host.config_of(good.manifest, good.files))
            self._revision, self._due = good, self.clock.uptime() + _EVERY_SECONDS
        return self._found
