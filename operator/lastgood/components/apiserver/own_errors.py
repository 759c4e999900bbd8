"""The errors in kube-apiserver's counters and log that no client can provoke. Pure.

These are lists of what counts, and not of what is ignored. A healthy server logs errors all day, and anyone
who can reach its port can add more, so an unknown error must not undo a change.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from lastgood.checks.errors import ServerError
from lastgood.checks.quotes import without_webhooks_body
from lastgood.components.common.metrics import Sample
from lastgood.host import container_log


class _Counted(NamedTuple):
    description: str
    """May name the sample's labels in braces."""
    when: dict[str, str]


_RELOAD_FAILED = {"status": "failure"}
_COUNTED = {
    "apiserver_audit_error_total": _Counted(
        "audit events cannot be written to --audit-log-path", {"plugin": "log"}
    ),
    "apiserver_storage_decode_errors_total": _Counted("stored {resource} cannot be decoded", {}),
    # The other stage is the proxy's answer, and a client can ask for a pod that does not listen.
    "apiserver_egress_dialer_dial_failure_count": _Counted(
        "the proxy of --egress-selector-config-file cannot be reached", {"stage": "connect"}
    ),
    "apiserver_envelope_encryption_kms_operations_latency_seconds_count": _Counted(
        "the KMS plugin {provider_name} of --encryption-provider-config cannot be reached",
        {"grpc_status_code": "Unavailable"},
    ),
    **{
        f"apiserver_{what}_config_controller_automatic_reloads_total": _Counted(
            f"the {what} configuration cannot be reloaded", _RELOAD_FAILED
        )
        for what in ("authentication", "authorization", "encryption")
    },
}
METRICS = tuple(_COUNTED)

# Each is anchored at the start of a record of a background loop. Later in a record may stand a client's text.
_LOGGED = {
    "undecryptable": (
        r"cacher \((\S+)\): .*unable to transform key",
        "stored {} cannot be decrypted with --encryption-provider-config",
    ),
    "conversion-behind-proxy": (
        r"cacher \((\S+)\): .*conversion webhook .*proxyconnect",
        "the conversion webhook of {} cannot be reached through the proxy",
    ),
    "kubernetes-service": (
        r"unable to sync kubernetes service",
        "the Service kubernetes cannot be kept up to date",
    ),
    "authentication-configmap": (
        r"kube-system/extension-apiserver-authentication failed with",
        "the ConfigMap that aggregated APIs take their CAs from cannot be written",
    ),
}


def counted_errors(samples: Iterable[Sample]) -> list[ServerError]:
    counts: Counter[tuple[str, str]] = Counter()
    for sample in samples:
        if (kind := _COUNTED.get(sample.name)) and kind.when.items() <= sample.labels.items():
            subjects = re.findall(r"{(\w+)}", kind.description)
            labels = {name: sample.labels.get(name, "") for name in subjects}
            counts["/".join([sample.name, *labels.values()]), kind.description.format(**labels)] += int(
                sample.value
            )
    return [
        ServerError(id=error_id, description=description, count=count)
        for (error_id, description), count in counts.items()
        if count
    ]


def logged_errors(log: Sequence[str]) -> list[ServerError]:
    found: dict[str, ServerError] = {}
    for error in _matches(log):
        found[error.id] = error.changed(count=found[error.id].count + 1) if error.id in found else error
    return list(found.values())


def _matches(log: Sequence[str]) -> Iterator[ServerError]:
    for record in container_log.each_error(log):
        for kind, (pattern, description) in _LOGGED.items():
            if match := re.match(pattern, record):
                yield ServerError(
                    id="/".join([kind, *match.groups()]),
                    description=description.format(*match.groups()),
                    count=1,
                    quote=container_log.excerpt(without_webhooks_body(record)),
                )
