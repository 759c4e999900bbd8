"""The key and the request with which the monitor has a certificate signed. The key never leaves the node."""

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from lastgood.checks.credentials import CheckCredentials
from lastgood.components.controller_manager.checks import CHECK_USER


def with_signing_request(credentials: CheckCredentials) -> CheckCredentials:
    key, pem = ec.generate_private_key(ec.SECP256R1()), serialization.Encoding.PEM
    subject = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, CHECK_USER)])
    request = x509.CertificateSigningRequestBuilder().subject_name(subject).sign(key, hashes.SHA256())
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    return credentials.changed(
        certificate_request=request.public_bytes(pem).decode(), certificate_key=private.decode()
    )
