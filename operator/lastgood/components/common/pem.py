"""What identifies the keys and certificates in a PEM file, however they are wrapped."""

import re
from collections.abc import Iterator
from contextlib import suppress

from cryptography import x509
from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric.types import PublicKeyTypes

_BLOCK = re.compile(rb"-----BEGIN ([A-Z0-9 ]+)-----.*?-----END \1-----", re.DOTALL)
_UNREADABLE = (ValueError, TypeError, UnsupportedAlgorithm, x509.InvalidVersion)


def public_keys(pem: bytes | None, *, private_only: bool = False) -> list[bytes]:
    """Return the public key of every key and certificate.

    Unreadable blocks are skipped, as the server does.
    """
    keys = []
    for label, block in _blocks(pem):
        with suppress(*_UNREADABLE):
            if label.endswith(b"PRIVATE KEY"):
                # Validation is slow, and only the public half is used.
                private = serialization.load_pem_private_key(block, None, unsafe_skip_rsa_key_validation=True)
                keys.append(_der(private.public_key()))
            elif not private_only and label == b"CERTIFICATE":
                keys.append(_der(x509.load_pem_x509_certificate(block).public_key()))
            elif not private_only:
                keys.append(_der(serialization.load_pem_public_key(block)))
    return keys


def authorities(pem: bytes | None) -> set[tuple[bytes, bytes]]:
    """Return the subject and public key of each CA in a bundle, so that a renewed CA compares as equal."""
    return {(ca.subject.public_bytes(), _der(ca.public_key())) for ca in certificates(pem)}


def certificates(pem: bytes | None) -> list[x509.Certificate]:
    found = []
    for _, block in _blocks(pem):
        with suppress(*_UNREADABLE):
            certificate = x509.load_pem_x509_certificate(block)
            certificate.public_key()  # parsed only on demand, and it may be of an unknown kind
            found.append(certificate)
    return found


def common_name(certificate: x509.Certificate) -> str:
    names = certificate.subject.get_attributes_for_oid(x509.NameOID.COMMON_NAME)
    return str(names[-1].value) if names else ""


def public_key_of(certificate: x509.Certificate) -> bytes:
    return _der(certificate.public_key())


def names_in(certificate: x509.Certificate) -> set[str]:
    """Return the DNS names and IP addresses that a certificate is valid for."""
    lists = (
        each.value for each in certificate.extensions if isinstance(each.value, x509.SubjectAlternativeName)
    )
    names = (name for each in lists for name in each if isinstance(name, x509.DNSName | x509.IPAddress))
    return {str(name.value).lower() for name in names}


def _blocks(pem: bytes | None) -> Iterator[tuple[bytes, bytes]]:
    return ((block[1], block[0]) for block in _BLOCK.finditer(pem or b""))


def _der(key: PublicKeyTypes) -> bytes:
    return key.public_bytes(serialization.Encoding.DER, serialization.PublicFormat.SubjectPublicKeyInfo)
