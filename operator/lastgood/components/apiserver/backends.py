"""The services that kube-apiserver's flags make it call, and the words in which it logs their failures."""

import re
from collections.abc import Iterator

from lastgood.manifest.backend import Backend
from lastgood.manifest.effective_config import EffectiveConfig

_REACH = "Make it reachable from every control-plane node, or correct its address and certificates"


def backends(server: EffectiveConfig) -> Iterator[Backend]:
    """Yield the configured services whose failure can keep the server from working."""
    for backend in _all(server):
        if any(server.value(flag) for flag in backend.flags):
            yield backend


def _all(server: EffectiveConfig) -> Iterator[Backend]:
    # In batch mode an audit backend loses events, and holds no request up.
    if server.value("audit-webhook-config-file") and server.value("audit-webhook-mode", "batch") != "batch":
        yield Backend(
            "the audit webhook, for which every request waits",
            ("audit-webhook-config-file", "audit-webhook-mode"),
            r"Error in audit plugin 'webhook'",
            "Make it reachable from every control-plane node, or set audit-webhook-mode to batch",
            blocks=True,
        )
    if server.value("audit-log-path") and server.value("audit-log-mode") == "blocking-strict":
        yield Backend(
            "the audit log, without which no request is answered",
            ("audit-log-path", "audit-log-mode"),
            r"Error in audit plugin 'log'",
            "Make room for the log, or set audit-log-mode to blocking",
        )
    yield Backend(
        "the authorization webhook",
        ("authorization-webhook-config-file", "authorization-config"),
        r"Failed to make webhook authorizer request",
        _REACH,
    )
    yield Backend(
        "the authentication webhook",
        ("authentication-token-webhook-config-file",),
        r"Failed to make webhook authenticator request",
        _REACH,
    )
    yield Backend(
        "the KMS plugin",
        ("encryption-provider-config",),
        r"failed to create connection to unix socket|\bKMS\b",
        "Start it on every control-plane node, and add its socket's folder to spec.hostMounts",
    )
    yield Backend(
        "the egress proxy",
        ("egress-selector-config-file",),
        r"dialing proxy|proxy error from|No agent available|konnectivity",
        _REACH,
    )
    if members := [re.sub(r"^\w+://", "", url).rstrip("/") for url in server.items("etcd-servers")]:
        yield Backend(
            "the connection to etcd",
            ("etcd-servers", "etcd-cafile", "etcd-certfile", "etcd-keyfile"),
            rf"cannot connect to (?:{'|'.join(map(re.escape, members))}):",
            "Correct the addresses and certificates",
        )
