"""Whether a new certificate can take the place of the one in use, judged from the files alone."""

from collections.abc import Collection, Iterator
from datetime import datetime

from cryptography import x509

from lastgood.common.text import some
from lastgood.components.common import pem
from lastgood.components.common.documents import field_of, in_use_of, parse_file
from lastgood.node.certificates.inventory import Stored


def flaws(
    old: Stored, new: Stored, authority: Stored, names: Collection[str], now: datetime
) -> Iterator[str]:
    """Yield what is wrong with the new certificate, which must be valid for these names."""
    certificate = new.certificate
    if pem.public_keys(new.credential.encode(), private_only=True)[:1] != [pem.public_key_of(certificate)]:
        yield "does not match its key"
    if not new.is_signed_by(authority):
        yield f"is not signed by {authority.path}"
    if not certificate.not_valid_before_utc <= now < certificate.not_valid_after_utc:
        yield "is not valid now"
    # The groups may differ: since 1.29 kubeadm takes system:masters away from most of its clients.
    if pem.common_name(certificate) != pem.common_name(old.certificate):
        yield f"is for {pem.common_name(certificate)}, and not for {pem.common_name(old.certificate)}"
    if lost := sorted(set(names) - pem.names_in(certificate)):
        yield f"is not valid for {some(lost)}"
    if not _purposes(certificate) >= _purposes(old.certificate):
        yield "lacks a key usage of the present one"
    if len(new.chain) < len(old.chain):
        yield "lacks the intermediate certificates of the present one"
    if old.entry.is_kubeconfig and _server_of(new) != _server_of(old):
        yield "names another server"


def _purposes(certificate: x509.Certificate) -> set[x509.ObjectIdentifier]:
    usages = (each.value for each in certificate.extensions if isinstance(each.value, x509.ExtendedKeyUsage))
    return {purpose for usage in usages for purpose in usage}


def _server_of(kubeconfig: Stored) -> object:
    cluster, _ = in_use_of(parse_file(kubeconfig.files[kubeconfig.entry.file]))
    return field_of(cluster, "server")
