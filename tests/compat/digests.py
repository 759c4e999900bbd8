"""The digests that outlive a release: in revisions, in users' acceptRisks, and in each node's key ledger."""

import base64
from itertools import pairwise

import yaml
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ec

from lastgood.api.revision import Snapshot
from lastgood.components.apiserver.keys.usage import keys_of
from lastgood.manifest.effective_config import EffectiveConfig
from lastgood.manifest.risk import change_between

EVERY_SETTING = {
    "args": {
        "v": 2,
        "--profiling": False,
        "audit-log-path": "/var/log/audit/log",
        "tls-sni-cert-key": ["a,b"],
    },
    "removeArgs": ["enable-bootstrap-token-auth"],
    "hostMounts": [{"path": "/var/log/audit", "readOnly": False}, {"path": "/etc/oidc"}],
    "env": {"GOGC": 50, "GREETING": "grüß"},
    "resources": {"requests": {"memory": "1Gi"}, "limits": {"cpu": 2}},
    "nodeOverrides": [{"name": "a", "nodeSelector": {"zone": "a"}, "args": {"v": 4}, "removeArgs": ["b"]}],
    "forceRedeploymentReason": "again",
}
_FILES = {"policy": {}, "key": {"secret": True}, "own": {"hostPath": "/etc/own", "secret": True}}
_SNAPSHOTS = [
    ({}, {}),
    ({"args": {"v": 2}}, {}),
    ({"args": {"v": "2"}}, {}),
    (EVERY_SETTING | {"files": _FILES}, {"policy": "rules: []\n", "key": "test"}),
]


def snapshot_digest(snapshot, contents) -> str:
    return Snapshot.model_validate(snapshot).digest({name: text.encode() for name, text in contents.items()})


def key_lines(flags, files, token_keys) -> dict[str, list[str]]:
    """Return a server's keys as its status names them. A token key is given by its secret number."""
    contents = {path: text.encode() for path, text in files.items()}
    for path, number in token_keys.items():
        contents[path] = ec.derive_private_key(number, ec.SECP256R1()).private_bytes(
            serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
        )
    keys = keys_of(EffectiveConfig(flags, contents))
    return {"writes": keys.writes, "reads": keys.reads}


def _servers():
    def provider(kind, name):
        return {kind: {"keys": [{"name": name, "secret": base64.b64encode(b"test" * 8).decode()}]}}

    kms = [
        {"kms": {"name": "vault", "endpoint": "unix:///kms"} | more} for more in ({"apiVersion": "v2"}, {})
    ]
    resources = [
        {"resources": ["secrets"], "providers": [provider("secretbox", "new"), provider("aescbc", "old")]},
        {"resources": ["*.apps"], "providers": [provider("aesgcm", "apps"), {"identity": {}}]},
        {"resources": ["configmaps", "not a resource"], "providers": kms},
    ]
    encryption = yaml.safe_dump({"kind": "EncryptionConfiguration", "resources": resources})
    tokens = {
        "service-account-signing-key-file": ["/new"],
        "service-account-key-file": ["/new", "/old"],
        "service-account-issuer": ["https://new.example", "https://old.example"],
    }
    signer = {"service-account-signing-endpoint": ["/signer"], "api-audiences": ["b,a"]}
    return [
        {"flags": {"encryption-provider-config": ["/e"]}, "files": {"/e": encryption}, "token_keys": {}},
        {"flags": tokens, "files": {}, "token_keys": {"/new": 1, "/old": 2}},
        {"flags": signer, "files": {}, "token_keys": {}},
    ]


def record():
    """Return each digest together with its input."""
    snapshots = [{"snapshot": s, "contents": c, "digest": snapshot_digest(s, c)} for s, c in _SNAPSHOTS]
    pairs = pairwise(snapshot["digest"] for snapshot in snapshots)
    return {
        "snapshots": snapshots,
        "changes": [{"old": old, "new": new, "change": change_between(old, new)} for old, new in pairs],
        "keys": [{"server": server, "keys": key_lines(**server)} for server in _servers()],
    }
