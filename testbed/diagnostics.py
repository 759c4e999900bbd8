"""Statuses, journals and logs for a failed test. The nodes' files are read through Docker, not the API."""

from collections.abc import Callable
from functools import partial

from testbed.cluster import Cluster
from testbed.node import MANIFESTS, STORE
from testbed.shell import CommandFailed

_FROM_API = [
    ["apiserverconfigs,apiservernodes", "-o=yaml"],
    ["controllermanagerconfigs,controllermanagernodes,schedulerconfigs,schedulernodes", "-o=yaml"],
    ["leases", "--namespace=kube-system", "kube-controller-manager", "kube-scheduler", "-o=yaml"],
    ["apiserverrevisions,discoverycoverages", "-o=wide"],
    ["pods", "--all-namespaces", "-o=wide"],
    ["events", "--all-namespaces", "--sort-by=.lastTimestamp"],
]
_FROM_NODE = {
    "files": f"ls -lA {MANIFESTS} {STORE} {STORE}/revisions",
    "journal": f"tail -v -n 200 {STORE}/{{,*/}}journal.json",
    "other components' monitors": f"tail -v -n 30 {STORE}/*/logs/monitor/*/*.log",
    "lastgood's logs": "tail -v -n 100 /var/log/pods/{lastgood-system_,*_lastgood-monitor}*/*/*.log",
    "servers' logs": "tail -v -n 15 /var/log/pods/*/kube-{apiserver,controller-manager,scheduler}/*.log",
    "kubelet's log": "tail -n 40 /var/log/kubelet.log || journalctl --no-pager -n 40 -u kubelet",
}


def describe(cluster: Cluster) -> str:
    sources: dict[str, Callable[[], str]] = {
        args[0]: partial(cluster.kubectl, "get", *args, "--request-timeout=5s", timeout=15)
        for args in _FROM_API
    }
    for node in cluster.control_planes:
        for title, script in _FROM_NODE.items():
            sources[f"{node.name}: {title}"] = partial(node.sh, script, check=False)
    return "\n".join(f"===== {title}\n{_attempt(read)}" for title, read in sources.items())


def _attempt(read: Callable[[], str]) -> str:
    try:
        return read()
    except CommandFailed as error:
        return f"unavailable: {error.complaint}"
