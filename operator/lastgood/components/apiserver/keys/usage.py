"""What a configuration writes with and can read: encryption keys, token keys, issuers and audiences.

Each is one line of text, `<kind> <scope> <key>`, that can stand in a node's status:

    encryption secrets secretbox:5d1f0c2a9b7e4c11
    encryption *.*!secrets identity           everything but Secrets
    token-key * 0a6e33c1d2f4b870
    issuer * https://kubernetes.default.svc.cluster.local
    audience * a,b                            written: a token for both, which either one accepts

A kind has no lines at all where its file cannot be read or the server is sure to refuse it. Nothing is
known of it then, and pre-flight names the fault in the server's own words.
"""

import base64
import re
from collections.abc import Iterator
from enum import StrEnum
from typing import Any, NamedTuple

from lastgood.api.node import Keys
from lastgood.components.common.pem import public_keys
from lastgood.components.common.shared import fingerprint
from lastgood.manifest.effective_config import EffectiveConfig
from lastgood.manifest.yaml_io import document

IDENTITY = "identity"
EVERYTHING = "*.*"

_FILE_KINDS = ("EncryptionConfiguration", "EncryptionConfig")
_KEY_SIZES = {"aescbc": (16, 24, 32), "aesgcm": (16, 24, 32), "secretbox": (32,)}


class KeyKind(StrEnum):
    ENCRYPTION = "encryption"
    TOKEN_KEY = "token-key"
    ISSUER = "issuer"
    AUDIENCE = "audience"


class KeyUsage(NamedTuple):
    """One key that is used for one scope. Its text form is the line `<kind> <scope> <key>`."""

    kind: str
    scope: str
    key: str

    @classmethod
    def parse(cls, line: str) -> "KeyUsage":
        kind, _, rest = line.partition(" ")
        scope, _, key = rest.partition(" ")
        return cls(kind, scope, key)

    def __str__(self) -> str:
        return " ".join(self)

    @property
    def patterns(self) -> list[str]:
        """Return the resource pattern that the key applies to, followed by the patterns that are excepted."""
        return self.scope.split("!")

    def applies_to(self, resource: str) -> bool:
        """Return whether the key applies to a resource.

        `resource` may be a wildcard, which stands for the resources that no more specific pattern names.
        """
        pattern, *exceptions = self.patterns
        return _covers(pattern, resource) and not any(_covers(other, resource) for other in exceptions)


def keys_of(server: EffectiveConfig) -> Keys:
    """Return the keys that a configuration writes with, and those that it can read."""
    writes: list[KeyUsage] = []
    reads: list[KeyUsage] = []
    for scope, keys in _encryption(server).items():
        writes.append(KeyUsage(KeyKind.ENCRYPTION, scope, keys[0]))
        reads += [KeyUsage(KeyKind.ENCRYPTION, scope, key) for key in keys]
    issuers = server.flags.get("service-account-issuer", [])
    audiences = server.items("api-audiences") or issuers
    for kind, written, read in (
        (KeyKind.TOKEN_KEY, *_token_keys(server)),
        (KeyKind.ISSUER, issuers[:1], issuers),
        (KeyKind.AUDIENCE, [",".join(sorted(audiences))] if audiences else [], audiences),
    ):
        writes += [KeyUsage(kind, "*", key) for key in written]
        reads += [KeyUsage(kind, "*", key) for key in read]
    return Keys(writes=sorted(set(map(str, writes))), reads=sorted(set(map(str, reads))))


def _covers(pattern: str, resource: str) -> bool:
    return pattern in (resource, EVERYTHING, "*", f"*.{resource.partition('.')[2]}")


def _encryption(server: EffectiveConfig) -> dict[str, list[str]]:
    """Return the encryption keys of each scope, with the write key first.

    The scopes do not overlap, and together they cover every resource. The result is empty if the file cannot
    be read or the server would refuse it.
    """
    by_pattern: dict[str, list[str]] = {}
    if server.value("encryption-provider-config"):
        try:
            config = document(server.file("encryption-provider-config"))
            if config.get("kind", _FILE_KINDS[0]) not in _FILE_KINDS:
                return {}
            for entry in config["resources"]:
                keys = [key for provider in entry["providers"] for key in _provider_keys(provider)]
                for resource in entry["resources"]:
                    by_pattern.setdefault(_pattern(resource), []).extend(keys)
        except (AttributeError, LookupError, TypeError, ValueError):
            return {}
        if not by_pattern or not all(by_pattern.values()):
            return {}
    by_pattern.setdefault(EVERYTHING, [IDENTITY])
    # The server takes the most specific pattern that matches.
    return {
        "!".join([pattern, *sorted(p for p in by_pattern if p != pattern and _covers(pattern, p))]): keys
        for pattern, keys in by_pattern.items()
    }


def _pattern(resource: str) -> str:
    if resource != resource.lower():
        raise ValueError("the server refuses capital letters")
    pattern = resource if resource == "*." else resource.removesuffix(".")
    # Anything else names no resource, and may be a piece of a secret that has slipped into the wrong place.
    return pattern if re.fullmatch(r"\*\.\*|(\*\.|[a-z0-9])[a-z0-9.-]*", pattern) else fingerprint(pattern)


def _provider_keys(provider: dict[str, Any]) -> Iterator[str]:
    """Yield a fingerprint of each key of a provider.

    It includes the key's name: stored data names its provider and key, so a renamed key cannot decrypt it.
    """
    (kind,) = (kind for kind in (IDENTITY, "kms", *_KEY_SIZES) if provider.get(kind) is not None)
    settings = provider[kind]
    if kind == IDENTITY:
        yield IDENTITY
    elif kind == "kms":
        version = settings.get("apiVersion") or "v1"
        yield f"kms:{fingerprint(version, settings['name'], settings['endpoint'])}"
    else:
        for key in settings["keys"]:
            secret = base64.b64decode(re.sub(r"[\r\n]", "", key["secret"]), validate=True)
            if len(secret) not in _KEY_SIZES[kind]:
                raise ValueError("the server refuses a key of this length")
            yield f"{kind}:{fingerprint(str(key['name']), secret)}"


def _token_keys(server: EffectiveConfig) -> tuple[list[str], list[str]]:
    """Return the fingerprints of the key that signs service account tokens, and of those that verify them."""
    if endpoint := server.value("service-account-signing-endpoint"):
        signer = [f"signer:{fingerprint(endpoint)}"]
        return signer, signer
    signing = public_keys(server.file("service-account-signing-key-file"), private_only=True)[:1]
    accepted = [
        public_keys(server.files.get(path)) for path in server.flags.get("service-account-key-file", [])
    ]
    if not signing or not accepted or not all(accepted):
        return [], []
    return [fingerprint(key) for key in signing], [fingerprint(key) for keys in accepted for key in keys]
