"""Asks a running kube-controller-manager, and the API about it."""

import re
from collections.abc import Iterator, Sequence

from lastgood.components.controller_manager import checks, finished_pods, node_ranges
from lastgood.components.controller_manager.inputs import ControllerManagerInputs
from lastgood.components.elected.api import Api
from lastgood.components.elected.election import election_of
from lastgood.components.elected.inspection import rejected_credentials
from lastgood.components.elected.probe import ElectedProbe
from lastgood.components.elected.work import WorkCheck
from lastgood.manifest.change import Change
from lastgood.manifest.pod import Manifest
from lastgood.manifest.risk import Risk

_HEALTH_CHECK = re.compile(r"^\[[+-]\](\S+)", re.MULTILINE)
_LISTING = {"verb": "list", "resource": "secrets"}  # its informers, before any service account
_NO_CONTROLLERS = ("leaderElection", "ping")


class ControllerManagerProbe(ElectedProbe):
    def checks(self, api: Api) -> Sequence[WorkCheck]:
        return checks.CHECKS

    def collections(self) -> Sequence[str]:
        return checks.COLLECTIONS

    def controllers(self, server: Manifest) -> list[str] | None:
        # A leader adds a health check for each controller, all at once, when it has started the last.
        names = _HEALTH_CHECK.findall(self._get(server, "/healthz?verbose").text)
        return sorted(name for name in names if name not in _NO_CONTROLLERS)

    def risks(self, change: Change, api: Api) -> Iterator[Risk]:
        election = election_of(change.candidate, self.identity)
        yield from rejected_credentials(change, ControllerManagerInputs(), election, _LISTING, api)
        if node_ranges.cluster_ranges(change.candidate):
            nodes = api.items("/api/v1/nodes")
            pod_cidrs = {node["metadata"]["name"]: node["spec"].get("podCIDRs") or [] for node in nodes}
            yield from node_ranges.misfits(change.running, change.candidate, pod_cidrs)
        yield from finished_pods.deleted_pods(change, api)
