"""The ControlPlaneVersion's status. All conditions are derived from one decision, so they cannot disagree."""

from dataclasses import replace

from lastgood.api.config import ConfigWarning, Waiting
from lastgood.api.node_version import ComponentVersion
from lastgood.api.revision import digest_of
from lastgood.api.version import InstanceVersion, RemainingStep, VersionStatus
from lastgood.common.text import sentences
from lastgood.rollout.conditions import ConditionState, conditions_of
from lastgood.rollout.deadline import waiting_since
from lastgood.rollout.events import Event
from lastgood.rollout.neighbours import NO_DEADLINE_SECONDS
from lastgood.rollout.steps import Phase, Reason
from lastgood.upgrade import goal as goals
from lastgood.upgrade.remaining import remaining_steps
from lastgood.upgrade.state import Upgrade
from lastgood.upgrade.steps import Decision, UpgradeReason


def derive(upgrade: Upgrade, decision: Decision, patches: str) -> VersionStatus:
    """Return the status for this decision, which counts as a stall once its deadline has passed."""
    has_deadline = decision.phase is Phase.PROGRESSING and decision.deadline_seconds != NO_DEADLINE_SECONDS
    waiting = _waiting(upgrade, decision) if has_deadline else None
    if waiting and (upgrade.now - waiting.since).total_seconds() >= decision.deadline_seconds:
        message = sentences(
            f"no progress in {decision.deadline_seconds} s: {decision.message}",
            "The upgrade goes on by itself once that is fixed",
        )
        decision = replace(decision, phase=Phase.STALLED, reason=Reason.NO_PROGRESS, message=message)
    states = {"Ready": ConditionState(decision.phase is Phase.READY, decision.reason, decision.message)}
    for name, phase in (("Progressing", Phase.PROGRESSING), ("Stalled", Phase.STALLED)):
        is_true = decision.phase is phase
        states[name] = ConditionState(is_true, decision.reason, decision.message if is_true else "")
    instances, generation = _instances(upgrade), upgrade.desired.metadata.generation
    binaries = {each.version for each in instances}
    has_server = any(each.is_server for each in upgrade.instances)
    return VersionStatus(
        observed_generation=generation or 0,
        version=binaries.pop() if len(binaries) == 1 else "",
        emulated_version=next((each.emulated_version for each in instances if each.emulated_version), ""),
        rollback_version=str(goals.rollback_release(upgrade.instances) or "") if has_server else "",
        instances=instances,
        warnings=_warnings(upgrade) if has_server else [],
        remaining_steps=_remaining(upgrade, patches) if decision.reason is UpgradeReason.UP_TO_DATE else [],
        waiting=waiting,
        conditions=conditions_of(states, upgrade.desired.status.conditions, upgrade.now, generation),
    )


def events_between(old: VersionStatus, new: VersionStatus) -> list[Event]:
    """Return an event for each instance that has moved, each new warning, and a new outcome."""
    before = {(each.component, each.node_name): each for each in old.instances if each.version}
    events = [
        Event(Reason.NODE_UPDATED, f"{each.component} on {each.node_name} now runs {_version(each)}")
        for each in new.instances
        if each.version and before.get((each.component, each.node_name), each) != each
    ]
    events += [Event(each.reason, each.message, True) for each in new.warnings if each not in old.warnings]
    outcomes = [
        [
            Event(c.reason, c.message, c.type == "Stalled")
            for c in each.conditions
            if c.status == "True" and c.type != "Progressing"
        ]
        for each in (old, new)
    ]
    return events + [each for each in outcomes[1] if each not in outcomes[0]]


def _version(instance: InstanceVersion) -> ComponentVersion:
    return ComponentVersion(binary=instance.version, emulated=instance.emulated_version)


def _instances(upgrade: Upgrade) -> list[InstanceVersion]:
    return [
        InstanceVersion(
            node_name=node.name,
            component=fleet.component.name,
            version=node.status.version.running.binary if node.status.version else "",
            emulated_version=node.status.version.running.emulated if node.status.version else "",
        )
        for fleet in upgrade.fleets
        for node in fleet.nodes
    ]


def _waiting(upgrade: Upgrade, decision: Decision) -> Waiting:
    """Return a digest of the upgrade's progress, and the time since which it has not changed."""
    trials = [each.node.status.trial for each in upgrade.instances]
    progress = [trial and [trial.id, trial.step] for trial in trials]
    state = digest_of([upgrade.terms, decision.deadline_seconds, progress])
    return waiting_since(state, upgrade.desired.status.waiting, upgrade.now)


def _warnings(upgrade: Upgrade) -> list[ConfigWarning]:
    """Return the warnings about finalizing, until it is over.

    A server counts its clients' requests only since it started. So what an earlier check saw is kept.
    """
    instances, release = upgrade.instances, upgrade.release
    if all(each.version.effective_minor >= release.minor for each in instances):
        return []
    results = (node.status.upgrade_check for node in upgrade.fleets[0].nodes)
    found = [
        each
        for result in results
        if result and result.request.version.release == release
        for each in result.warnings
    ]
    kept = [each for each in upgrade.desired.status.warnings if each.reason == "RemovedAPIInUse"]
    of_kubelets = goals.kubelet_warnings(
        goals.goal_of(instances, release, may_finalize=False), upgrade.kubelets
    )
    return list(dict.fromkeys([*kept, *found, *of_kubelets]))


def _remaining(upgrade: Upgrade, patches: str) -> list[RemainingStep]:
    """Return the steps that are left. They are listed until the last one, the kubelets, is done."""
    release = upgrade.release
    if upgrade.kubeadm_release == release and all(each >= release for each in upgrade.kubelets.values()):
        return []
    return remaining_steps(release, patches, nodes=len(upgrade.fleets[0].nodes))
