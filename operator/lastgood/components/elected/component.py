"""The parts of a `Component` that both components with a leader share."""

import posixpath
from collections.abc import Collection, Iterator

from lastgood.api.node import Keys
from lastgood.checks.credentials import KUBECONFIGS, CheckCredentials, Identity, read_kubeconfig
from lastgood.components.base import LogReader
from lastgood.components.elected import log
from lastgood.components.elected.rules import ElectedRules
from lastgood.manifest.backend import Backend
from lastgood.manifest.change import Change
from lastgood.manifest.effective_config import EffectiveConfig
from lastgood.manifest.file_reference import ReadFile
from lastgood.manifest.pod import Manifest
from lastgood.manifest.program import Program
from lastgood.manifest.risk import RuleRefusal


class ElectedComponent:
    program: Program
    dependency = "the API server"
    log: LogReader = log
    serving = None
    joining = None  # a joining node needs neither of them, and gets their overlays by ordinary trials

    @property
    def rules(self) -> ElectedRules:
        raise NotImplementedError

    def with_credentials(
        self, credentials: CheckCredentials, running: Manifest, config: EffectiveConfig, read: ReadFile
    ) -> CheckCredentials:
        # kubeadm's kubeconfig, and not one that a revision brings: that may be the very thing to repair.
        names = (KUBECONFIGS[who] for who in (Identity(self.program.name), Identity.ADMIN, Identity.KUBELET))
        found = (read_kubeconfig(posixpath.join(credentials.kubernetes_dir, name), read) for name in names)
        return credentials.changed(
            api=next((each.server for each in found if each and each.server), None),
            election=self.rules.election(config),
        )

    def with_checks_of(self, credentials: CheckCredentials, change: Change) -> CheckCredentials:
        return credentials.changed(candidate_election=self.rules.election(change.candidate))

    # These concern a server's clients, and neither component has any.

    def backends(self, server: EffectiveConfig) -> Iterator[Backend]:
        return iter(())

    def refusal_after_preflight(
        self, running: Keys, candidate: Keys, change: str, accepted: Collection[str]
    ) -> RuleRefusal | None:
        return None

    def login_authorities(self, config: EffectiveConfig, read: ReadFile) -> list[str]:
        return []
