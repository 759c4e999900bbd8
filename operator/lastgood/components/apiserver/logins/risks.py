"""What a change, or just a restart, would do to the logins that are in use. Pure."""

import re
from collections.abc import Iterator

from lastgood.components.apiserver.logins.issuers import Issuer
from lastgood.components.apiserver.network import network_settings
from lastgood.manifest.effective_config import EffectiveConfig
from lastgood.manifest.pod import Manifest
from lastgood.manifest.risk import Risk, RiskKind

_CA_FOLDERS = re.compile(r"/etc/(ssl|pki)\b|.*/ca-certificates")


def changed_logins(old: Issuer, new: Issuer | None) -> Risk | None:
    """Return the risk if the users of an issuer would be locked out, or would get other names or groups."""
    if not (effects := list(_effects(old, new))):
        return None
    return login_changed(f"users log in through the issuer {old.url}, and {'; and '.join(effects)}")


def login_changed(reason: str) -> Risk:
    return Risk(
        "login-changed",
        reason,
        "Add a new issuer or audience beside the old one, and accept this risk once nobody uses the old. "
        "Role bindings name users and groups, so bind the new names before they change",
    )


def issuer_down(issuer: Issuer, error: str) -> Risk:
    return Risk(
        "issuer-down",
        f"the issuer {issuer.url} cannot be reached now ({error}). The running server has its keys in "
        "memory, but a new one could not fetch them, and its users could not log in",
        "Bring the issuer back first",
        RiskKind.NODE,
    )


def route_to(issuer: Issuer, manifest: Manifest, config: EffectiveConfig) -> object:
    """Return every setting that affects whether the server can reach this issuer, for comparison."""
    egress = config.file("egress-selector-config-file") if issuer.egress else None
    trust = issuer.authority or _system_trust(manifest)
    return issuer.discovery_url, trust, issuer.egress, egress, network_settings(manifest)


def _system_trust(manifest: Manifest) -> object:
    """Return the settings that decide which CAs the server trusts when it is given none."""
    variables = [each for each in manifest.container.get("env") or [] if each["name"].startswith("SSL_CERT_")]
    return variables, {path: source for path, source in manifest.mounts().items() if _CA_FOLDERS.match(path)}


def _effects(old: Issuer, new: Issuer | None) -> Iterator[str]:
    if new is None:
        yield "the server would no longer accept its tokens"
        return
    if lost := [audience for audience in old.audiences if audience not in new.audiences]:
        yield f"tokens for the audience {', '.join(lost)} would get 401 Unauthorized"
    if old.algorithms and new.algorithms and set(old.algorithms).isdisjoint(new.algorithms):
        yield f"tokens that are signed with {', '.join(old.algorithms)} would get 401 Unauthorized"
    required = dict(old.required_claims)
    for claim, value in dict(new.required_claims).items():
        if required.get(claim, value) != value:
            yield f'their tokens would get 401 Unauthorized for the value of the claim "{claim}"'
    if new.username != old.username:
        yield f"their names would come from {new.username} instead of {old.username}"
    if (old.groups.claim or old.groups.expression) and new.groups != old.groups:
        yield f"their groups would come from {new.groups} instead of {old.groups}"
