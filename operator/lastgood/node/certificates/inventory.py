"""Reads kubeadm's certificates and keys from a folder, and finds out who can renew each."""

import posixpath
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Self

from cryptography import x509
from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.hashes import SHA256

from lastgood.api.node_certificates import CLUSTER_CA, RenewedBy
from lastgood.checks.credentials import pem_pair, read_kubeconfig
from lastgood.components.common import pem
from lastgood.components.common.documents import field_of, in_use_of, parse_file
from lastgood.manifest.file_reference import ReadFile
from lastgood.manifest.pod import Manifest
from lastgood.node.certificates.catalog import AUTHORITIES, KUBELET, LEAVES, PKI, Entry

_PKI_VOLUME = "k8s-certs"


@dataclass(frozen=True)
class Folders:
    kubernetes: str
    pki: str

    @classmethod
    def of(cls, kubernetes: str, server: Manifest) -> Self:
        """Return the folders of a node. kubeadm mounts its `certificatesDir` under a fixed name."""
        volumes = {each["name"]: each.get("hostPath", {}) for each in server.spec.get("volumes") or []}
        return cls(kubernetes, volumes.get(_PKI_VOLUME, {}).get("path") or posixpath.join(kubernetes, PKI))

    def path_of(self, file: str) -> str:
        folder, _, below = file.partition("/")
        return posixpath.join(self.pki, below) if folder == PKI else posixpath.join(self.kubernetes, file)


@dataclass(frozen=True)
class Stored:
    """A certificate as it is on disk."""

    entry: Entry
    path: str
    chain: list[x509.Certificate]
    files: Mapping[str, bytes] = field(repr=False)
    """The content of those of the entry's files that exist."""
    credential: str = field(repr=False)
    """The certificate and its key in PEM; empty without the key."""

    @property
    def certificate(self) -> x509.Certificate:
        return self.chain[0]

    @property
    def fingerprint(self) -> str:
        return fingerprint_of(self.certificate)

    @property
    def is_embedded(self) -> bool:
        """Return whether it is a kubeconfig that holds the certificate itself, and not its path."""
        _, user = in_use_of(parse_file(self.files[self.entry.file]) if self.entry.is_kubeconfig else None)
        return bool(field_of(user, "client-certificate-data"))

    def is_signed_by(self, authority: "Stored") -> bool:
        try:
            self.certificate.verify_directly_issued_by(authority.certificate)
        except (ValueError, TypeError, InvalidSignature):
            return False
        return True


@dataclass(frozen=True)
class Inventory:
    folders: Folders
    found: Mapping[str, Stored]
    unreadable: list[str]

    @classmethod
    def read(cls, folders: Folders, read: ReadFile) -> Self:
        entries = [each for each in (*LEAVES, *AUTHORITIES) if read(folders.path_of(each.file)) is not None]
        found = {each.name: stored for each in entries if (stored := _read(each, folders, read))}
        return cls(folders, found, [folders.path_of(e.file) for e in entries if e.name not in found])

    @property
    def has_external_ca(self) -> bool:
        return CLUSTER_CA in self.found and not self.found[CLUSTER_CA].credential

    def authority_of(self, stored: Stored) -> Stored | None:
        authority = self.found.get(stored.entry.authority)
        return authority if authority and stored.is_signed_by(authority) else None

    def renewed_by(self, stored: Stored) -> RenewedBy:
        if stored.entry == KUBELET:
            return RenewedBy.ADMIN if stored.is_embedded else RenewedBy.KUBELET
        # kubeadm would also replace a certificate that the admin got elsewhere. lastgood leaves that alone.
        authority = self.authority_of(stored)
        can_sign = authority and authority.credential and not self.has_external_ca
        is_kubeadms = stored.credential and (stored.is_embedded or not stored.entry.is_kubeconfig)
        return RenewedBy.KUBEADM if can_sign and is_kubeadms else RenewedBy.ADMIN

    def renewable(self) -> Iterator[Stored]:
        return (each for each in self.found.values() if self.renewed_by(each) is RenewedBy.KUBEADM)


def fingerprint_of(certificate: x509.Certificate) -> str:
    return certificate.fingerprint(SHA256()).hex()


def _read(entry: Entry, folders: Folders, read: ReadFile) -> Stored | None:
    path = folders.path_of(entry.file)
    files = {name: content for name in entry.files if (content := read(folders.path_of(name))) is not None}
    if entry.is_kubeconfig:
        kubeconfig = read_kubeconfig(path, read)
        credential = kubeconfig.credential.certificate if kubeconfig else ""
        chain = pem.certificates(credential.encode())
    else:
        credential, chain = pem_pair(*map(files.get, entry.files)), pem.certificates(files.get(entry.file))
    return Stored(entry, path, chain, files, credential) if chain else None
