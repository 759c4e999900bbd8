"""The settings of kube-apiserver that the other components must agree with."""

from lastgood.api.node import SharedSettings
from lastgood.components.common.pem import public_keys
from lastgood.components.common.shared import authority_ids, fingerprint, issuer_ids, ranges_of
from lastgood.manifest.agreement import feature_gates
from lastgood.manifest.effective_config import EffectiveConfig


def shared_settings(server: EffectiveConfig) -> SharedSettings:
    accepted = [
        public_keys(server.files.get(path)) for path in server.flags.get("service-account-key-file", [])
    ]
    return SharedSettings(
        feature_gates=feature_gates(server),
        service_ranges=ranges_of(server, "service-cluster-ip-range"),
        token_keys=sorted({fingerprint(key) for keys in accepted for key in keys}) if all(accepted) else [],
        client_cas=authority_ids(server.file("client-ca-file")),
        server_cas=issuer_ids(server.file("tls-cert-file")),
    )
