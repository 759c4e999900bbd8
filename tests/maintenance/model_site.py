"""A control plane whose agents answer at once, for the decisions of renewals and restarts."""

from datetime import UTC, datetime, timedelta

from lastgood.api.base import Metadata
from lastgood.api.components import COMPONENT_KINDS
from lastgood.api.maintenance import ControlPlaneMaintenance, MaintenanceSpec, Operation
from lastgood.api.node import NodeStatus, Outcome, RevisionRef, Step, TrialReport
from lastgood.api.node_certificates import (
    LOOPBACK,
    SERVING,
    CertificateReport,
    NodeCertificates,
    RenewedBy,
    Use,
)
from lastgood.maintenance import auto_renew, status
from lastgood.maintenance.due import Calendar
from lastgood.maintenance.plan import Upload
from lastgood.maintenance.state import Maintenance
from lastgood.rollout.observation import Observed
from lastgood.rollout.state import Fleet, Node

SERVER, MANAGER, SCHEDULER = COMPONENT_KINDS
YEAR = timedelta(365)
USERS = {SERVING: SERVER, "controller-manager.conf": MANAGER, "scheduler.conf": SCHEDULER}


class Site:
    def __init__(self, nodes=3, lifetime=YEAR, ca_lifetime=10 * YEAR, loopback_lifetime=3 * YEAR):
        self.now = datetime(2026, 1, 1, tzinfo=UTC)
        self.lifetime, self.loopback_lifetime = lifetime, loopback_lifetime
        self.request, self.configs, self.silent, self.done, self.targets = None, {}, set(), [], []
        self.outcomes = {}
        """What the next tasks of an instance end as, by component and node."""
        found = NodeStatus(
            ready=True, current=RevisionRef(number=1, digest="d"), last_heartbeat_time=self.now
        )
        self.nodes = {
            (component, f"cp{n}"): Node(metadata=Metadata(name=f"cp{n}"), labels={}, status=found)
            for component in COMPONENT_KINDS
            for n in range(1, nodes + 1)
        }
        items = [
            *(
                self._issued(name, lifetime, RenewedBy.KUBEADM, user).changed(authority="ca")
                for name, user in USERS.items()
            ),
            self._issued(LOOPBACK, loopback_lifetime, RenewedBy.RESTART, SERVER),
            self._issued("ca", ca_lifetime, RenewedBy.ADMIN, ""),
        ]
        for n in range(1, nodes + 1):
            self.set_status((SERVER, f"cp{n}"), certificates=NodeCertificates(items=items))

    def _issued(self, name, lifetime, renewed_by, user):
        times = {"issued": self.now, "not_after": self.now + lifetime}
        use = Use.LOADED if user else None
        return CertificateReport(
            name=name, fingerprint="", renewed_by=renewed_by, used_by=user, use=use, **times
        )

    def set_status(self, key, **fields):
        self.nodes[key] = self.nodes[key].changed(status=self.nodes[key].status.changed(**fields))

    def certificates(self, node):
        return self.nodes[SERVER, node].status.certificates

    def change(self, node, name, **fields):
        found = self.certificates(node)
        items = [each.changed(**fields) if each.name == name else each for each in found.items]
        self.set_status((SERVER, node), certificates=found.changed(items=items))

    @property
    def calendar(self):
        return Calendar(self.now, timedelta(30))

    def fleet(self, component):
        own = [node for (name, _), node in sorted(self.nodes.items()) if name == component]
        seen = {
            node.name: Observed(
                999 * (node.name in self.silent), heartbeat_confirmed=True, seconds_since_trial=99
            )
            for node in own
        }
        return Fleet(own, (), self.now, observed=seen, component=COMPONENT_KINDS[component])

    def ask(self, spec=None, **fields):
        spec, last = spec or MaintenanceSpec(**fields), self.request
        metadata = Metadata(name="cluster", uid="uid", generation=last.metadata.generation + 1 if last else 1)
        self.request = (last or ControlPlaneMaintenance(metadata=metadata)).changed(
            metadata=metadata, spec=spec
        )

    def carry_out(self, **fields):
        self.ask(**fields)
        return self.settle()

    @property
    def state(self):
        fleets = {name: self.fleet(name) for name in COMPONENT_KINDS}
        return Maintenance(self.request, fleets, self.configs, self.calendar)

    def step(self):
        self.now += timedelta(seconds=2)
        new, assign = status.advance(self.state)
        self.request = self.request.changed(status=new)
        if isinstance(assign, Upload):
            self.upload()
        elif assign:
            key = (assign.component.name, assign.node.name)
            self.nodes[key] = assign.node.changed(spec=assign.node.spec.changed(target=assign.target))
            if assign.target and (outcome := (self.outcomes.get(key) or ["passes"]).pop(0)):
                self._answer(key, assign.target, outcome)

    def settle(self):
        for _ in range(3000):
            if self.request.end:
                return self.request.end
            self.step()
        raise AssertionError(f"it never ends: {self.request.status}")

    def live(self, time, tick):
        """Let time pass with automatic renewal on, and return the names of what has ever expired."""
        end, expired = self.now + time, set()
        while self.now < end:
            self.now += tick
            if spec := auto_renew.next_request(self.fleet(SERVER), self.request, self.calendar):
                self.ask(spec)
                self.settle()
            items = (each for node in self.fleet(SERVER).nodes for each in node.status.certificates.items)
            expired |= {each.name for each in items if each.first_expiry <= self.now}
        return expired

    def _answer(self, key, target, outcome):
        (component, node), is_renewal = key, target.task.operation is Operation.RENEW
        self.done.append(("renew" if is_renewal else component, node))
        self.targets.append(target)
        if outcome == "passes" and target.task.operation in (Operation.COPY, Operation.VERIFY):
            outcome = Outcome.UNCHANGED
        elif outcome == "passes":
            outcome = Outcome.UNCHANGED if is_renewal else Outcome.PROMOTED
            self._renew(node) if is_renewal else self._restart(component, node)
        message = 'it broke. To go ahead all the same, add "risk:1a" to spec.acceptRisks.'
        trial = TrialReport(
            id=target.id,
            revision=target.revision,
            task=target.task,
            step=Step.DONE,
            outcome=outcome,
            start_time=self.now,
            step_time=self.now,
            message="" if outcome in (Outcome.UNCHANGED, Outcome.PROMOTED) else message,
        )
        self.set_status(key, trial=trial)

    def _renew(self, node):
        for name, user in USERS.items():
            if user != SERVER:
                self.change(
                    node,
                    name,
                    use=Use.NOT_LOADED,
                    loaded_not_after=self.certificates(node).find(name).first_expiry,
                )
            self.change(node, name, issued=self.now, not_after=self.now + self.lifetime)

    def _restart(self, component, node):
        for name in (name for name, user in USERS.items() if user == component):
            self.change(node, name, use=Use.LOADED, loaded_not_after=None)
        if component == SERVER:
            self.change(node, LOOPBACK, issued=self.now, not_after=self.now + self.loopback_lifetime)
