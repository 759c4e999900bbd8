"""Reads the names in a server's certificate, and those by which the node's own clients reach the API."""

import posixpath
from collections.abc import Collection, Mapping

from lastgood.checks.credentials import KUBECONFIGS, read_kubeconfig
from lastgood.components.common import pem
from lastgood.host.files import HostFiles
from lastgood.manifest.pod import Manifest
from lastgood.manifest.server_names import NameChange, normal

SERVING_FLAG = "tls-cert-file"


def name_change(
    host: HostFiles,
    server: Manifest,
    files: Mapping[str, bytes],
    listed: Collection[str],
    added: Collection[str],
) -> NameChange:
    """Return what these certSANs change in the certificate of a server with these files of its own."""
    content = host.read_in_container(server, files, server.value(SERVING_FLAG)) if listed or added else None
    present = (name for leaf in pem.certificates(content)[:1] for name in pem.names_in(leaf))
    return NameChange(frozenset(present), frozenset(added), frozenset(listed))


def names_dialled(host: HostFiles, kubernetes_dir: str) -> set[str]:
    configs = (
        read_kubeconfig(posixpath.join(kubernetes_dir, name), host.find) for name in KUBECONFIGS.values()
    )
    return {normal(config.trust.name) for config in configs if config and config.trust.name}
