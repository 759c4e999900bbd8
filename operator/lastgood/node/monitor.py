"""The static pod that runs one trial and then removes itself. It never needs an API."""

import logging
import signal

from lastgood.manifest.companions import Companion
from lastgood.node import disk
from lastgood.node.kit import Kit
from lastgood.node.layout import Layout
from lastgood.node.site import Site
from lastgood.node.trial import Runner


def monitor(site: Site) -> None:
    with site.journal.locked(wait=True):
        if trial := site.journal.read().running:
            Runner(site, trial).run()
        sweep(site)


def has_leftovers(site: Site) -> bool:
    return site.layout.kit.exists() or any(site.layout.companion(kind).exists() for kind in Companion)


def sweep(site: Site) -> None:
    """Remove whatever a trial puts on the node. The monitor goes last, so that it can start over."""
    site.steering.remove()
    disk.release(site.layout.manifests)
    disk.release(site.layout.home)
    disk.remove(site.layout.kit)
    for companion in (Companion.PREFLIGHT, Companion.STAND_IN, Companion.MONITOR):
        disk.remove(site.layout.companion(companion))


def main() -> None:
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(levelname)s %(message)s")
    layout = Layout.from_environment()
    kit = Kit.model_validate_json(layout.kit.read_bytes()) if layout.kit.exists() else None
    monitor(Site.real(layout, kit))
    signal.pause()  # the kubelet would restart a monitor that exits before it has seen the manifest go


if __name__ == "__main__":
    main()
