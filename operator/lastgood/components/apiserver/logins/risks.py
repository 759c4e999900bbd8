"""What a change, or just a restart, would do to the logins that are in use. Pure."""

from collections.abc import Iterator

from lastgood.components.apiserver.logins.issuers import Issuer
from lastgood.manifest.effective_config import EffectiveConfig
from lastgood.manifest.pod import Manifest
from lastgood.manifest.risk import Risk, RiskKind

_PROXY_VARIABLES = ("https_proxy", "no_proxy")
_NAME_RESOLUTION = ("hostAliases", "dnsConfig")


def changed_logins(old: Issuer, new: Issuer | None) -> Risk | None:
    """Return the risk if the users of an issuer would be locked out, or would get other names or groups."""
    if not (effects := list(_effects(old, new))):
        return None
    return Risk(
        "login-changed",
        f"users log in through the issuer {old.url}, and {'; and '.join(effects)}",
        "Add a new issuer or audience beside the old one, and drop the old one once nobody uses it. "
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
    resolution = [manifest.spec.get(field) for field in _NAME_RESOLUTION]
    return (
        issuer.discovery_url,
        issuer.authority,
        issuer.egress,
        egress,
        _proxy_settings(manifest),
        resolution,
    )


def is_reached_directly(issuer: Issuer, manifest: Manifest) -> bool:
    """Return whether the server reaches the issuer in the same way as any other program on the node."""
    resolves_names_itself = any(manifest.spec.get(field) for field in _NAME_RESOLUTION)
    uses_cluster_dns = manifest.spec.get("dnsPolicy") == "ClusterFirstWithHostNet"
    return not (issuer.egress or _proxy_settings(manifest) or resolves_names_itself or uses_cluster_dns)


def _effects(old: Issuer, new: Issuer | None) -> Iterator[str]:
    if new is None:
        yield "the server would no longer accept its tokens"
        return
    if lost := [audience for audience in old.audiences if audience not in new.audiences]:
        yield f"tokens for the audience {', '.join(lost)} would get 401 Unauthorized"
    if new.username != old.username:
        yield f"their names would come from {new.username} instead of {old.username}"
    if (old.groups.claim or old.groups.expression) and new.groups != old.groups:
        yield f"their groups would come from {new.groups} instead of {old.groups}"


def _proxy_settings(manifest: Manifest) -> dict[str, object]:
    variables = manifest.container.get("env") or []
    return {each["name"]: each.get("value") for each in variables if each["name"].lower() in _PROXY_VARIABLES}
