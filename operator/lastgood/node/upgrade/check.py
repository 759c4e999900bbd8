"""Checks a version for all components of a node, and stores the new bases for their trials.

Nothing restarts. kubeadm renders the bases, the rules judge them, and each gets a pre-flight under its
overlay, which also makes the kubelet pull the image.
"""

import uuid
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial

from lastgood.api.base import now
from lastgood.api.components import API_SERVER
from lastgood.api.inquiry import Check, Finding
from lastgood.api.node import KeyRecord
from lastgood.api.node_version import ComponentVersion, UpgradeCheck, UpgradeCheckResult
from lastgood.api.revision import digest_of
from lastgood.common.text import sentences, some
from lastgood.components.common.metrics import Metrics
from lastgood.manifest.pod import Manifest
from lastgood.manifest.risk import Risk
from lastgood.manifest.versions import emulating, own_emulation, release_of, version_of
from lastgood.node.agent.candidate import Candidate
from lastgood.node.kubeadm.configuration import KubeadmFailed
from lastgood.node.kubeadm.render import Renderer, proxy_variables
from lastgood.node.rpc.dry_run import DryRun
from lastgood.node.store.revisions import RevisionDir
from lastgood.node.store.upgrades import upgraded
from lastgood.node.upgrade import findings


@dataclass(frozen=True)
class CheckInputs:
    """A request, with everything from the API that it needs."""

    request: UpgradeCheck
    cluster_configuration: str
    allocatable: Mapping[str, str]
    fleet: Mapping[str, KeyRecord]


@dataclass(frozen=True)
class UpgradeChecker:
    dry_runs: Mapping[str, DryRun]
    """By component."""
    renderer: Renderer
    read_metrics: Callable[[Manifest], Metrics | None]

    def run(self, inputs: CheckInputs) -> UpgradeCheckResult:
        version = inputs.request.version
        running = {name: each.candidates.store.good() for name, each in self.dry_runs.items()}
        server = running[API_SERVER.name].manifest
        metrics = self.read_metrics(server)
        # Once the server emulates, a later alpha gate must not keep the others from following it.
        may_object = version.emulated and not own_emulation(server)
        obstacles = [
            obstacle
            for each in running.values()
            for obstacle in findings.emulation_obstacles(each.manifest, metrics)
            if may_object
        ]
        if obstacles:
            version = version.changed(emulated="")
        behind = {name: each for name, each in running.items() if version_of(each.manifest) != version}
        try:
            problems = list(self._store_new_bases(inputs, running)) or self._judge(inputs, version, behind)
        except KubeadmFailed as error:
            problems = [str(error)]
        removes_apis = version.release.minor > (version_of(server) or version).effective_minor
        return UpgradeCheckResult(
            request=inputs.request,
            time=now(),
            manifests={name: each.name for name, each in running.items()},
            problems=problems,
            cannot_emulate=some(obstacles, "; "),
            warnings=list(findings.removed_apis(metrics, version.release.minor)) if removes_apis else [],
        )

    def _store_new_bases(self, inputs: CheckInputs, running: Mapping[str, RevisionDir]) -> Iterator[str]:
        """Render and store the base of each component that is older than the version, or yield why not."""
        release = inputs.request.version.release
        older = [name for name, each in running.items() if (release_of(each.base) or release) < release]
        if not older:
            return
        bases = {name: each.base for name, each in running.items()}
        patches, env = self.renderer.own_patches(), proxy_variables(bases[API_SERVER.name])
        rendered = self.renderer.render(release, inputs.cluster_configuration, bases, patches, env)
        for name in older:
            if release_of(rendered[name]) != release:
                yield f"kubeadm gives {name} the image {rendered[name].image}. Remove the patch that sets it"
            elif refusal := self._refuse_differences(inputs.request, running[name], rendered[name]):
                yield refusal
            else:
                self.dry_runs[name].candidates.store.upgrades.write(upgraded(bases[name], rendered[name]))

    def _refuse_differences(self, request: UpgradeCheck, good: RevisionDir, rendered: Manifest) -> str:
        if not (found := findings.unexplained_differences(good.base, rendered, good.record.overlay)):
            return ""
        risk = Risk(
            "base-differs",
            f"kubeadm's new manifest of {good.program.name} differs from the present one in more than the "
            f"version: it has {some(found, '; ')}",
            "Put hand edits into lastgood's spec, or into the ConfigMap kube-system/kubeadm-config, and copy "
            f"your own patches into {self.renderer.patches}",
        )
        refusal = risk.refusal(digest_of([request.version.binary, good.program.name, found])[:8])
        return "" if refusal.entry in request.accept_risks else refusal.message

    def _judge(
        self, inputs: CheckInputs, version: ComponentVersion, behind: Mapping[str, RevisionDir]
    ) -> list[str]:
        """Return the problems of the components that have yet to run the version."""
        candidates = {name: each.candidates.of_version(version) for name, each in self.dry_runs.items()}
        found = {name: candidate for name, candidate in candidates.items() if candidate}
        if len(found) < len(candidates):
            return ["a manifest was changed during the check"]
        if skew := list(findings.skew_problems({name: each.manifest for name, each in found.items()})):
            return skew
        with ThreadPoolExecutor() as threads:
            problems = threads.map(
                partial(self._problem_of, inputs, version), (found[name] for name in behind)
            )
        return list(filter(None, problems))

    def _problem_of(self, inputs: CheckInputs, version: ComponentVersion, candidate: Candidate) -> str:
        """Return why one component cannot run the version, or could not once that is finalized."""
        name, accepted = candidate.manifest.program.name, inputs.request.accept_risks
        if not (valid := candidate.validate(inputs.allocatable)).ok:
            return f"{name}: {valid.message}"
        goes_back = version.release < (release_of(candidate.good.manifest) or version.release)
        if refusals := candidate.refusals(inputs.fleet, accepted, proven=goes_back):
            return f"{name}: {candidate.describe(refusals)}"
        if error := self._preflight(candidate):
            return error
        # An emulating binary still takes the gates of the old version.
        if version.emulated and (error := self._preflight(candidate.on(emulating(candidate.base, "")))):
            risk = Risk(
                "cannot-finalize",
                f"the upgrade could not be finalized: {error.removesuffix('.')}",
                "It can be upgraded with emulation as it is",
            )
            return "".join(each.message for each in candidate.unaccepted([risk], accepted))
        return ""

    def _preflight(self, candidate: Candidate) -> str:
        """Return the error with which the candidate exits, and its fix; or an empty string."""
        name = candidate.manifest.program.name
        check = Check(id=uuid.uuid4().hex[:8], image=candidate.manifest.image)
        result = self.dry_runs[name].run_preflight(candidate, check)
        if result.finding is Finding.PASSED:
            return ""
        return sentences(result.message, findings.fix_for(result.message, name, candidate.record.overlay))
