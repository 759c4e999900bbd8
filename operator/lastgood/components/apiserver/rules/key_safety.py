"""Refuses key changes after which a fallback or another node could not read the cluster's data.

Two things can make data or tokens unreadable. A candidate may write with a key that some node, or its own
fallback, cannot read. Or it may drop a key that something may have been written with. Both rules look only at
what this change makes worse. So a risk that was accepted once does not block every later change, and a node
that joins without the cluster's keys can be given them.
"""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from lastgood.api.node import KeyRecord, Keys
from lastgood.components.apiserver.keys.usage import EVERYTHING, IDENTITY, KeyKind, KeyUsage
from lastgood.manifest.risk import Risk, RiskKind

_NAMED = 3


class _Advice(NamedTuple):
    risk: str
    kinds: tuple[KeyKind, ...]
    at_stake: str
    to_add: str
    to_drop: str


_ADVICE = (
    _Advice(
        "encryption-key",
        (KeyKind.ENCRYPTION,),
        "objects",
        "Take two steps: (1) add the new key for reading only, after the provider that writes now "
        "(`identity: {}` first, if encryption is off), and wait for Ready; (2) move it to the front",
        "Keep it in the encryption configuration, after the provider that writes. It is safe to drop only "
        "once every object has been rewritten (for Secrets: kubectl get secrets -A -o json | kubectl "
        "replace -f -), which lastgood cannot see",
    ),
    _Advice(
        "token-key",
        (KeyKind.TOKEN_KEY,),
        "service account tokens",
        "Take two steps: (1) list both keys in service-account-key-file, and wait for Ready; (2) name the "
        "new one in service-account-signing-key-file",
        "Keep it in service-account-key-file, or they get 401 Unauthorized. It is safe to drop only once "
        "every token has been replaced, those in pods and in Secrets too, which lastgood cannot see",
    ),
    _Advice(
        "issuer",
        (KeyKind.ISSUER, KeyKind.AUDIENCE),
        "service account tokens",
        "Take two steps: (1) list the new value after the old one, in service-account-issuer or "
        "api-audiences, and wait for Ready; (2) move it to the front",
        "Keep it in service-account-issuer, and in api-audiences if that is set, or they get 401 "
        "Unauthorized. It is safe to drop only once every token has been replaced, those in pods and in "
        "Secrets too, which lastgood cannot see",
    ),
)


def key_risks(running: Keys, candidate: Keys, fleet: Mapping[str, KeyRecord]) -> Iterator[Risk]:
    """Yield a risk for new write keys that some server cannot read, and for used keys that are dropped."""
    # Prefer the nodes' records to `running`, whose files may have been edited since the server read them.
    nodes = {name: record.running for name, record in sorted(fleet.items())} or {"this node": running}
    ledger = [line for record in fleet.values() for line in record.ledger]
    current = [line for keys in nodes.values() for line in keys.writes]
    everyone = (running, candidate, *nodes.values())
    resources = _resources([*ledger, *(line for keys in everyone for line in keys.reads)])
    readers = {name: _Reader(keys, resources) for name, keys in nodes.items()}
    fallback, successor = _Reader(running, resources), _Reader(candidate, resources)

    new = _per_resource(candidate.writes, resources) - _per_resource(current, resources)
    dropped = {
        use
        for use in _per_resource([*ledger, *current, *running.writes], resources)
        if successor.fails(use) and (fallback.reads(use) or all(r.reads(use) for r in readers.values()))
    }
    for advice in _ADVICE:
        mine = {use for use in new if use.kind in advice.kinds}
        unable = {name: uses for name, r in readers.items() if (uses := set(filter(r.fails, mine)))}
        for name, reader in (("this node's fallback", fallback), ("the new configuration itself", successor)):
            if not unable and (uses := set(filter(reader.fails, mine))):
                unable[name] = uses
        if unable:
            yield Risk(
                f"new-{advice.risk}",
                f"it would write {advice.at_stake} with {_named(set().union(*unable.values()))}, which "
                f"{', '.join(unable)} cannot read, so going back would not be safe",
                advice.to_add,
                RiskKind.NEW_KEY,
            )
        if lost := {use for use in dropped if use.kind in advice.kinds}:
            yield Risk(
                f"drop-{advice.risk}",
                f"it could not read {advice.at_stake} that may have been written with {_named(lost)}",
                advice.to_drop,
                RiskKind.DROPPED_KEY,
            )


class _Reader:
    """What one configuration can read.

    For a kind of key that is unknown, `reads` and `fails` are both false.
    """

    def __init__(self, keys: Keys, resources: set[str]) -> None:
        self._uses = _per_resource(keys.reads, resources)
        self._kinds = {use.kind for use in self._uses}

    def reads(self, use: KeyUsage) -> bool:
        keys = use.key.split(",") if use.kind == KeyKind.AUDIENCE else []
        return any(use._replace(key=key) in self._uses for key in (use.key, *keys))

    def fails(self, use: KeyUsage) -> bool:
        return use.kind in self._kinds and not self.reads(use)


def _resources(lines: Iterable[str]) -> set[str]:
    """Return every resource pattern that these lines mention.

    Each pattern stands for a group of resources that all the lines treat alike.
    """
    uses = map(KeyUsage.parse, lines)
    return {EVERYTHING} | {
        pattern for use in uses if use.kind == KeyKind.ENCRYPTION for pattern in use.patterns
    }


def _per_resource(lines: Iterable[str], resources: set[str]) -> set[KeyUsage]:
    """Return one key usage per resource that a line applies to, so that configurations compare as sets."""
    return {
        use._replace(scope=resource)
        for use in map(KeyUsage.parse, set(lines))
        for resource in (resources if use.kind == KeyKind.ENCRYPTION else ["*"])
        if use.applies_to(resource)
    }


def _named(uses: set[KeyUsage]) -> str:
    names = sorted({_name(use) for use in uses})
    more = f" and {len(names) - _NAMED} more" if len(names) > _NAMED else ""
    return " and ".join(names[:_NAMED]) + more


def _name(use: KeyUsage) -> str:
    if use.kind == KeyKind.ENCRYPTION:
        key = "no encryption (identity)" if use.key == IDENTITY else f"the encryption key {use.key}"
        return f"{key} for {use.scope}"
    return f"the {'signing key' if use.kind == KeyKind.TOKEN_KEY else use.kind} {use.key}"
