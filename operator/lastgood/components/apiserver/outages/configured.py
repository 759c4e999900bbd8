"""The webhooks whose answers the server caches: those that authenticate and authorize. Pure."""

import posixpath
import re
from collections.abc import Iterator
from enum import StrEnum
from typing import NamedTuple
from urllib.parse import urlsplit

from lastgood.components.apiserver.authorizers import authorizers_of
from lastgood.components.apiserver.documents import field_of, in_use_of, parse_file
from lastgood.components.apiserver.references import references
from lastgood.manifest.effective_config import EffectiveConfig
from lastgood.manifest.file_reference import ReadFile

_TOKEN_FLAG = "authentication-token-webhook-config-file"
_UNIT_SECONDS = {"h": 3600, "m": 60, "s": 1, "ms": 0.001}


class Role(StrEnum):
    AUTHENTICATION = "authentication"
    AUTHORIZATION = "authorization"


class Webhook(NamedTuple):
    role: Role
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
        seconds = _seconds(config.value("authentication-token-webhook-cache-ttl") or "2m")
        version = config.value("authentication-token-webhook-version")
        settings = version, _files(config, read, _TOKEN_FLAG)
        yield Webhook(Role.AUTHENTICATION, _TOKEN_FLAG, _host(_cluster(path, read)), seconds, settings)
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
                Role.AUTHORIZATION,
                flag,
                _host(cluster),
                max(_seconds(allowed), _seconds(denied)),
                (position, given, _files(config, read, flag)),
                name=name,
                has_conditions=bool(field_of(given, "matchConditions")),
                denies_on_failure=field_of(given, "failurePolicy") == "Deny",
                has_proxy=bool(field_of(cluster, "proxy-url")),
            )


def _files(config: EffectiveConfig, read: ReadFile, flag: str) -> list[bytes | None]:
    """Return the file that a flag names, and the kubeconfigs and certificates behind it."""
    return [read(each.path) for each in references(config, read) if each.flag == flag]


def _cluster(kubeconfig: str, read: ReadFile) -> object:
    return in_use_of(parse_file(read(posixpath.join("/", kubeconfig))))[0]


def _host(cluster: object) -> str:
    try:
        return urlsplit(str(field_of(cluster, "server") or "")).netloc.rpartition("@")[2]
    except ValueError:
        return ""


def _seconds(duration: object) -> float:
    parts = re.findall(r"(\d*\.?\d+)(h|ms|m|s)", str(duration))
    return sum(float(amount) * _UNIT_SECONDS[unit] for amount, unit in parts)
