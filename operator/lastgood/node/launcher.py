"""Sees to it that a running trial has a monitor."""

import logging
import uuid
from datetime import datetime

from lastgood.manifest import companions, dialect
from lastgood.manifest.companions import Companion
from lastgood.node import disk
from lastgood.node.site import Site

log = logging.getLogger(__name__)

_START_SECONDS = 30
# The kubelet restarts a dead monitor at once, but only once: then it waits longer than steering lasts.
_RESTART_SECONDS = 4


class Launcher:
    def __init__(self, image: str) -> None:
        self._image = image
        self._since: datetime | None = None
        self._patience = _START_SECONDS

    def launch(self, site: Site) -> None:
        """Start a monitor, in place of any that there is."""
        layout = site.layout
        pod = companions.monitor(
            uuid.uuid4().hex,
            self._image,
            layout.environment(),
            writes=[str(layout.manifests), str(layout.home)],
            reads=[str(layout.pod_logs_dir), str(layout.kubelet_pods)],
        )
        self._since, self._patience = site.clock.now(), _START_SECONDS
        disk.write(layout.companion(Companion.MONITOR), dialect.dump(pod), vital=True)

    def saw_monitor(self, site: Site) -> None:
        self._since, self._patience = site.clock.now(), _RESTART_SECONDS

    def missed_monitor(self, site: Site) -> None:
        self._since = self._since or site.clock.now()
        if (
            not site.layout.companion(Companion.MONITOR).exists()
            or site.clock.since(self._since) >= self._patience
        ):
            log.warning("the trial has no monitor; starting another")
            self.launch(site)
