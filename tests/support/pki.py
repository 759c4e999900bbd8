"""Certificates and keys, with the names and subjects that kubeadm gives them."""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address
from pathlib import Path
from typing import NamedTuple

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

_SERVER_NAMES = ("localhost", "kubernetes", "kubernetes.default", "kubernetes.default.svc")
_SERVER_ADDRESSES = ("10.96.0.1", *(f"127.0.0.{last}" for last in range(1, 10)))


class KeyPair(NamedTuple):
    cert: Path
    key: Path


class Authority:
    """A CA, as `<name>.crt` and `<name>.key` in a folder. What it issues lands beside it."""

    def __init__(self, folder: Path, name: str) -> None:
        self._folder = folder
        self._key = ec.generate_private_key(ec.SECP256R1())
        self._subject = _subject(name, ())
        self.cert, self.key = self._sign(name, self._subject, self._key, [x509.BasicConstraints(True, None)])

    def client(self, file: str, user: str, groups: Sequence[str] = ()) -> KeyPair:
        usage = x509.ExtendedKeyUsage([ExtendedKeyUsageOID.CLIENT_AUTH])
        return self._sign(file, _subject(user, groups), ec.generate_private_key(ec.SECP256R1()), [usage])

    def server(self, file: str, names: Sequence[str] = _SERVER_NAMES) -> KeyPair:
        alternatives = x509.SubjectAlternativeName(map(_alternative_name, (*names, *_SERVER_ADDRESSES)))
        extensions = [x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), alternatives]
        return self._sign(
            file, _subject("kube-apiserver", ()), ec.generate_private_key(ec.SECP256R1()), extensions
        )

    def _sign(
        self,
        file: str,
        subject: x509.Name,
        key: ec.EllipticCurvePrivateKey,
        extensions: Sequence[x509.ExtensionType],
    ) -> KeyPair:
        start = datetime.now(UTC) - timedelta(hours=1)
        builder = x509.CertificateBuilder(
            self._subject, subject, key.public_key(), x509.random_serial_number(), start, start + timedelta(7)
        )
        for extension in extensions:
            builder = builder.add_extension(extension, critical=isinstance(extension, x509.BasicConstraints))
        pair = KeyPair(self._folder / f"{file}.crt", self._folder / f"{file}.key")
        pair.cert.write_bytes(
            builder.sign(self._key, hashes.SHA256()).public_bytes(serialization.Encoding.PEM)
        )
        pair.key.write_bytes(_private_pem(key))
        return pair


def write_token_key(folder: Path, name: str = "sa") -> None:
    """A service-account signing key, as `<name>.key` and `<name>.pub`."""
    key = ec.generate_private_key(ec.SECP256R1())
    (folder / f"{name}.key").write_bytes(_private_pem(key))
    (folder / f"{name}.pub").write_bytes(
        key.public_key().public_bytes(
            serialization.Encoding.PEM, serialization.PublicFormat.SubjectPublicKeyInfo
        )
    )


def _alternative_name(host: str) -> x509.GeneralName:
    try:
        return x509.IPAddress(ip_address(host))
    except ValueError:
        return x509.DNSName(host)


def _private_pem(key: ec.EllipticCurvePrivateKey) -> bytes:
    return key.private_bytes(
        serialization.Encoding.PEM,
        serialization.PrivateFormat.TraditionalOpenSSL,
        serialization.NoEncryption(),
    )


def _subject(name: str, groups: Sequence[str]) -> x509.Name:
    organizations = [x509.NameAttribute(NameOID.ORGANIZATION_NAME, group) for group in groups]
    return x509.Name([*organizations, x509.NameAttribute(NameOID.COMMON_NAME, name)])
