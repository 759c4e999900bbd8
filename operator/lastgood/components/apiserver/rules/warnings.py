"""Finds what is legitimate in a configuration, but probably not meant. A warning stops nothing.

A message quotes flags, and never a file, which may be secret. A reason is public, and never changes.
"""

import posixpath
from collections.abc import Iterator
from pathlib import PurePosixPath

from lastgood.api.config import ConfigWarning
from lastgood.components.apiserver.rules.flags import service_ranges
from lastgood.components.common.documents import field_of, parse_file
from lastgood.components.controller_manager.program import KUBE_CONTROLLER_MANAGER
from lastgood.manifest.effective_config import EffectiveConfig
from lastgood.manifest.placement import Placement
from lastgood.manifest.pod import Manifest

CLUSTER_INFO = "/api/v1/namespaces/kube-public/configmaps/cluster-info"

_AUDIT_LOG = "audit-log-path"
_BOOTSTRAP_TOKENS = "enable-bootstrap-token-auth"
_SERVICE_RANGE = "service-cluster-ip-range"


def warnings(server: Placement) -> list[ConfigWarning]:
    """Return every warning about a server."""
    return [
        *_lost_outputs(server),
        *_unrotatable_audit_log(server),
        *_empty_audit_policy(server.config),
        *_hidden_cluster_info(server.config),
        *_no_bootstrap_tokens(server),
        *_half_dual_stack(server),
    ]


def _output_path(config: EffectiveConfig, flag: str) -> PurePosixPath | None:
    """Return the file that a flag makes the server write, or None if it names none, or a stream."""
    value = config.value(flag)
    path = PurePosixPath(posixpath.normpath(f"/{value.lstrip('/')}"))  # the working directory is the root
    is_stream = path.is_relative_to("/proc") or str(path.parent) in ("/dev", "/dev/fd")
    return None if value in ("", "-") or is_stream else path


def _leaves_container(manifest: Manifest, path: PurePosixPath) -> bool:
    """Return whether a file outlasts the pod, or another of the pod's containers can pass it on."""
    mounts = manifest.container.get("volumeMounts") or []
    if not (covering := [mount for mount in mounts if path.is_relative_to(mount["mountPath"])]):
        return False
    name = max(covering, key=lambda mount: len(PurePosixPath(mount["mountPath"]).parts))["name"]
    volumes = manifest.spec.get("volumes") or []
    if any(each["name"] == name and each.keys() - {"name", "emptyDir"} for each in volumes):
        return True
    containers = [*manifest.spec["containers"], *(manifest.spec.get("initContainers") or [])]
    others = (each for each in containers if each is not manifest.container)
    return any(mount["name"] == name for other in others for mount in other.get("volumeMounts") or [])


def _lost_outputs(server: Placement) -> Iterator[ConfigWarning]:
    for flag in (*server.manifest.program.output_flags, "debug-socket-path"):
        if (path := _output_path(server.config, flag)) and not _leaves_container(server.manifest, path):
            folder = "a folder for it" if path.parent == path.parent.parent else path.parent
            yield ConfigWarning(
                reason="AuditLogNotOnNode" if flag == _AUDIT_LOG else "OutputNotOnNode",
                message=f"--{flag} names {path}, which exists only inside the container and is lost at "
                f"each restart. Add {folder} to spec.hostMounts, with readOnly: false",
            )


def _unrotatable_audit_log(server: Placement) -> Iterator[ConfigWarning]:
    path = _output_path(server.config, _AUDIT_LOG)
    is_mount_point = any(path == PurePosixPath(mount) for mount in server.manifest.mounts())
    if is_mount_point and server.config.value("audit-log-maxsize") != "0":
        yield ConfigWarning(
            reason="AuditLogCannotRotate",
            message=f"{path} of --{_AUDIT_LOG} is mounted by itself, so the server cannot rename it, and "
            "loses events once it is full. Mount its folder in spec.hostMounts instead",
        )


def audits_nothing(config: EffectiveConfig) -> bool:
    """Return whether there is an audit policy, and it gives every request the level None."""
    rules = field_of(parse_file(config.file("audit-policy-file")), "rules")
    if not isinstance(rules, list) or not rules:
        return False
    for rule in rules:
        if field_of(rule, "level") != "None":
            return False
        if not any(value for key, value in rule.items() if key not in ("level", "omitStages")):
            break  # it matches every request, and the first match wins
    return True


def _empty_audit_policy(config: EffectiveConfig) -> Iterator[ConfigWarning]:
    if audits_nothing(config):
        yield ConfigWarning(
            reason="AuditPolicyRecordsNothing",
            message=f"{config.value('audit-policy-file')} of --audit-policy-file gives every request the "
            "level None, so nothing is audited. The first rule that matches wins: put the most general one "
            "last",
        )


def _hidden_cluster_info(config: EffectiveConfig) -> Iterator[ConfigWarning]:
    anonymous = field_of(parse_file(config.file("authentication-config")), "anonymous")
    conditions = field_of(anonymous, "conditions")
    paths = [field_of(each, "path") for each in conditions] if isinstance(conditions, list) else []
    if anonymous is None and not config.is_on("anonymous-auth", default=True):
        setting, fix = "--anonymous-auth=false", "Allow that path in an authentication-config"
    elif anonymous is not None and not field_of(anonymous, "enabled"):
        setting, fix = "--authentication-config", "Enable anonymous access for that path"
    elif paths and CLUSTER_INFO not in paths:
        setting, fix = "--authentication-config", "Add that path to anonymous.conditions"
    else:
        return
    yield ConfigWarning(
        reason="JoinNeedsClusterInfo",
        message=f"{setting} refuses anonymous requests for {CLUSTER_INFO}, which kubeadm join by token "
        f"needs. {fix}, or join with --discovery-file",
    )


def _no_bootstrap_tokens(server: Placement) -> Iterator[ConfigWarning]:
    # A base that never had them belongs to a cluster whose nodes join in another way.
    had_them = EffectiveConfig(server.base.flags).is_on(_BOOTSTRAP_TOKENS, default=False)
    if had_them and not server.config.is_on(_BOOTSTRAP_TOKENS, default=False):
        yield ConfigWarning(
            reason="JoinNeedsBootstrapTokens",
            message=f"--{_BOOTSTRAP_TOKENS} is off, so kubeadm join by token gets 401 Unauthorized. Turn it "
            "on before a node joins",
        )


def _half_dual_stack(server: Placement) -> Iterator[ConfigWarning]:
    """Yield a warning if the server has two IP families, and the node's controller manager has not."""
    if _families(server.manifest) != {4, 6}:
        return
    manager = server.neighbour(KUBE_CONTROLLER_MANAGER)
    # Without a pod subnet kubeadm gives the controller manager no range, and only the base can tell.
    reference = manager if manager and manager.value(_SERVICE_RANGE) else server.base
    if _families(reference) != {4, 6}:
        yield ConfigWarning(
            reason="DualStackIncomplete",
            message=f"--{_SERVICE_RANGE} has a second IP family, which the rest of the cluster needs too. "
            f"Add it to kube-controller-manager's --{_SERVICE_RANGE} and --cluster-cidr, kube-proxy's "
            "clusterCIDR, each kubelet's --node-ip, the network plugin, and serviceSubnet and podSubnet in "
            "the ConfigMap kubeadm-config. Existing Services keep one family until their ipFamilyPolicy "
            "changes",
        )


def _families(manifest: Manifest) -> set[int]:
    try:
        return {network.version for network in service_ranges(EffectiveConfig(manifest.flags))}
    except ValueError:
        return set()
