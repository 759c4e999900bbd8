"""`lastgood check` on the node: a trial up to its pre-flight, with nothing rolled out.

It has a port, a pod and a folder of its own, and so needs neither the journal nor its lock.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from lastgood.api.inquiry import CHECK_POD, Check, Checked, Finding
from lastgood.components.base import Component, Inspection
from lastgood.host.files import HostFiles
from lastgood.host.ports import reserved_port
from lastgood.manifest.change import Change
from lastgood.manifest.pod import Manifest
from lastgood.manifest.redact import redact
from lastgood.manifest.risk import RuleRefusal, awaited
from lastgood.node.agent.candidate import Candidate, Candidates, FileSourceError, ReadGates
from lastgood.node.agent.facts import FactFinder
from lastgood.node.agent.warnings import WarningFinder
from lastgood.node.layout import NodeLayout
from lastgood.node.store.dry_run_dirs import DryRunDirs
from lastgood.node.store.revisions import RevisionStore
from lastgood.node.trial.diagnosis import Diagnosis
from lastgood.node.trial.preflight_pod import START_SECONDS, PreflightPod

_PULL_SECONDS = 300


@dataclass(frozen=True)
class DryRun:
    layout: NodeLayout
    component: Component
    host: HostFiles
    candidates: Candidates
    preflight: PreflightPod
    inspect: Callable[[Change], Inspection]
    enabled_gates: ReadGates
    warnings: WarningFinder
    facts: FactFinder
    diagnosis: Diagnosis

    def run(self, check: Check) -> Checked:
        try:
            candidate = self.candidates.of(check.proposal) if check.proposal else self.candidates.running()
        except FileSourceError as error:
            return Checked(finding=Finding.FAILED, message=str(error))
        inspection = Inspection() if candidate.unchanged else self.inspect(candidate.comparison)
        warnings = self.warnings.of_candidate(candidate) + candidate.redacted(inspection.warnings)
        return self._judge(candidate, check, inspection).changed(warnings=warnings, shared=candidate.shared)

    def _judge(self, candidate: Candidate, check: Check, inspection: Inspection) -> Checked:
        if check.proposal and (in_use := candidate.name_refusals(check.client_names, check.accept_risks)):
            return Checked(finding=Finding.REFUSED, message=candidate.describe(in_use))
        if candidate.unchanged and not check.image:
            if check.proposal and candidate.name_change:
                message = "the names in its certificate would change, and it would not restart"
                return Checked(finding=Finding.PASSED, message=message)
            return Checked(finding=Finding.UNCHANGED, message="it runs this already, and would not restart")
        if not (valid := candidate.validate(check.allocatable)).ok:
            return Checked(finding=Finding.FAILED, message=valid.message)
        if check.proposal and (refusals := self._refusals(candidate, check, inspection)):
            return Checked(
                finding=Finding.REFUSED, message=candidate.describe(refusals), waits_for=awaited(refusals)
            )
        if not check.preflight:
            return Checked(finding=Finding.PASSED, message="no rule objects; spec.rollout.preflight is off")
        return self.run_preflight(candidate, check)

    def _refusals(self, candidate: Candidate, check: Check, inspection: Inspection) -> list[RuleRefusal]:
        is_repair = inspection.server_was_ready is False
        order = candidate.disagreements(check.others, self.enabled_gates, is_repair=is_repair)
        shown = candidate.unaccepted([*inspection.risks, *order], check.accept_risks)
        return candidate.refusals(check.fleet, check.accept_risks) + shown

    def run_preflight(self, candidate: Candidate, check: Check) -> Checked:
        """Start the candidate in a pod of its own, and return whether it accepts its flags and files."""
        dirs = DryRunDirs(self.layout)
        with reserved_port() as port, dirs.temporary(check.id) as folder:
            store = RevisionStore(self.layout.changed(kubernetes_dir=folder), self.component.program)
            server = store.add(candidate.record, candidate.base, candidate.files).manifest
            make_pod = partial(self._pod, server, check, port)
            seconds = _PULL_SECONDS if check.image else START_SECONDS
            facts = self.facts.collect(server, candidate.files, candidate.good.manifest)
            failure = self.preflight.run(dirs.manifest(check.id), make_pod, seconds)
        image = check.image or server.image
        if failure:
            failure = self.diagnosis.explain(failure, server, candidate.good.manifest, facts)
            said = redact(
                failure.message, candidate.secrets + candidate.good.secrets + self.host.named_files(server)
            )
            return Checked(finding=Finding.FAILED, message=f"with {image}, {said}" if check.image else said)
        keys = (candidate.good.record.keys, candidate.record.keys)
        refusal = self.component.refusal_after_preflight(*keys, candidate.change, check.accept_risks)
        if check.proposal and refusal:
            return Checked(finding=Finding.REFUSED, message=refusal.message)
        return Checked(finding=Finding.PASSED, message=f"{image} accepts the flags and files")

    def _pod(self, server: Manifest, check: Check, port: int, *, retry: bool) -> Manifest:
        pod = self.component.pods.preflight(server, check.id, port, retry=retry)
        name = f"{CHECK_POD}-{check.id}{'-2' if retry else ''}"
        # With a trial's label, the agent would wait for this pod's mirror at the end of a trial.
        pod.metadata.update(name=name, labels={"app.kubernetes.io/name": CHECK_POD})
        if check.image:
            pod.container["image"] = check.image
        return pod
