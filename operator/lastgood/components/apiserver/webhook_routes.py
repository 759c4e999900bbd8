"""Which webhooks a candidate's flags name, and whether it reaches them as the running server does. Pure."""

import re
from collections.abc import Iterator
from urllib.parse import urlsplit

from lastgood.checks.credentials import WebhookCheck, WebhookRole
from lastgood.components.apiserver.documents import field_of, in_use_of, parse_file
from lastgood.manifest.change import Change
from lastgood.manifest.effective_config import EffectiveConfig
from lastgood.manifest.pod import Manifest

_KUBECONFIG_FLAGS = {
    WebhookRole.AUDIT: "audit-webhook-config-file",
    WebhookRole.AUTHENTICATION: "authentication-token-webhook-config-file",
}
_DEFAULT_BATCH_SECONDS = 30
_UNIT_SECONDS = {"h": 3600, "m": 60, "s": 1, "ms": 0.001}


def webhook_checks(change: Change) -> list[WebhookCheck]:
    return [*_authorizers(change.candidate), *_named_by_kubeconfigs(change)]


def _authorizers(config: EffectiveConfig) -> Iterator[WebhookCheck]:
    authorizers = field_of(parse_file(config.file("authorization-config")), "authorizers")
    if "Webhook" in config.items("authorization-mode"):
        yield WebhookCheck(role=WebhookRole.AUTHORIZATION, flag="authorization-webhook-config-file")
    elif isinstance(authorizers, list) and any(field_of(each, "type") == "Webhook" for each in authorizers):
        yield WebhookCheck(role=WebhookRole.AUTHORIZATION, flag="authorization-config")


def _named_by_kubeconfigs(change: Change) -> Iterator[WebhookCheck]:
    for role, flag in _KUBECONFIG_FLAGS.items():
        if host := _host(change.candidate, flag):
            before = _route(change.running_manifest, change.running, flag)
            yield WebhookCheck(
                role=role,
                flag=flag,
                host=host,
                old_host=_host(change.running, flag),
                is_rerouted=before != _route(change.candidate_manifest, change.candidate, flag),
                batch_seconds=_batch_seconds(change.candidate) if role is WebhookRole.AUDIT else 0,
            )


def _host(config: EffectiveConfig, flag: str) -> str:
    """Return the host and port of a kubeconfig's server, as the client's metrics spell them."""
    cluster, _ = in_use_of(parse_file(config.file(flag)))
    try:
        return urlsplit(str(field_of(cluster, "server") or "")).netloc.rpartition("@")[2]
    except ValueError:
        return ""


def _route(manifest: Manifest, config: EffectiveConfig, flag: str) -> object:
    """Return the settings that affect whether the server can call a webhook, for comparison."""
    return (
        parse_file(config.file(flag)),
        config.value(flag.replace("config-file", "version")),
        parse_file(config.file("egress-selector-config-file")),
        [each for each in manifest.container.get("env") or [] if each["name"].lower().endswith("_proxy")],
        [manifest.spec.get(field) for field in ("hostAliases", "dnsConfig", "dnsPolicy")],
    )


def _batch_seconds(config: EffectiveConfig) -> float:
    """Return how long the server may hold an audit event back. The flag is a duration of Go's."""
    parts = re.findall(r"(\d*\.?\d+)(h|ms|m|s)", config.value("audit-webhook-batch-max-wait"))
    return sum(float(amount) * _UNIT_SECONDS[unit] for amount, unit in parts) or _DEFAULT_BATCH_SECONDS
