"""Lets `lastgood check` and `diff` answer for a component that has no config, without adopting it."""

import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager

from lastgood.components.base import Component
from lastgood.host.files import HostFiles
from lastgood.node.agent.adoption import Adopter
from lastgood.node.layout import NodeLayout
from lastgood.node.store.dry_run_dirs import DryRunDirs
from lastgood.node.store.journal import Journal
from lastgood.node.store.revisions import RevisionStore


@contextmanager
def store_as_if_managed(layout: NodeLayout, component: Component, host: HostFiles) -> Iterator[RevisionStore]:
    """Yield a temporary store that has adopted the live manifest, as the agent would for a config."""
    with DryRunDirs(layout).temporary(uuid.uuid4().hex[:8]) as folder:
        scratch = layout.changed(kubernetes_dir=folder, manifest=layout.live)
        if layout.home.exists():  # it was managed before, and may still run a revision
            shutil.copytree(layout.home, scratch.home, symlinks=True)
        store = RevisionStore(scratch, component.program)
        good = store.good() if store.has_good() else None
        if not (good and store.is_live(good)):
            adopter = Adopter(store, host, component.rules, component.joining)
            adopter.adopt(Journal(), adopter.rebase(store.live(), good))
        yield store
