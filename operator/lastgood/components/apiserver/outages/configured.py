"""The webhooks whose answers the server caches: those that authenticate and authorize. Pure."""

import posixpath
from collections.abc import Iterator
from typing import NamedTuple

from lastgood.checks.credentials import WebhookRole
from lastgood.components.apiserver.authorizers import authorizers_of
from lastgood.components.apiserver.references import files_behind
from lastgood.components.common.documents import field_of, host_of, in_use_of, parse_file, seconds_of
from lastgood.manifest.effective_config import EffectiveConfig
from lastgood.manifest.file_reference import ReadFile

_TOKEN_FLAG = "authentication-token-webhook-config-file"


class Webhook(NamedTuple):
    role: WebhookRole
    flag: str
    host: str
    """With its port, as the server's metrics label it. Empty if its kubeconfig cannot be read."""
    cache_seconds: float
    settings: object
    """All else that configures it, for comparison."""
    name: str = ""
    has_conditions: bool = False
    denies_on_failure: bool = False
    has_proxy: bool = False


def webhooks_of(config: EffectiveConfig, read: ReadFile) -> Iterator[Webhook]:
    if path := config.value(_TOKEN_FLAG):
        seconds = seconds_of(config.value("authentication-token-webhook-cache-ttl") or "2m")
        version = config.value("authentication-token-webhook-version")
        settings = version, files_behind(config, read, _TOKEN_FLAG)
        yield Webhook(
            WebhookRole.AUTHENTICATION, _TOKEN_FLAG, host_of(_cluster(path, read)), seconds, settings
        )
    flag = (
        "authorization-config"
        if config.value("authorization-config")
        else "authorization-webhook-config-file"
    )
    for position, (kind, name, given) in enumerate(authorizers_of(config) or []):
        if kind == "Webhook":
            cluster = _cluster(str(field_of(given, "connectionInfo", "kubeConfigFile")), read)
            allowed, denied = (
                field_of(given, "authorizedTTL") or "5m",
                field_of(given, "unauthorizedTTL") or "30s",
            )
            yield Webhook(
                WebhookRole.AUTHORIZATION,
                flag,
                host_of(cluster),
                max(seconds_of(allowed), seconds_of(denied)),
                (position, given, files_behind(config, read, flag)),
                name=name,
                has_conditions=bool(field_of(given, "matchConditions")),
                denies_on_failure=field_of(given, "failurePolicy") == "Deny",
                has_proxy=bool(field_of(cluster, "proxy-url")),
            )


def _cluster(kubeconfig: str, read: ReadFile) -> object:
    return in_use_of(parse_file(read(posixpath.join("/", kubeconfig))))[0]
