"""Which settings of a change can affect admission. Pure."""

from collections.abc import Iterator

from lastgood.api.settings import FILES_MOUNT
from lastgood.components.apiserver.references import files_behind
from lastgood.manifest.change import Change
from lastgood.manifest.pod import Manifest

# A flag that is not known to be unrelated counts, so that a new one in Kubernetes is checked.
_UNRELATED_FLAGS = ("contention-profiling", "event-ttl", "goaway-chance", "profiling", "v", "vmodule")
_UNRELATED_FAMILIES = (
    *("audit-", "encryption-provider-", "etcd-", "kubelet-", "log", "max-", "oidc-"),
    *("service-account-", "shutdown-", "tls-", "tracing-", "watch-cache"),
)


def admission_settings(change: Change) -> list[str]:
    """Return the settings that may make the candidate admit, mutate or call webhooks in another way."""
    return [
        *_flags(change),
        *_of_pod(change.running_manifest, change.candidate_manifest),
    ]


def _flags(change: Change) -> Iterator[str]:
    old, new = change.running, change.candidate
    for flag in sorted(old.flags.keys() | new.flags.keys()):
        if flag in _UNRELATED_FLAGS or flag.startswith(_UNRELATED_FAMILIES):
            continue
        before = old.flags.get(flag), old.file(flag), files_behind(old, change.read_running, flag)
        after = new.flags.get(flag), new.file(flag), files_behind(new, change.read_candidate, flag)
        if before != after or (flag == "admission-control-config-file" and _may_hide_a_change(after[2])):
            yield f"--{flag}"


def _may_hide_a_change(files: list[bytes | None]) -> bool:
    """Return whether a file is unreadable, or names a kubeconfig, whose own files are not followed."""
    return any(content is None or b"kubeConfigFile" in content for content in files)


def _of_pod(old: Manifest, new: Manifest) -> Iterator[str]:
    before, after = ({each["name"]: each for each in pod.container.get("env") or []} for pod in (old, new))
    for name in sorted(before.keys() | after.keys()):
        names_own_file = FILES_MOUNT in str(after.get(name))
        if names_own_file or before.get(name) != after.get(name):
            yield f"the variable {name}"
    if _inputs_from_node(old) != _inputs_from_node(new):
        yield "spec.hostMounts"  # they may hold the CAs that webhooks are verified with
    if old.image != new.image:
        yield "the server's image"


def _inputs_from_node(server: Manifest) -> dict[str, str]:
    mounts = server.container.get("volumeMounts") or []
    read_only = {mount["mountPath"] for mount in mounts if mount.get("readOnly")} - {FILES_MOUNT}
    return {path: source for path, source in server.mounts().items() if path in read_only}
