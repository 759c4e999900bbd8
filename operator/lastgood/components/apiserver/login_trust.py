"""The CAs that verify a declared check's token endpoint: those that the server verifies issuers with."""

from contextlib import suppress

import yaml

from lastgood.checks.credentials import pem_text
from lastgood.manifest.effective_config import EffectiveConfig
from lastgood.manifest.file_reference import ReadFile

_NODE_BUNDLES = ("/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt")


def login_authorities(config: EffectiveConfig, read: ReadFile) -> list[str]:
    """Return the node's CAs and those of the configuration's OIDC issuers, as PEM bundles."""
    bundles = [*map(read, _NODE_BUNDLES), config.file("oidc-ca-file")]
    # A malformed file names no CA, and the pre-flight reports it.
    with suppress(yaml.YAMLError, AttributeError, LookupError, TypeError, ValueError, RecursionError):
        for authenticator in yaml.safe_load(config.file("authentication-config") or b"")["jwt"]:
            bundles.append((authenticator["issuer"].get("certificateAuthority") or "").encode())
    return [pem_text(bundle) for bundle in bundles if bundle]
