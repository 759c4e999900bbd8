"""Refuses changes whose damage no probe can detect, or that are unsafe even to try.

A rule judges the change and not the state: what the running server already does is never refused. If the
server is sure to reject a value itself, no rule fires, and the pre-flight reports the server's own error.
"""

import ipaddress
import posixpath
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from lastgood.api.node import KeyRecord, Keys
from lastgood.api.settings import FILES_MOUNT
from lastgood.components.apiserver.keys.usage import keys_of
from lastgood.components.apiserver.rules.flags import moved_flags
from lastgood.components.apiserver.rules.key_safety import key_risks
from lastgood.components.apiserver.rules.safeguards import dropped_safeguards
from lastgood.components.apiserver.rules.shared import shared_settings
from lastgood.components.apiserver.rules.warnings import audits_nothing, warnings
from lastgood.components.common.pem import authorities, certificates, common_name
from lastgood.manifest.effective_config import EffectiveConfig
from lastgood.manifest.risk import Risk, RiskKind, RuleRefusal
from lastgood.manifest.yaml_io import document

__all__ = ["is_safe_to_fall_back", "keys_of", "refusals", "shared_settings", "warnings"]

KEY_FILES = ("encryption-provider-config", "service-account-key-file", "service-account-signing-key-file")


def refusals(
    running: EffectiveConfig, candidate: EffectiveConfig, fleet: Mapping[str, KeyRecord], change: str
) -> list[RuleRefusal]:
    """Return every reason to refuse the change from `running` to `candidate`.

    `change` is the id that ties the refusals' acceptRisks entries to this one change.
    """
    risks = [
        *key_risks(keys_of(running), keys_of(candidate), fleet),
        *_unseen_keys(running, candidate),
        *moved_flags(running, candidate),
        *_replaced_authorities(running, candidate),
        *dropped_safeguards(running, candidate),
        *(risk for holds, risk in _STATES if holds(candidate) and not holds(running)),
    ]
    return [risk.refusal(change) for risk in risks]


def is_safe_to_fall_back(running: Keys, fallback: Keys, ledger: Sequence[str]) -> bool:
    """Return whether the fallback keeps every key that `running` reads and that may have been used."""
    fleet = {"this node": KeyRecord(running=running, ledger=list(ledger))}
    return all(risk.kind is not RiskKind.DROPPED_KEY for risk in key_risks(running, fallback, fleet))


def _unseen_keys(running: EffectiveConfig, candidate: EffectiveConfig) -> Iterator[Risk]:
    """Yield a risk if the key flags change while the agent cannot read a key file that is in use."""
    unseen = [path for flag in KEY_FILES for path in running.flags.get(flag, []) if path not in running.files]
    if any(unseen) and any(running.flags.get(flag) != candidate.flags.get(flag) for flag in KEY_FILES):
        yield Risk(
            "unseen-keys",
            f"it changes key files, and the agent cannot read {', '.join(unseen)} to see the keys in use",
            "Restore the file, or add its folder to the chart's agent.readableHostPaths",
            RiskKind.NODE,
        )


def _replaced_authorities(running: EffectiveConfig, candidate: EffectiveConfig) -> Iterator[Risk]:
    """Yield a risk for each client CA bundle that would lose a CA."""
    for flag, name, victims in (
        ("client-ca-file", "client-ca", "every client certificate that it signed"),
        ("requestheader-client-ca-file", "front-proxy-ca", "the front proxy of aggregated APIs"),
    ):
        kept = authorities(candidate.file(flag))
        if (kept or not candidate.value(flag)) and authorities(running.file(flag)) - kept:
            yield Risk(
                name,
                f"--{flag} would drop a CA that is trusted now: {victims} would get 401 Unauthorized, and a "
                "wrong CA stays in the ConfigMap extension-apiserver-authentication even after a fallback",
                "Name a bundle that holds the old CA and the new one, and drop the old one only when no "
                "certificate of it is in use",
            )


def _audits_to_somewhere(server: EffectiveConfig) -> bool:
    return bool(server.value("audit-log-path") or server.value("audit-webhook-config-file"))


def _audit_lacks_policy(server: EffectiveConfig) -> bool:
    return _audits_to_somewhere(server) and not server.value("audit-policy-file")


def _audit_lacks_backend(server: EffectiveConfig) -> bool:
    # A policy that records nothing needs no backend. Gardener gives every server one.
    has_events = server.file("audit-policy-file") is not None and not audits_nothing(server)
    return has_events and not _audits_to_somewhere(server)


def _allows_everyone(server: EffectiveConfig) -> bool:
    if not server.value("authorization-config"):
        return "AlwaysAllow" in (server.items("authorization-mode") or ["AlwaysAllow"])
    try:
        return any(
            a["type"] == "AlwaysAllow" for a in document(server.file("authorization-config"))["authorizers"]
        )
    except (LookupError, TypeError):
        return False


def _any_client_is_a_proxy(server: EffectiveConfig) -> bool:
    """Return whether any client certificate would be accepted as the front proxy's."""
    shared = authorities(server.file("client-ca-file")) & authorities(
        server.file("requestheader-client-ca-file")
    )
    return bool(shared) and not server.items("requestheader-allowed-names")


def _own_proxy_is_untrusted(server: EffectiveConfig) -> bool:
    """Return whether aggregated APIs would reject this server's proxy client certificate.

    They take the trusted CA and names from this server. A client check is not enough, because the cluster may
    have no aggregated API yet.
    """
    chain = certificates(server.file("proxy-client-cert-file"))
    trusted = {ca.subject for ca in certificates(server.file("requestheader-client-ca-file"))}
    if not chain or not trusted:
        return False
    allowed = server.items("requestheader-allowed-names")
    misnamed = bool(allowed) and common_name(chain[0]) not in allowed
    return misnamed or not any(certificate.issuer in trusted for certificate in chain)


def _reloads_keys_in_place(server: EffectiveConfig) -> bool:
    path = server.value("encryption-provider-config")
    reloads = server.is_on("encryption-provider-config-automatic-reload", default=False)
    return bool(path) and reloads and not posixpath.normpath(path).startswith(f"{FILES_MOUNT}/")


def _listens_elsewhere(server: EffectiveConfig) -> bool:
    """Return whether --bind-address excludes the address that clients connect to."""
    try:
        bound = ipaddress.ip_address(server.value("bind-address", "0.0.0.0"))
        advertised = server.value("advertise-address")
        elsewhere = bound != ipaddress.ip_address(advertised) if advertised else bound.is_loopback
    except ValueError:
        return False
    return elsewhere and not bound.is_unspecified


class _State(NamedTuple):
    holds: Callable[[EffectiveConfig], bool]
    risk: Risk


_STATES = (
    _State(
        _audit_lacks_policy,
        Risk(
            "audit-without-policy",
            "an audit log or webhook is set without --audit-policy-file, so nothing would be audited",
            "Add a policy to spec.files and name it in audit-policy-file",
        ),
    ),
    _State(
        _audit_lacks_backend,
        Risk(
            "audit-without-backend",
            "--audit-policy-file is set without a log or a webhook, so nothing would be audited",
            "Set audit-log-path or audit-webhook-config-file too",
        ),
    ),
    _State(
        _allows_everyone,
        Risk(
            "always-allow",
            "authorization would be AlwaysAllow, which is also what no --authorization-mode means: every "
            "client would be allowed everything, from the moment that the trial starts",
            "Keep Node and RBAC, and no AlwaysAllow, in authorization-mode or authorization-config",
        ),
    ),
    _State(
        _any_client_is_a_proxy,
        Risk(
            "open-front-proxy",
            "--requestheader-client-ca-file would share a CA with --client-ca-file and allow any name, so "
            "every client with a certificate could act as any user",
            "Give the front proxy a CA of its own, or set requestheader-allowed-names",
        ),
    ),
    _State(
        _own_proxy_is_untrusted,
        Risk(
            "untrusted-front-proxy",
            "--proxy-client-cert-file would not match --requestheader-client-ca-file and "
            "--requestheader-allowed-names, so aggregated APIs would refuse this server's requests",
            "Keep the certificate's CA in that file, and its common name among those names",
        ),
    ),
    _State(
        _reloads_keys_in_place,
        Risk(
            "encryption-reload",
            f"the server would reload an encryption configuration outside {FILES_MOUNT}, so an edit of that "
            "file would change keys with no check and no way back",
            "Bring the file in through spec.files, where a hostPath source keeps it out of etcd",
        ),
    ),
    _State(
        _listens_elsewhere,
        Risk(
            "bind-address",
            "--bind-address would not include the advertised address, where the kubelet's probes and every "
            'other client would get "Connection refused"',
            "Leave bind-address unset, or set it to each node's own address in nodeOverrides",
        ),
    ),
)
