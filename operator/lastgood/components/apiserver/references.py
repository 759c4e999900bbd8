"""Lists the files that kube-apiserver needs to start: those named by flags, and those named in such files.

Only what the server opens at start-up is listed. Outputs, sockets and files that it opens later are not.
"""

import posixpath
import re
from collections.abc import Iterator
from enum import Enum, auto
from typing import Any

from lastgood.components.common.documents import field_of, parse_file
from lastgood.components.common.kubeconfig import named_in_kubeconfig
from lastgood.manifest.effective_config import EffectiveConfig
from lastgood.manifest.file_reference import FileReference, ReadFile


class _Format(Enum):
    """The format of a file, which determines how it can refer to other files."""

    PLAIN = auto()
    KUBECONFIG = auto()
    ADMISSION = auto()
    AUTHORIZATION = auto()
    EGRESS = auto()


_FLAGS = {
    "admission-control-config-file": _Format.ADMISSION,
    "audit-policy-file": _Format.PLAIN,
    "audit-webhook-config-file": _Format.KUBECONFIG,
    "authentication-config": _Format.PLAIN,
    "authentication-token-webhook-config-file": _Format.KUBECONFIG,
    "authorization-config": _Format.AUTHORIZATION,
    "authorization-policy-file": _Format.PLAIN,
    "authorization-webhook-config-file": _Format.KUBECONFIG,
    "client-ca-file": _Format.PLAIN,
    "egress-selector-config-file": _Format.EGRESS,
    "encryption-provider-config": _Format.PLAIN,
    "etcd-cafile": _Format.PLAIN,
    "etcd-certfile": _Format.PLAIN,
    "etcd-keyfile": _Format.PLAIN,
    "kubelet-certificate-authority": _Format.PLAIN,
    "kubelet-client-certificate": _Format.PLAIN,
    "kubelet-client-key": _Format.PLAIN,
    "oidc-ca-file": _Format.PLAIN,
    "peer-ca-file": _Format.PLAIN,
    "proxy-client-cert-file": _Format.PLAIN,
    "proxy-client-key-file": _Format.PLAIN,
    "requestheader-client-ca-file": _Format.PLAIN,
    "service-account-signing-key-file": _Format.PLAIN,
    "tls-cert-file": _Format.PLAIN,
    "tls-private-key-file": _Format.PLAIN,
    "token-auth-file": _Format.PLAIN,
    "tracing-config-file": _Format.PLAIN,
}
# The server ignores the first flag unless the second is set too.
_NEEDS = {
    "oidc-ca-file": "oidc-issuer-url",
    "proxy-client-cert-file": "proxy-client-key-file",
    "proxy-client-key-file": "proxy-client-cert-file",
}
_WEBHOOK_PLUGINS = ("MutatingAdmissionWebhook", "ValidatingAdmissionWebhook")
# The plugins that take a configuration and are on by default in every supported version.
_DEFAULT_PLUGINS = (*_WEBHOOK_PLUGINS, "PodSecurity", "ResourceQuota", "ValidatingAdmissionPolicy")


def references(config: EffectiveConfig, read: ReadFile) -> Iterator[FileReference]:
    """Yield each file that the server needs. `read` takes a path in the container."""
    for flag, value, holds in _named_by_flags(config):
        if value and (flag not in _NEEDS or config.value(_NEEDS[flag])):
            file = FileReference(
                flag, posixpath.join("/", value)
            )  # the server's working directory is the root
            yield file
            match holds:
                case _Format.KUBECONFIG:
                    yield from named_in_kubeconfig(file, read)
                case _Format.ADMISSION:
                    yield from _in_admission(file, read, _enabled_plugins(config))
                case _Format.AUTHORIZATION:
                    yield from _in_authorization(file, read)
                case _Format.EGRESS:
                    yield from _in_egress(file, read)


def files_behind(config: EffectiveConfig, read: ReadFile, flag: str) -> list[bytes | None]:
    """Return the file that a flag names, and then the kubeconfigs and certificates that it leads to."""
    return [read(each.path) for each in references(config, read) if each.flag == flag]


def sockets(config: EffectiveConfig, read: ReadFile) -> list[str]:
    """Return the container's paths of the Unix sockets that the server dials."""
    encryption, egress, tracing = (
        _load(posixpath.join("/", config.value(flag)), read)
        for flag in ("encryption-provider-config", "egress-selector-config-file", "tracing-config-file")
    )
    endpoints = [
        *config.items("etcd-servers"),
        config.value("service-account-signing-endpoint"),
        field_of(tracing, "endpoint"),
        *(
            field_of(each, "connection", "transport", "uds", "udsName")
            for each in _list(egress, "egressSelections")
        ),
        *(
            field_of(provider, "kms", "endpoint")
            for resource in _list(encryption, "resources")
            for provider in _list(resource, "providers")
        ),
    ]
    paths = (re.sub(r"^unixs?:/*", "/", each) for each in endpoints if isinstance(each, str))
    return [path for path in paths if path.startswith("/")]


def _named_by_flags(server: EffectiveConfig) -> Iterator[tuple[str, str, _Format]]:
    for flag, holds in _FLAGS.items():
        yield flag, server.value(flag), holds
    for path in server.flags.get("service-account-key-file", []):
        yield "service-account-key-file", path, _Format.PLAIN
    for pair in server.flags.get("tls-sni-cert-key", []):  # certificate,key:names
        for path in pair.partition(":")[0].split(","):
            yield "tls-sni-cert-key", path.strip(), _Format.PLAIN


def _enabled_plugins(server: EffectiveConfig) -> list[str]:
    enabled = [*_DEFAULT_PLUGINS, *server.items("enable-admission-plugins")]
    disabled = server.items("disable-admission-plugins")
    return server.items("admission-control") or [plugin for plugin in enabled if plugin not in disabled]


def _in_admission(file: FileReference, read: ReadFile, enabled: list[str]) -> Iterator[FileReference]:
    config = _load(file.path, read)
    for plugin in enabled:
        entry = next((each for each in _list(config, "plugins") if field_of(each, "name") == plugin), None)
        if (inline := field_of(entry, "configuration")) is not None:
            yield from _in_plugin(plugin, file, inline, read)
        else:
            for own_file in file.naming(field_of(entry, "path"), beside=True):
                yield own_file
                yield from _in_plugin(plugin, own_file, _load(own_file.path, read), read)


def _in_plugin(plugin: str, file: FileReference, config: object, read: ReadFile) -> Iterator[FileReference]:
    yield from file.naming(field_of(config, "staticManifestsDir"), is_folder=True)
    if plugin in _WEBHOOK_PLUGINS:  # what their kubeconfig names is opened only when a webhook is called
        yield from file.naming(field_of(config, "kubeConfigFile"))
    elif plugin == "ImagePolicyWebhook":
        for kubeconfig in file.naming(field_of(config, "imagePolicy", "kubeConfigFile")):
            yield kubeconfig
            yield from named_in_kubeconfig(kubeconfig, read)


def _in_authorization(file: FileReference, read: ReadFile) -> Iterator[FileReference]:
    for authorizer in _list(_load(file.path, read), "authorizers"):
        for kubeconfig in file.naming(field_of(authorizer, "webhook", "connectionInfo", "kubeConfigFile")):
            yield kubeconfig
            yield from named_in_kubeconfig(kubeconfig, read)


def _in_egress(file: FileReference, read: ReadFile) -> Iterator[FileReference]:
    for selection in _list(_load(file.path, read), "egressSelections"):
        for name in ("caBundle", "clientCert", "clientKey"):
            yield from file.naming(field_of(selection, "connection", "transport", "tcp", "tlsConfig", name))


def _load(path: str, read: ReadFile) -> object:
    return parse_file(read(path))


def _list(value: object, name: str) -> list[Any]:
    found = field_of(value, name)
    return found if isinstance(found, list) else []
