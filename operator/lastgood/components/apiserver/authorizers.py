"""A configuration's authorizers, in one form for both ways to configure them. Pure."""

from typing import NamedTuple

from lastgood.components.common.documents import field_of, parse_file
from lastgood.manifest.effective_config import EffectiveConfig


class Authorizer(NamedTuple):
    type: str
    name: str
    """As the server's metrics label it."""
    webhook: object = None
    """The field `webhook` of an AuthorizationConfiguration."""


def authorizers_of(config: EffectiveConfig) -> list[Authorizer] | None:
    """Return the authorizers in their order, or None if their file cannot be read."""
    if not config.value("authorization-config"):
        return [_from_flags(mode, config) for mode in config.items("authorization-mode") or ["AlwaysAllow"]]
    entries = field_of(parse_file(config.file("authorization-config")), "authorizers")
    if not isinstance(entries, list) or not entries:
        return None
    return [
        Authorizer(str(field_of(each, "type")), str(field_of(each, "name")), field_of(each, "webhook"))
        for each in entries
    ]


def _from_flags(mode: str, config: EffectiveConfig) -> Authorizer:
    if mode != "Webhook":
        return Authorizer(mode, mode.lower())
    webhook = {
        "connectionInfo": {"kubeConfigFile": config.value("authorization-webhook-config-file")},
        "authorizedTTL": config.value("authorization-webhook-cache-authorized-ttl"),
        "unauthorizedTTL": config.value("authorization-webhook-cache-unauthorized-ttl"),
        "subjectAccessReviewVersion": config.value("authorization-webhook-version"),
    }
    return Authorizer(mode, "default", webhook)
