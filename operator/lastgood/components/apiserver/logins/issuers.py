"""The OIDC issuers of a configuration, in one form for both ways to configure them. Pure."""

from dataclasses import dataclass
from typing import Any

from lastgood.components.apiserver.logins import expressions
from lastgood.manifest.effective_config import EffectiveConfig
from lastgood.manifest.yaml_io import document

_DISCOVERY_PATH = "/.well-known/openid-configuration"


@dataclass(frozen=True)
class ClaimMapping:
    """How a token's claims become a user's name or groups."""

    claim: str = ""
    prefix: str = ""
    expression: str = ""

    def __str__(self) -> str:
        if self.expression:
            return "an expression"
        if not self.claim:
            return "nothing"
        return f'the claim "{self.claim}" with ' + (
            f'the prefix "{self.prefix}"' if self.prefix else "no prefix"
        )


@dataclass(frozen=True)
class Issuer:
    url: str
    audiences: tuple[str, ...]
    username: ClaimMapping
    groups: ClaimMapping
    discovery_url: str
    authority: str = ""
    """The CA bundle in PEM; empty for the system's."""
    egress: str = ""
    """The egress selection that the server reaches it through, if any."""
    algorithms: tuple[str, ...] = ()
    """The signing algorithms that the server accepts; empty for all that it knows."""
    required_claims: tuple[tuple[str, str], ...] = ()


def issuers_of(config: EffectiveConfig) -> dict[str, Issuer] | None:
    """Return the issuers by URL, or None if their file cannot be read. The pre-flight reports a bad file."""
    if config.value("oidc-issuer-url"):
        issuer = _from_flags(config)
        return {issuer.url: issuer}
    if not config.value("authentication-config"):
        return {}
    try:
        issuers = [
            _from_entry(entry) for entry in document(config.file("authentication-config")).get("jwt") or []
        ]
    except (AttributeError, LookupError, TypeError):
        return None
    return {issuer.url: issuer for issuer in issuers}


def _from_flags(config: EffectiveConfig) -> Issuer:
    url, claim = config.value("oidc-issuer-url"), config.value("oidc-username-claim", "sub")
    prefix = config.value("oidc-username-prefix")
    if not prefix and claim != "email":
        prefix = f"{url}#"
    groups = config.value("oidc-groups-claim")
    return Issuer(
        url=url,
        audiences=(config.value("oidc-client-id"),),
        username=ClaimMapping(claim, "" if prefix == "-" else prefix),
        groups=ClaimMapping(groups, config.value("oidc-groups-prefix")) if groups else ClaimMapping(),
        discovery_url=_usual_discovery_url(url),
        authority=(config.file("oidc-ca-file") or b"").decode(errors="replace").strip(),
        algorithms=tuple(config.items("oidc-signing-algs") or ["RS256"]),
        required_claims=tuple(
            (claim.strip(), value.strip())
            for claim, _, value in (
                each.partition("=") for each in config.flags.get("oidc-required-claim", [])
            )
        ),
    )


def _from_entry(entry: dict[str, Any]) -> Issuer:
    issuer, mappings = entry["issuer"], entry.get("claimMappings") or {}
    return Issuer(
        url=issuer["url"].strip(),
        audiences=tuple(map(str, issuer["audiences"])),
        username=_mapping(mappings.get("username") or {}),
        groups=_mapping(mappings.get("groups") or {}),
        discovery_url=str(issuer.get("discoveryURL") or _usual_discovery_url(issuer["url"])),
        authority=str(issuer.get("certificateAuthority") or "").strip(),
        egress=str(issuer.get("egressSelectorType") or ""),
        required_claims=tuple(
            (str(rule["claim"]), str(rule.get("requiredValue") or ""))
            for rule in entry.get("claimValidationRules") or []
            if rule.get("claim")
        ),
    )


def _mapping(given: dict[str, Any]) -> ClaimMapping:
    claim, prefix, expression = (str(given.get(name) or "") for name in ("claim", "prefix", "expression"))
    if not expression:
        return ClaimMapping(claim, prefix)
    if plain := expressions.claim_and_prefix(expression):
        return ClaimMapping(*plain)
    return ClaimMapping(expression=expressions.normalized(expression))


def _usual_discovery_url(url: str) -> str:
    return url.removesuffix("/") + _DISCOVERY_PATH
