"""From a target to a trial: copy the node's files, render, apply the rules, and put the revision on disk."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import PurePosixPath

from lastgood.api.config import FailureReason
from lastgood.api.node import KeyRecord, Outcome, Step, Target
from lastgood.api.revision import Snapshot, digest_of
from lastgood.manifest import overlay as overlays
from lastgood.manifest.admission import flaws
from lastgood.manifest.identity import fingerprint
from lastgood.manifest.keys import keys_of
from lastgood.manifest.rules import refusals
from lastgood.manifest.server import Server
from lastgood.node.address import Address
from lastgood.node.host import MAX_BYTES, Host
from lastgood.node.journal import Trial
from lastgood.node.redact import redact
from lastgood.node.site import Site
from lastgood.node.store import Record


@dataclass(frozen=True)
class Order:
    """A target, with all that the API has to say about it."""

    target: Target
    snapshot: Snapshot
    contents: Mapping[str, bytes]
    fleet: Mapping[str, KeyRecord]
    node_uid: str
    allocatable: Mapping[str, str]
    services: list[Address]
    token: str


class _Uncopyable(Exception):
    pass


def stage(site: Site, host: Host, order: Order) -> Trial:
    """The trial for an order. If it needs no monitor, it has ended already."""
    target, good, now = order.target, site.store.good(), site.clock.now()
    trial = Trial(
        id=target.id,
        revision=target.revision,
        step=Step.PREFLIGHT,
        start_time=now,
        step_time=now,
        candidate=good.name,
        fallback=good.name,
        options=target.options,
        boot=site.kubelet.boot(),
        services=order.services,
        proven=target.proven,
        accept_risks=target.accept_risks,
        change=digest_of([good.record.revision.digest, target.revision.digest])[:8],
    )
    try:
        files = _files(site, host, order)
    except _Uncopyable as error:
        return trial.ended(Outcome.FAILED, str(error), FailureReason.INSTALLER_FAILED)

    overlay = overlays.for_node(order.snapshot, target.revision.overrides)
    manifest = overlays.render(good.base, overlay, PurePosixPath())
    server = host.server(manifest, files)
    secret = sorted(name for name, file in order.snapshot.files.items() if file.secret)
    record = Record(revision=target.revision, overlay=overlay, secret_files=secret, keys=keys_of(server))
    if fingerprint(manifest, files) == site.store.fingerprint(good.manifest):
        # The running server has the keys that it started with, whatever has become of the node's files.
        folder = site.store.add(record.model_copy(update={"keys": good.record.keys}), good.base, files)
        return trial.then(Step.CLEAN_UP, outcome=Outcome.UNCHANGED, candidate=folder.name)

    missing = (
        f"the path {m.path} of spec.hostMounts does not exist on this node"
        for m in overlay.host_mounts
        if m.read_only and host.lacks(m.path)
    )
    if problems := [*missing, *flaws(manifest, order.allocatable)]:
        return trial.ended(Outcome.FAILED, "; ".join(problems), FailureReason.PREFLIGHT_FAILED)
    if not target.proven and (refused := _refused(site, host, server, order, trial.change)):
        return trial.ended(
            Outcome.REFUSED, redact(refused, [*(files[name] for name in secret), *good.secrets])
        )
    return trial.then(Step.PREFLIGHT, candidate=site.store.add(record, good.base, files).name)


def _refused(site: Site, host: Host, candidate: Server, order: Order, change: str) -> str:
    good = site.store.good().manifest
    found = refusals(host.server(good, site.store.files_of(good)), candidate, order.fleet, change)
    return " Also: ".join(r.message for r in found if r.entry not in order.target.accept_risks)


def _files(site: Site, host: Host, order: Order) -> dict[str, bytes]:
    wanted = order.target.revision
    if order.target.proven or site.store.good().record.revision.number == wanted.number:
        # Going back means going back to the files as they were, not to what is on the node today.
        for folder in reversed(site.store.folders()):
            if (folder.number, folder.record.revision.digest) == (wanted.number, wanted.digest):
                return folder.files
    if order.snapshot.digest(order.contents) != wanted.digest:
        raise _Uncopyable(
            f"revision {wanted.number} or its Secret was changed or deleted after it was cut. "
            "Change spec.forceRedeploymentReason to cut a new one"
        )
    files = dict(order.contents)
    for name, file in order.snapshot.files.items():
        if file.host_path:
            try:
                files[name] = host.read(file.host_path)
            except OSError as error:
                raise _Uncopyable(
                    f"spec.files[{name}].hostPath: cannot copy {file.host_path}: {error.strerror}. Put the "
                    "file on every control-plane node, within the chart's agent.readableHostPaths, and then "
                    "change spec.forceRedeploymentReason"
                ) from None
    if sum(map(len, files.values())) > MAX_BYTES:
        raise _Uncopyable(
            "spec.files: over 1 MiB in all, with those from hostPath. Use spec.hostMounts for large ones"
        )
    return files
