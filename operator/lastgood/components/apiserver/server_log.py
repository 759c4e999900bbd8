"""What kube-apiserver's log says about its start, errors and shutdown. See `LogReader` in `base.py`."""

import re
from collections.abc import Sequence

from lastgood.api.config import ConfigWarning
from lastgood.checks.quotes import without_issuers_body
from lastgood.common.text import some
from lastgood.components.apiserver import own_errors, peer_proxy
from lastgood.host.container_log import (
    dial_failure,
    errors,
    excerpt,
    fatal_error,
    has_record_starting,
    has_said,
)
from lastgood.manifest.pod import Manifest

_NO_STORAGE = "error creating storage factory"
_HANDSHAKE_REFUSED = re.compile(r"tls: |x509: ")
# By the warning's reason. A server that cannot read an issuer's discovery document tells only its log why.
_CAUSES = {"IssuerUnreachable": "oidc authenticator: initializing plugin: "}

logged_errors = own_errors.logged_errors


def has_accepted_config(log: Sequence[str]) -> bool:
    # Warnings about dialling etcd prove nothing: they come before the audit, admission and authentication
    # files are read. The endpoint reconciler is the first thing that cannot be built without storage.
    return has_record_starting(log, "Using reconciler:")


def exited_after_accepting_config(log: Sequence[str]) -> bool:
    # With a peer proxy the server needs storage before it chooses the reconciler.
    error = fatal_error(log)
    return (
        (has_accepted_config(log) or _NO_STORAGE in error)
        and "context deadline exceeded" in error
        and "connection refused" in dial_failure(log)
    )


def was_rejected_by_dependency(log: Sequence[str]) -> bool:
    return _NO_STORAGE in fatal_error(log) and bool(_HANDSHAKE_REFUSED.search(dial_failure(log)))


def needs_preflight_retry(log: Sequence[str]) -> bool:
    # The pre-flight turns this feature gate off. The gate may be locked, unknown, or needed by another.
    return peer_proxy.GATE in fatal_error(log)


def with_logged_cause(warning: ConfigWarning, log: Sequence[str]) -> ConfigWarning:
    if not (start := _CAUSES.get(warning.reason)):
        return warning
    causes = (each.removeprefix(start) for each in errors(log) if each.startswith(start))
    if not (quotes := [excerpt(without_issuers_body(each)) for each in causes]):
        return warning
    return warning.changed(message=f"{warning.message}. The server's log says: {some(quotes, '; ', shown=3)}")


def has_drained(manifest: Manifest, log: Sequence[str]) -> bool:
    # The server stops its admission plugins once every request but the watches is answered, and
    # ResourceQuota logs that. A version that never says so simply gets the whole of drainSeconds.
    ends_watches_itself = manifest.value("shutdown-watch-termination-grace-period")
    buffers_audit_events = manifest.value("audit-log-mode") == "batch" or manifest.value(
        "audit-webhook-config-file"
    )
    return not (ends_watches_itself or buffers_audit_events) and has_said(
        log, "Shutting down quota evaluator"
    )
