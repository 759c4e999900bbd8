"""kube-apiserver's pre-flight and stand-in pods."""

from pathlib import PurePosixPath

from lastgood.components.apiserver import peer_proxy
from lastgood.manifest.command import escape
from lastgood.manifest.pod import Manifest
from lastgood.manifest.trial_pods import (
    CLOSED_PORT,
    TrialPod,
    cpu_request,
    preflight_instance,
    second_instance,
)


def preflight(candidate: Manifest, run_id: str, port: int, *, retry: bool = False) -> Manifest:
    """Return a pod that runs the candidate without etcd. With etcd it would rewrite RBAC and the trusted CAs.

    Its peer proxy is off, or it would wait for etcd before it reads its admission files. If the server
    refuses that setting, `retry` gives a pod with another name that keeps the candidate's feature gates.
    """
    manifest = preflight_instance(candidate, run_id, port)
    if retry:
        manifest.metadata["name"] += "-2"
    else:
        manifest.set_flags(peer_proxy.turned_off(candidate))
    manifest.set_flags({"etcd-servers": [CLOSED_PORT], "etcd-servers-overrides": []})
    return manifest


def stand_in(good: Manifest, trial_id: str, port: int, cpu_millis: int = 0) -> Manifest:
    """Return a pod that runs the last known good server on a spare port.

    With a peer proxy it shares the real server's peer lease, and writes its own port there: the server
    ignores `peer-advertise-port`. The proxy stays on all the same, or clients would get false 404s.
    """
    manifest = second_instance(good, TrialPod.STAND_IN, trial_id, port)
    manifest.container.update(cpu_request(cpu_millis))
    manifest.set_flags(
        {
            # Otherwise it puts its port into the `kubernetes` Service, and empties that on its way out.
            "endpoint-reconciler-type": ["none"],
            # Otherwise open watches keep it alive until it is killed.
            "shutdown-watch-termination-grace-period": ["2s"],
            "shutdown-delay-duration": [],
        }
    )
    _give_own_audit_log(manifest)
    return manifest


def _give_own_audit_log(manifest: Manifest) -> None:
    """Point the stand-in at a separate audit log, because two servers that rotate one file lose events."""
    log = PurePosixPath(manifest.value("audit-log-path", "-"))
    if log.name in ("", "-") or log.is_relative_to("/dev"):
        return
    own = _stand_in_log_path(log)
    manifest.set_flags({"audit-log-path": [escape(own)]})
    if single_file := manifest.mounts().get(str(log)):
        source = {"path": _stand_in_log_path(PurePosixPath(single_file)), "type": "FileOrCreate"}
        manifest.mount("lastgood-audit-log", source, own, read_only=False)


def _stand_in_log_path(log: PurePosixPath) -> str:
    return str(log.with_stem(f"{log.stem}-stand-in"))
