"""`lastgood check` on the node: a trial up to its pre-flight, with nothing rolled out.

It has a port, a pod and a folder of its own, and so needs neither the journal nor its lock. While a check
runs it shares a lock on the folder of all checks. Whoever gets that lock alone knows that what is there was
left by one that was killed.
"""

import fcntl
import os
import shutil
import socket
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

from lastgood.api.inquiry import CHECK_POD, Check, Checked, Finding
from lastgood.components.apiserver.rules.unreadable_keys import unreadable_keys
from lastgood.host import disk
from lastgood.host.files import HostFiles
from lastgood.host.redact import redact
from lastgood.manifest import trial_pods
from lastgood.manifest.pod import Manifest
from lastgood.node.agent.candidate import Candidate, FileSourceError
from lastgood.node.layout import NodeLayout
from lastgood.node.site import Site
from lastgood.node.store.revisions import RevisionStore
from lastgood.node.trial import preflight

_PULL_SECONDS = 300


def dry_run(site: Site, host: HostFiles, check: Check) -> Checked:
    try:
        candidate = _candidate(site.store, host, check)
    except FileSourceError as error:
        return Checked(finding=Finding.FAILED, message=str(error))
    if candidate.unchanged and not check.image:
        return Checked(finding=Finding.UNCHANGED, message="it runs this already, and would not restart")
    if flaws := candidate.flaws(check.allocatable):
        return Checked(finding=Finding.FAILED, message=flaws)
    if check.proposal and (refusal := candidate.refusal(check.fleet, check.accept_risks)):
        return Checked(finding=Finding.REFUSED, message=refusal)
    if not check.preflight:
        return Checked(finding=Finding.PASSED, message="no rule objects; spec.rollout.preflight is off")
    with _staged(site.layout, candidate, check) as server:
        make_pod = partial(_pod, server, check, _free_port())
        seconds = _PULL_SECONDS if check.image else preflight.START_SECONDS
        found = preflight.run_pod(site, _manifest(site.layout, check.id), make_pod, seconds)
    image = check.image or server.image
    if not found:
        keys = (candidate.good.record.keys, candidate.record.keys)
        if check.proposal and (unseen := unreadable_keys(*keys, candidate.change, check.accept_risks)):
            return Checked(finding=Finding.REFUSED, message=unseen.message)
        return Checked(finding=Finding.PASSED, message=f"{image} accepts the flags and files")
    secrets = candidate.secrets + candidate.good.secrets + host.named_files(server)
    said = redact(found.message, secrets)
    return Checked(finding=Finding.FAILED, message=f"with {image}, {said}" if check.image else said)


def sweep_checks(layout: NodeLayout) -> None:
    """Remove what killed checks have left. It does nothing while one runs, and never waits."""
    with suppress(FileNotFoundError, BlockingIOError), _locked(layout, fcntl.LOCK_EX | fcntl.LOCK_NB):
        for folder in list(_checks(layout).iterdir()):
            _remove(layout, folder.name)


def _candidate(store: RevisionStore, host: HostFiles, check: Check) -> Candidate:
    if check.proposal:
        return Candidate.of(store, host, check.proposal)
    good = store.good()
    return Candidate(store, host, good.record, good.files)


def _pod(server: Manifest, check: Check, port: int, *, keep_gates: bool) -> Manifest:
    pod = trial_pods.preflight(server, check.id, port, keep_gates=keep_gates)
    name = f"{CHECK_POD}-{check.id}{'-2' if keep_gates else ''}"
    # With a trial's label, the agent would wait for this pod's mirror at the end of a trial.
    pod.metadata.update(name=name, labels={"app.kubernetes.io/name": CHECK_POD})
    if check.image:
        pod.container["image"] = check.image
    return pod


@contextmanager
def _staged(layout: NodeLayout, candidate: Candidate, check: Check) -> Iterator[Manifest]:
    """Yield the candidate's manifest, with its files on disk; and afterwards remove them and the pod."""
    _checks(layout).mkdir(mode=0o700, exist_ok=True)
    with _locked(layout, fcntl.LOCK_SH):
        own = _checks(layout) / check.id
        own.mkdir(mode=0o700)  # first made and last removed, so that the sweep finds the manifest by it
        try:
            store = RevisionStore(layout.changed(kubernetes_dir=own))
            yield store.add(candidate.record, candidate.good.base, candidate.files).manifest
        finally:
            _remove(layout, check.id)


def _remove(layout: NodeLayout, check_id: str) -> None:
    disk.remove(_manifest(layout, check_id))
    shutil.rmtree(_checks(layout) / check_id, ignore_errors=True)


def _checks(layout: NodeLayout) -> Path:
    return layout.home / "checks"


def _manifest(layout: NodeLayout, check_id: str) -> Path:
    return layout.manifests / f"{CHECK_POD}-{check_id}.yaml"


@contextmanager
def _locked(layout: NodeLayout, how: int) -> Iterator[None]:
    descriptor = os.open(_checks(layout), os.O_RDONLY | os.O_DIRECTORY)
    try:
        fcntl.flock(descriptor, how)
        yield
    finally:
        os.close(descriptor)


def _free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("", 0))
        return int(probe.getsockname()[1])
