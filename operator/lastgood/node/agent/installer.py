"""From a target to a trial: put the revision on disk, unless something speaks against it already."""

from collections.abc import Mapping
from dataclasses import dataclass

from lastgood.api.config import FailureReason
from lastgood.api.inquiry import Proposal
from lastgood.api.node import KeyRecord, Outcome, Step, Target
from lastgood.api.revision import Snapshot
from lastgood.common.address import Address
from lastgood.host.files import HostFiles
from lastgood.manifest.risk import rebind
from lastgood.node.agent.candidate import Candidate, FileSourceError, change_between
from lastgood.node.site import Site
from lastgood.node.store.journal import Trial


@dataclass(frozen=True)
class InstallRequest:
    """A target, with all that the API has to say about it."""

    target: Target
    snapshot: Snapshot
    contents: Mapping[str, bytes]
    fleet: Mapping[str, KeyRecord]
    allocatable: Mapping[str, str]
    services: list[Address]
    token: str


def install(site: Site, host: HostFiles, order: InstallRequest) -> Trial:
    """The trial for an order. If it needs no monitor, it has ended already."""
    target, good, now = order.target, site.store.good(), site.clock.now()
    change = change_between(good.record.revision.digest, target.revision.digest)
    # Putting a revision back on is the change that brought it once more, so what was accepted then holds.
    again = rebind(target.accept_risks, change) if target.revision == good.record.revision else []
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
        accept_risks=target.accept_risks + again,
        change=change,
    )
    proposal = Proposal(
        revision=target.revision, snapshot=order.snapshot, contents=dict(order.contents), past=target.proven
    )
    try:
        candidate = Candidate.of(site.store, host, proposal)
    except FileSourceError as error:
        return trial.ended(Outcome.FAILED, str(error), FailureReason.INSTALLER_FAILED)
    if candidate.unchanged:
        trial = trial.then(Step.CLEAN_UP, outcome=Outcome.UNCHANGED)
    elif flaws := candidate.flaws(order.allocatable):
        return trial.ended(Outcome.FAILED, flaws, FailureReason.PREFLIGHT_FAILED)
    elif refusal := candidate.refusal(order.fleet, target.accept_risks, proven=target.proven):
        return trial.ended(Outcome.REFUSED, refusal)
    return trial.changed(candidate=site.store.add(candidate.record, good.base, candidate.files).name)
