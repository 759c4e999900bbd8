"""When a server that is shutting down has finished its requests, so that the rest of the wait can be saved.

kube-apiserver stops its admission plugins once every request but the watches is answered, and ResourceQuota
logs that. A server that never says so, as a later version may not, simply gets the whole of `drainSeconds`.
"""

from collections.abc import Sequence

from lastgood.host import container_log
from lastgood.manifest.pod import Manifest

_DRAINED = "Shutting down quota evaluator"


def is_finished(server: Manifest, log: Sequence[str]) -> bool:
    """Return whether killing the server now would cut nothing but its watches."""
    ends_watches_itself = server.value("shutdown-watch-termination-grace-period")
    buffers_audit_events = server.value("audit-log-mode") == "batch" or server.value(
        "audit-webhook-config-file"
    )
    return not (ends_watches_itself or buffers_audit_events) and container_log.has_said(log, _DRAINED)
