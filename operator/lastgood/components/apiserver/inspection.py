"""Asks the running server, before any restart, what a change would strand and what a restart would lose."""

from collections.abc import Collection, Iterable, Mapping

from lastgood.api.config import ConfigWarning
from lastgood.checks.session import CheckSession
from lastgood.common.text import some
from lastgood.components.apiserver.logins.inspection import counted_issuers, inspect_logins, still_configured
from lastgood.components.apiserver.outages import conversion, kms, webhooks
from lastgood.components.apiserver.reader import ServerReader
from lastgood.components.apiserver.readiness import check_ready
from lastgood.components.apiserver.stranded import access, pod_security, pods, services, versions
from lastgood.components.base import Inspection
from lastgood.manifest.change import Change
from lastgood.manifest.risk import Risk

# Each asks the server only if the change touches its setting. Those that can refuse get the time first.
_STRANDED = (
    services.node_ports,
    access.rbac,
    access.static_tokens,
    versions.lost_versions,
    pods.privileged,
    services.own_node_port,
    services.external_ips,
    access.other_authorizers,
    access.token_webhook,
    pod_security.violations,
    pods.token_audiences,
)


def inspect(
    change: Change,
    session: CheckSession,
    used_before: Collection[str],
    outages_before: Mapping[str, float],
    now: float,
) -> Inspection:
    """Return what the running server shows about a change.

    A server counts logins only since it started, so `used_before` adds those that earlier servers saw.
    """
    in_use = still_configured(change, used_before)
    if not check_ready(session.address, session.credentials).ok:
        # Nothing may block a repair. While a KMS plugin is down, only a change to that plugin is one.
        return Inspection(list(kms.outage(change, session)), sorted(in_use), server_was_ready=False)
    server = ServerReader(session)
    counted = counted_issuers(change, server)
    in_use |= counted or set()
    outages = list(webhooks.outages(change, server))
    first_seen = {each.id: each.first_seen(outages_before, now) for each in outages}
    found = [
        *inspect_logins(change, server, None if counted is None else in_use),
        *(each.risk for each in outages if now - first_seen[each.id] < each.cache_seconds),
        *(finding for find in _STRANDED for finding in find(change, server)),
        *conversion.outages(server),
    ]
    warnings = [each for each in found if isinstance(each, ConfigWarning)]
    if server.gaps:
        warnings.append(_not_inspected(server.gaps))
    risks = _one_per_id(each for each in found if isinstance(each, Risk))
    return Inspection(risks, sorted(in_use), warnings, first_seen, server_was_ready=True)


def _not_inspected(gaps: Iterable[str]) -> ConfigWarning:
    return ConfigWarning(
        reason="NotInspected",
        message=f"the change was not checked against {some(list(dict.fromkeys(gaps)), '; ')}. "
        "Check those yourself",
    )


def _one_per_id(risks: Iterable[Risk]) -> list[Risk]:
    """Return the risks with those of one id merged, since one entry of acceptRisks covers them all."""
    by_id: dict[str, list[Risk]] = {}
    for risk in risks:
        by_id.setdefault(risk.id, []).append(risk)
    return [
        same[0]._replace(reason=some([each.reason for each in same], "; and ")) for same in by_id.values()
    ]
