"""Refuses what a leading kube-controller-manager would do at once, and no fallback could undo. Pure."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from lastgood.api.node import SharedSettings
from lastgood.checks.lease import Election
from lastgood.common.text import some
from lastgood.components.common.documents import seconds_of
from lastgood.components.common.pem import public_keys
from lastgood.components.common.shared import authority_ids, fingerprint, ranges_of, root_ids
from lastgood.components.controller_manager import node_ranges, signers
from lastgood.components.controller_manager.inputs import LEADERS_FILES
from lastgood.components.controller_manager.pod_gc import threshold_of
from lastgood.components.controller_manager.program import KUBE_CONTROLLER_MANAGER
from lastgood.components.elected.election import election_of
from lastgood.components.elected.rules import ElectedRules
from lastgood.manifest.agreement import feature_gates
from lastgood.manifest.effective_config import EffectiveConfig
from lastgood.manifest.risk import Risk

_FEWEST_FINISHED_PODS = 100
_ZERO = re.compile(r"[-+]?(0|([0.]+(h|m|\D?s))+)")


class _Floor(NamedTuple):
    """A duration that does harm if it is too short."""

    flag: str
    least: str
    effect: str


_FLOORS = (
    _Floor(
        "node-monitor-grace-period",
        "30s",
        "a node whose kubelet is late with a heartbeat, which it sends every 10 s, would be marked as not "
        "ready, and its pods taken out of their Services and evicted",
    ),
    _Floor(
        "cluster-signing-duration",
        "1h",
        "a kubelet that misses one renewal would be locked out, and its certificate outlasts a fallback",
    ),
    _Floor(
        "legacy-service-account-token-clean-up-period",
        "720h",
        "token Secrets that are used only now and then would be invalidated, and later deleted",
    ),
)


class ControllerManagerRules(ElectedRules):
    judged_files = LEADERS_FILES  # the pre-flight opens none of these

    def election(self, config: EffectiveConfig) -> Election | None:
        return election_of(config, KUBE_CONTROLLER_MANAGER.name)

    def risks(self, running: EffectiveConfig, candidate: EffectiveConfig) -> Iterator[Risk]:
        yield from super().risks(running, candidate)
        yield from _stopped_signers(running, candidate)
        yield from _short_durations(running, candidate)
        yield from _eager_pod_gc(running, candidate)
        yield from node_ranges.overlap_with_services(running, candidate)

    def shared_settings(self, config: EffectiveConfig, /) -> SharedSettings:
        token_keys = public_keys(config.file("service-account-private-key-file"), private_only=True)[:1]
        flags = signers.certificate_flags(config)
        client_cas = (config.file(flags[each]) for each in signers.CLIENT_SIGNERS if each in flags)
        return SharedSettings(
            feature_gates=feature_gates(config),
            service_ranges=ranges_of(config, "service-cluster-ip-range"),
            token_keys=list(map(fingerprint, token_keys)),
            client_cas=sorted({each for bundle in client_cas for each in authority_ids(bundle)}),
            server_cas=root_ids(config.file("root-ca-file")),
        )


def _stopped_signers(running: EffectiveConfig, candidate: EffectiveConfig) -> Iterator[Risk]:
    if stopped := sorted(
        signers.certificate_flags(running).keys() - signers.certificate_flags(candidate).keys()
    ):
        yield Risk(
            "csr-unsigned",
            f"no certificate and key would be left for the signers {some(stopped)}, so approved requests "
            "would never be signed, and kubelets could neither join nor renew",
            "Keep cluster-signing-cert-file and cluster-signing-key-file, or give each signer its own pair",
        )


def _short_durations(running: EffectiveConfig, candidate: EffectiveConfig) -> Iterator[Risk]:
    for flag, least, effect in _FLOORS:
        old, new = (seconds_of(side.value(flag, least)) for side in (running, candidate))
        is_duration = new != 0 or _ZERO.fullmatch(candidate.value(flag))  # the pre-flight refuses others
        if is_duration and new < min(old, seconds_of(least)):
            yield Risk(
                flag, f"with --{flag}={candidate.value(flag)}, {effect}", f"Keep it at {least} or more"
            )


def _eager_pod_gc(running: EffectiveConfig, candidate: EffectiveConfig) -> Iterator[Risk]:
    if (threshold := threshold_of(candidate)) < min(threshold_of(running), _FEWEST_FINISHED_PODS):
        yield Risk(
            "terminated-pod-gc-threshold",
            f"with --terminated-pod-gc-threshold={threshold}, finished pods and their logs would be deleted "
            "before their Jobs or anyone else had read them",
            f"Keep it at {_FEWEST_FINISHED_PODS} or more",
        )
