"""Certificate authorities and their leaves. A pair is named by its path without `.crt` or `.key`."""

import ipaddress
from datetime import UTC, datetime, timedelta
from pathlib import Path

from cryptography import x509
from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec, rsa
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

from .host import Failure, write

PEM = serialization.Encoding.PEM


def crt(pair):
    return Path(f"{pair}.crt")


def key(pair):
    return Path(f"{pair}.key")


def new_key():
    return ec.generate_private_key(ec.SECP256R1())


def private_pem(private):
    return private.private_bytes(PEM, serialization.PrivateFormat.TraditionalOpenSSL, serialization.NoEncryption())


def public_pem(private):
    return private.public_key().public_bytes(PEM, serialization.PublicFormat.SubjectPublicKeyInfo)


def load_key(path):
    try:
        # Validating an RSA key takes longer than the rest of a start.
        return serialization.load_pem_private_key(path.read_bytes(), None, unsafe_skip_rsa_key_validation=True)
    except ValueError as error:
        raise Failure(f"{path} holds no private key") from error


def load_certificate(pair):
    try:
        return x509.load_pem_x509_certificate(crt(pair).read_bytes())
    except ValueError as error:
        raise Failure(f"{crt(pair)} holds no certificate") from error


def issuer_name(pair):
    names = load_certificate(pair).issuer.get_attributes_for_oid(NameOID.COMMON_NAME)
    return names[0].value if names else ""


def subject(user, group=None):
    groups = [x509.NameAttribute(NameOID.ORGANIZATION_NAME, group)] if group else []
    return x509.Name([*groups, x509.NameAttribute(NameOID.COMMON_NAME, user)])


def alternative_name(name):
    try:
        return x509.IPAddress(ipaddress.ip_address(name))
    except ValueError:
        return x509.DNSName(name)


def draft(name, issuer, public, days, is_authority):
    now = datetime.now(UTC)
    usage = x509.KeyUsage(True, False, True, False, False, is_authority, False, False, False)
    return (
        x509.CertificateBuilder(issuer, name, public, x509.random_serial_number())
        .not_valid_before(now - timedelta(minutes=5))
        .not_valid_after(now + timedelta(days=days))
        .add_extension(x509.BasicConstraints(is_authority, None), critical=True)
        .add_extension(usage, critical=True)
    )


def ensure_authority(pair, name):
    if crt(pair).exists() and key(pair).exists():
        return
    private = new_key()
    certificate = draft(subject(name), subject(name), private.public_key(), 3650, True).sign(private, hashes.SHA256())
    write(key(pair), private_pem(private))
    write(crt(pair), certificate.public_bytes(PEM), 0o644)


def ensure_signing_key(path):
    if not path.exists():
        write(path, private_pem(rsa.generate_private_key(65537, 2048)))


def sign(authority, public_key_pem, user, group=None, names=()):
    public = serialization.load_pem_public_key(public_key_pem)
    usages = [ExtendedKeyUsageOID.CLIENT_AUTH] + ([ExtendedKeyUsageOID.SERVER_AUTH] if names else [])
    leaf = draft(subject(user, group), load_certificate(authority).subject, public, 365, False)
    leaf = leaf.add_extension(x509.ExtendedKeyUsage(usages), critical=False)
    if names:
        leaf = leaf.add_extension(x509.SubjectAlternativeName(map(alternative_name, dict.fromkeys(names))), False)
    return leaf.sign(load_key(key(authority)), hashes.SHA256()).public_bytes(PEM)


def issue(pair, authority, user, group=None, names=()):
    private = new_key()
    certificate = sign(authority, public_pem(private), user, group, names)
    write(key(pair), private_pem(private))
    write(crt(pair), certificate, 0o644)


def is_current(pair, authority, names=(), days_left=120):
    """Whether a leaf comes from this authority, covers these names and is far from expiry."""
    if not (crt(pair).exists() and key(pair).exists()):
        return False
    leaf = load_certificate(pair)
    try:
        leaf.verify_directly_issued_by(load_certificate(authority))
        covered = leaf.extensions.get_extension_for_class(x509.SubjectAlternativeName).value if names else []
    except (ValueError, InvalidSignature, x509.ExtensionNotFound):
        return False
    lasts = leaf.not_valid_after_utc > datetime.now(UTC) + timedelta(days=days_left)
    return lasts and all(alternative_name(name) in covered for name in names)


def signing_request(private, user, group):
    request = x509.CertificateSigningRequestBuilder().subject_name(subject(user, group))
    return request.sign(private, hashes.SHA256()).public_bytes(PEM)
