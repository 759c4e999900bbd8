"""kubeadm's configuration for one node, made from the cluster's."""

from collections.abc import Mapping

from lastgood.manifest import yaml_io
from lastgood.manifest.pod import Json, Manifest

_ENDPOINT_ANNOTATION = "kubeadm.kubernetes.io/kube-apiserver.advertise-address.endpoint"


class KubeadmFailed(Exception):
    """kubeadm could not do its work. The message names the cause and the fix."""


def cluster_configuration(text: str) -> Json:
    """Return the ClusterConfiguration of the ConfigMap kubeadm-config, or raise KubeadmFailed."""
    document = yaml_io.document(text.encode())
    if not (isinstance(document, dict) and "apiVersion" in document):
        raise KubeadmFailed(
            "the ConfigMap kube-system/kubeadm-config holds no ClusterConfiguration, which kubeadm needs. "
            "Restore it with `kubeadm init phase upload-config kubeadm --config FILE`"
        )
    return document


def configuration(cluster: Json, node_name: str, server: Manifest, more: Mapping[str, object]) -> bytes:
    """Return the file for `--config`, which keeps the address and port of the node's server.

    `more` has further fields of the InitConfiguration.
    """
    # `kubeadm upgrade` reads this annotation too. The flags may differ from it, by extraArgs or a patch.
    host, _, port = server.annotations.get(_ENDPOINT_ANNOTATION, "").rpartition(":")
    if not port.isdecimal():
        host, port = server.address.host, server.secure_port
    node = {
        "apiVersion": cluster["apiVersion"],
        "kind": "InitConfiguration",
        "localAPIEndpoint": {"advertiseAddress": host.strip("[]"), "bindPort": int(port)},
        # No runtime is called, but without a socket kubeadm searches for one, and fails if it finds two.
        "nodeRegistration": {"name": node_name, "criSocket": "unix:///dev/null"},
        **more,
    }
    return b"---\n".join(map(yaml_io.dump, (node, cluster)))
