"""Replace the running server, in seconds where the kubelet alone takes most of a minute.

Two waits are cut short. The old server holds its watches until it is killed, so it is killed once its
other requests have had time to finish. And a pod that arrives while its predecessor is still ending is
put off for ten seconds or more, so the manifest is written anew, as another pod, once the way is clear.
"""

import uuid
from collections.abc import Iterator
from contextlib import suppress

from lastgood.api.revision import digest_of
from lastgood.components.apiserver import server_log
from lastgood.host import disk
from lastgood.host.clock import Stopwatch
from lastgood.host.kubelet import StaticPod
from lastgood.manifest.overlay import WRITE_ANNOTATION
from lastgood.node.site import Site
from lastgood.node.store.journal import Trial
from lastgood.node.store.revisions import RevisionDir

# Seconds to give the kubelet for each rewrite. One too many costs a restart, so they grow and end.
_REWRITE_AFTER = (0.8, 1.0, 1.0, 1.0, 1.5, 2.0, 3.0)
_NOTICE_SECONDS = 0.5  # killed before the kubelet has seen the new manifest, a server would be restarted
_FLUSH_SECONDS = 0.5  # for the last answers to leave a server that has finished its requests


class Superseded(Exception):
    """Someone else wrote the live manifest."""


def is_written(site: Site, trial: Trial, folder: RevisionDir) -> bool:
    """Whether this trial has made that revision live."""
    return site.store.is_live(folder) and site.store.live().annotations.get(WRITE_ANNOTATION, "").startswith(
        f"{trial.id}/"
    )


def is_untouched(site: Site, trial: Trial, fallback: RevisionDir) -> bool:
    """Whether the server from before the trial is still the live one."""
    return site.store.is_live(fallback) and not is_written(site, trial, fallback)


def stamped(trial: Trial, folder: RevisionDir) -> bytes:
    """A revision's manifest, as a pod that the kubelet has never seen and so holds no back-off against."""
    manifest = folder.manifest.copy()
    manifest.annotate(WRITE_ANNOTATION, f"{trial.id}/{uuid.uuid4().hex[:8]}")
    return manifest.dump()


def write(site: Site, trial: Trial, folder: RevisionDir, *, over: RevisionDir, vital: bool = False) -> None:
    disk.write(site.layout.live, stamped(trial, folder), vital=vital, check=lambda: expect(site, over))


def live_digest(site: Site) -> str:
    """Return what identifies the live file's bytes, which need not be a manifest, nor exist."""
    path = site.layout.live
    return digest_of(path.read_bytes().hex() if path.exists() else "")


def write_over_foreign(site: Site, trial: Trial, folder: RevisionDir) -> None:
    """Replace the very file of someone else's that the trial was started to replace."""

    def still_theirs() -> None:
        if live_digest(site) != trial.replaces:
            raise Superseded

    disk.write(site.layout.live, stamped(trial, folder), vital=True, check=still_theirs)


def expect(site: Site, folder: RevisionDir) -> None:
    if not site.store.is_live(folder):
        raise Superseded


def known_pods(site: Site, folder: RevisionDir) -> list[str]:
    return sorted(site.kubelet.admitted() | {pod.uid for pod in site.kubelet.pods(folder.manifest)})


def new_pod(site: Site, trial: Trial, folder: RevisionDir) -> StaticPod | None:
    """The pod that came of the latest write."""
    return next(
        (p for p in reversed(site.kubelet.pods(folder.manifest)) if p.uid not in trial.old_pods), None
    )


def hurry(
    site: Site, trial: Trial, old: RevisionDir, new: RevisionDir, drain_seconds: float | None
) -> Iterator[None]:
    """Bring on the pod of `new`, which is live. Yields at every look, until that pod has started.

    The old server gets up to `drain_seconds` from when it closes its port. With None it has no clients.
    """
    clock, kubelet = site.clock, site.kubelet
    since_write, since_in_the_way = Stopwatch(clock), Stopwatch(clock)
    since_open = Stopwatch(clock, allows_for_load=False)  # without a stand-in, this time is an outage
    pauses = iter(_REWRITE_AFTER)
    pause, admitted = next(pauses, None), set(trial.old_pods)
    while not new_pod(site, trial, new):
        expect(site, new)
        leaving = [pod for pod in kubelet.pods(old.manifest) if pod.uid in trial.old_pods]
        if kubelet.processes(leaving):
            since_in_the_way.restart()
            # An open port means that the kubelet has not asked it to go, and it may be the only API there is.
            if drain_seconds is not None and site.probe.listens(old.manifest):
                since_open.restart()
            elif since_open.read() >= (drain_seconds or 0) and since_write.read() >= _NOTICE_SECONDS:
                kubelet.kill(leaving)
                drain_seconds = drain_seconds or 0
            elif drain_seconds and server_log.is_finished(old.manifest, leaving[-1].log()):
                drain_seconds = min(drain_seconds, since_open.read() + _FLUSH_SECONDS)
        elif pause and since_in_the_way.read() >= pause and kubelet.admitted() <= admitted:
            with suppress(OSError):  # without it the kubelet gets there too, only later
                write(site, trial, new, over=new)
            pause = next(pauses, None)
            since_in_the_way.restart()
        yield
        clock.sleep(0.05)
