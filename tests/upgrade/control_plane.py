"""A control plane whose agents answer at once, for the decisions of an upgrade."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta

from lastgood.api.base import Metadata
from lastgood.api.components import API_SERVER, COMPONENT_KINDS
from lastgood.api.config import FailureReason
from lastgood.api.node import NodeStatus, Outcome, RevisionRef, Step, TrialReport
from lastgood.api.node_version import ComponentVersion, UpgradeCheckResult, VersionFailure, VersionReport
from lastgood.api.release import Release
from lastgood.api.version import ControlPlaneVersion, VersionSpec
from lastgood.rollout.observation import Observed
from lastgood.rollout.state import Fleet, Node
from lastgood.rollout.steps import Phase
from lastgood.upgrade import status
from lastgood.upgrade.plan import decide
from lastgood.upgrade.state import Upgrade
from lastgood.upgrade.steps import AskToCheck

OLD, NEW = "v1.33.4", "v1.34.3"
SERVER, MANAGER, SCHEDULER = COMPONENT_KINDS
REVISION = RevisionRef(number=1, digest="adopted")


class ControlPlane:
    def __init__(self, nodes=3, version=OLD):
        self.now, self.nodes, self.configs = datetime(2026, 1, 1, tzinfo=UTC), {}, {}
        self.kubelets = {"worker": Release.parse(version)}
        self.desired = ControlPlaneVersion(
            metadata=Metadata(name="cluster", uid="uid", generation=0), spec=VersionSpec(version=version)
        )
        self.outcomes = {}
        """What the next trials of an instance end as, by component and node."""
        self.findings = {}
        """The fields of a node's answer to a check."""
        self.restarts, self.checks = [], []
        for number in range(1, nodes + 1):
            self.join(f"cp{number}", version)

    def join(self, name, version):
        for component in COMPONENT_KINDS:
            report = VersionReport(running=ComponentVersion(binary=version), manifest=version)
            found = NodeStatus(ready=True, current=REVISION, version=report, last_heartbeat_time=self.now)
            self.nodes[component, name] = Node(metadata=Metadata(name=name), labels={}, status=found)

    def ask(self, version, **fields):
        metadata = self.desired.metadata.changed(generation=self.desired.metadata.generation + 1)
        self.desired = self.desired.changed(metadata=metadata, spec=VersionSpec(version=version, **fields))

    def reach(self, version, **fields):
        self.ask(version, **fields)
        return self.settle()

    @property
    def upgrade(self):
        seen = Observed(heartbeat_age=0, heartbeat_confirmed=True, seconds_since_trial=3600)
        fleets = []
        for name, kinds in COMPONENT_KINDS.items():
            own = [node for (component, _), node in sorted(self.nodes.items()) if component == name]
            fleets.append(
                Fleet(
                    own,
                    (),
                    self.now,
                    observed={
                        n.name: seen if n.status.ready else replace(seen, unready_seconds=60) for n in own
                    },
                    component=kinds,
                )
            )
        return Upgrade(self.desired, fleets, self.configs, self.kubelets, None, self.now)

    @property
    def versions(self):
        return {str(node.status.version.running) for node in self.nodes.values()}

    def step(self):
        self.now += timedelta(seconds=1)
        decision = decide(self.upgrade)
        self.desired = self.desired.changed(status=status.derive(self.upgrade, decision, "/patches"))
        for action in decision.actions:
            if isinstance(action, AskToCheck):
                self._check(action.node.name, action.check)
            else:
                self._try((action.component.name, action.node.name), action.target)
        self.assert_no_skew()
        return decision

    def settle(self):
        for _ in range(200):
            if not (decision := self.step()).actions:
                return decision
        raise AssertionError(f"it never settles: {decision.message}")

    def report(self, key, **fields):
        self.set_status(key, version=self.nodes[key].status.version.changed(**fields))

    def set_status(self, key, **fields):
        self.nodes[key] = self.nodes[key].changed(status=self.nodes[key].status.changed(**fields))

    def crash_on_probation(self, key):
        report, change = self.nodes[key].status.version, self.nodes[key].status.trial.version
        failure = VersionFailure(change=change, reason=FailureReason.FELL_BACK, message="it crashed 3 times")
        earlier = [each for each in report.earlier if each != report.fallback.binary]
        self.report(
            key,
            running=report.fallback,
            manifest=str(report.fallback),
            fallback=None,
            failure=failure,
            earlier=earlier,
        )

    def assert_no_skew(self):
        """No component is newer than the server on its node, nor than what that may yet fall back to."""
        for (_, name), node in self.nodes.items():
            server = self.nodes[SERVER, name].status.version
            if node.status.version is not server:
                lowest = min(each.effective_minor for each in filter(None, (server.running, server.fallback)))
                assert node.status.version.running.effective_minor <= lowest

    def _check(self, name, request):
        self.checks.append(name)
        manifests = {each: self.nodes[each, name].status.version.manifest for each in COMPONENT_KINDS}
        result = UpgradeCheckResult(
            request=request, time=self.now, manifests=manifests, **self.findings.get(name, {})
        )
        node = self.nodes[API_SERVER.name, name]
        self.nodes[API_SERVER.name, name] = node.changed(spec=node.spec.changed(upgrade_check=request))
        self.set_status((API_SERVER.name, name), upgrade_check=result)

    def _try(self, key, target):
        node, change = self.nodes[key], target.version
        report, outcome = node.status.version, Outcome.UNCHANGED
        self.nodes[key] = node.changed(spec=node.spec.changed(target=target))
        self.report(key, fallback=None)
        if change.before != change.after:
            outcome = (self.outcomes.get(key) or [Outcome.PROMOTED]).pop(0)
            self.restarts.append((*key, str(change.after)))
            self.report(
                key, finalize_begun=report.finalize_begun or (change.finalizes and not change.skips_emulation)
            )
        if outcome is Outcome.PROMOTED:
            earlier = [
                each
                for each in [change.before.binary, *report.earlier]
                if Release.parse(each) < change.after.release
            ]
            if change.before.release.minor != change.after.release.minor:
                self.report(key, finalize_begun=False)
            fallback = None if change.goes_back or change.skips_emulation else change.before
            self.report(
                key,
                running=change.after,
                manifest=str(change.after),
                earlier=earlier,
                fallback=fallback,
                failure=None,
            )
        elif outcome is Outcome.FAILED:
            self.report(
                key,
                failure=VersionFailure(change=change, reason=FailureReason.FELL_BACK, message="it exited"),
            )
        times = {"start_time": self.now, "step_time": self.now}
        trial = TrialReport(
            id=target.id, revision=REVISION, version=change, step=Step.DONE, outcome=outcome, **times
        )
        self.set_status(key, trial=trial, ready=node.status.ready or outcome is Outcome.PROMOTED)


def is_stalled(decision, reason):
    return (decision.phase, decision.reason) == (Phase.STALLED, reason)
