"""Turns keys, CAs and ranges into the values of `SharedSettings`, which two components can compare."""

import hashlib
import ipaddress
from contextlib import suppress

from cryptography import x509

from lastgood.components.common.pem import authorities, certificates
from lastgood.manifest.effective_config import EffectiveConfig


def fingerprint(*parts: str | bytes) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


def authority_ids(bundle: bytes | None) -> list[str]:
    """Return a fingerprint of each CA's name and key."""
    return sorted(fingerprint(*each) for each in authorities(bundle))


def root_ids(bundle: bytes | None) -> list[str]:
    """Return `<name>/<key id>` for each CA of a bundle."""
    return sorted({_as_root(each) for each in certificates(bundle)})


def issuer_ids(chain: bytes | None) -> list[str]:
    """Return `<name>/<key id>` for each certificate that would verify the chain if a client trusted it."""
    found = certificates(chain)
    return sorted({*map(_as_issued, found), *map(_as_root, found)})


def ranges_of(config: EffectiveConfig, flag: str) -> list[str]:
    """Return the address ranges in a flag, normalized; none if the program would refuse one."""
    try:
        return [
            str(ipaddress.ip_network(each.strip(), strict=False)) for each in config.value(flag).split(",")
        ]
    except ValueError:
        return []


def _as_root(certificate: x509.Certificate) -> str:
    key_id = b""
    with suppress(x509.ExtensionNotFound, x509.DuplicateExtension, ValueError):
        key_id = certificate.extensions.get_extension_for_class(x509.SubjectKeyIdentifier).value.digest
    return _id(certificate.subject, key_id)


def _as_issued(certificate: x509.Certificate) -> str:
    key_id = None
    with suppress(x509.ExtensionNotFound, x509.DuplicateExtension, ValueError):
        extension = certificate.extensions.get_extension_for_class(x509.AuthorityKeyIdentifier)
        key_id = extension.value.key_identifier
    return _id(certificate.issuer, key_id)


def _id(name: x509.Name, key_id: bytes | None) -> str:
    return f"{fingerprint(name.public_bytes())}/{(key_id or b'').hex()[:16]}"
