"""What kube-apiserver's checks need beyond the node's kubeconfigs."""

import ipaddress
import posixpath
from contextlib import suppress

from lastgood.checks.credentials import CheckCredentials, Credential, Etcd, Trust, pem_pair, pem_text
from lastgood.manifest.effective_config import EffectiveConfig
from lastgood.manifest.file_reference import ReadFile
from lastgood.manifest.pod import Manifest


def with_server_credentials(
    credentials: CheckCredentials, running: Manifest, config: EffectiveConfig, read: ReadFile
) -> CheckCredentials:
    """Return the credentials with the kubelet's probe paths, the names that pods dial, and etcd's client."""
    own_names = {credentials.node_name, config.value("advertise-address"), "localhost", "127.0.0.1", "::1"}
    cluster_ca = pem_text(read(posixpath.join(credentials.kubernetes_dir, "pki/ca.crt")))
    trusts = [
        *credentials.trusts,
        *(Trust(name=name, authority=cluster_ca) for name in _names_in_pods(config)),
    ]
    etcd_client = pem_pair(config.file("etcd-certfile"), config.file("etcd-keyfile"))
    return credentials.changed(
        trusts=[trust for trust in dict.fromkeys(trusts) if trust.name and trust.authority],
        probes=sorted({probe.get("path", "/") for probe in running.http_probes}),
        balanced=any(trust.name not in own_names for trust in credentials.trusts),
        etcd=Etcd(
            endpoints=config.items("etcd-servers"),
            authority=pem_text(config.file("etcd-cafile")),
            credential=Credential(certificate=etcd_client),
        ),
    )


def _names_in_pods(config: EffectiveConfig) -> list[str]:
    """Return the names and addresses by which pods reach the server."""
    names = ["kubernetes.default.svc", config.value("advertise-address")]
    with suppress(ValueError, IndexError):
        names.append(str(ipaddress.ip_network(config.items("service-cluster-ip-range")[0], strict=False)[1]))
    return names
