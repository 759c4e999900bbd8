"""Refuses to turn off the server's default protections.

No request fails without them, so no check notices.
"""

import re
from collections.abc import Iterator

from lastgood.manifest.effective_config import EffectiveConfig
from lastgood.manifest.risk import Risk

# The default plugins that enforce or protect something. Those that only fill in a class or a label may go.
_PLUGINS = frozenset(
    {
        "CertificateApproval",
        "CertificateSigning",
        "CertificateSubjectRestriction",
        "ClusterTrustBundleAttest",
        "DefaultTolerationSeconds",
        "LimitRanger",
        "MutatingAdmissionPolicy",
        "MutatingAdmissionWebhook",
        "NamespaceLifecycle",
        "NodeDeclaredFeatureValidator",
        "PersistentVolumeClaimResize",
        "PodGroupProtection",
        "PodResizeValidator",
        "PodSecurity",
        "Priority",
        "ResourceQuota",
        "RuntimeClass",
        "ServiceAccount",
        "StorageObjectInUseProtection",
        "TaintNodesByCondition",
        "ValidatingAdmissionPolicy",
        "ValidatingAdmissionWebhook",
    }
)
_SWITCHES = {
    "service-account-lookup": "a token would stay valid after its Secret is deleted",
    "enable-garbage-collector": "a deletion that should orphan its dependents, or wait for them, would not",
}


def dropped_safeguards(running: EffectiveConfig, candidate: EffectiveConfig) -> Iterator[Risk]:
    if plugins := _plugins(running) - _plugins(candidate):
        yield Risk(
            "admission-off",
            f"the admission plugins {', '.join(sorted(plugins))} would be off, and what is admitted "
            "meanwhile stays after a fallback",
            "Keep them out of disable-admission-plugins, and do not set admission-control, which "
            "replaces the whole list",
        )
    for flag, effect in _SWITCHES.items():
        if running.is_on(flag, default=True) and not candidate.is_on(flag, default=True):
            yield Risk(flag, f"with --{flag}=false, {effect}", "Leave the flag unset")
    if _compacts(running) and not _compacts(candidate):
        yield Risk(
            "etcd-compaction-interval",
            "with --etcd-compaction-interval=0, etcd keeps every old version until it is full",
            "Leave the flag unset, unless etcd has --auto-compaction-retention",
        )


def _plugins(server: EffectiveConfig) -> frozenset[str]:
    if only := server.items("admission-control"):
        return _PLUGINS.intersection(only)
    return _PLUGINS.difference(server.items("disable-admission-plugins"))


def _compacts(server: EffectiveConfig) -> bool:
    return not re.fullmatch(r"[+-]?0[0.hmnsu]*", server.value("etcd-compaction-interval"))
