"""Which webhooks a candidate's flags name, and whether it reaches them as the running server does. Pure."""

from collections.abc import Iterator

from lastgood.checks.credentials import WebhookCheck, WebhookRole
from lastgood.components.apiserver.authorizers import authorizers_of
from lastgood.components.apiserver.network import network_settings
from lastgood.components.apiserver.references import files_behind
from lastgood.components.common.documents import host_of, in_use_of, parse_file, seconds_of
from lastgood.manifest.change import Change
from lastgood.manifest.effective_config import EffectiveConfig
from lastgood.manifest.file_reference import ReadFile
from lastgood.manifest.pod import Manifest

_KUBECONFIG_FLAGS = {
    WebhookRole.AUDIT: "audit-webhook-config-file",
    WebhookRole.AUTHENTICATION: "authentication-token-webhook-config-file",
}
_DEFAULT_BATCH_SECONDS = 30


def webhook_checks(change: Change) -> list[WebhookCheck]:
    return [*_authorizers(change.candidate), *_named_by_kubeconfigs(change)]


def _authorizers(config: EffectiveConfig) -> Iterator[WebhookCheck]:
    if any(each.type == "Webhook" for each in authorizers_of(config) or []):
        has_file = config.value("authorization-config")
        flag = "authorization-config" if has_file else "authorization-webhook-config-file"
        yield WebhookCheck(role=WebhookRole.AUTHORIZATION, flag=flag)


def _named_by_kubeconfigs(change: Change) -> Iterator[WebhookCheck]:
    for role, flag in _KUBECONFIG_FLAGS.items():
        if host := _host(change.candidate, flag):
            before = _route(change.running_manifest, change.running, change.read_running, flag)
            after = _route(change.candidate_manifest, change.candidate, change.read_candidate, flag)
            yield WebhookCheck(
                role=role,
                flag=flag,
                host=host,
                old_host=_host(change.running, flag),
                is_rerouted=before != after,
                batch_seconds=_batch_seconds(change.candidate) if role is WebhookRole.AUDIT else 0,
            )


def _host(config: EffectiveConfig, flag: str) -> str:
    return host_of(in_use_of(parse_file(config.file(flag)))[0])


def _route(manifest: Manifest, config: EffectiveConfig, read: ReadFile, flag: str) -> object:
    """Return the settings that affect whether the server can call a webhook, for comparison."""
    return (
        parse_file(config.file(flag)),
        files_behind(config, read, flag)[1:],
        config.value(flag.replace("config-file", "version")),
        parse_file(config.file("egress-selector-config-file")),
        network_settings(manifest),
    )


def _batch_seconds(config: EffectiveConfig) -> float:
    """Return how long the server may hold an audit event back."""
    return seconds_of(config.value("audit-webhook-batch-max-wait")) or _DEFAULT_BATCH_SECONDS
