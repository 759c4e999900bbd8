"""Finds the role bindings that name users or groups as an issuer would no longer name them. Pure.

Only a prefix shows that a name in a binding comes from an issuer. Without one it may come from a certificate.
"""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from lastgood.api.config import ConfigWarning
from lastgood.common.text import few
from lastgood.components.apiserver.bindings import GROUP, USER, Grant, Subject, bindings_of
from lastgood.components.apiserver.logins.issuers import ClaimMapping, Issuer
from lastgood.components.apiserver.logins.risks import login_changed
from lastgood.manifest.risk import Risk


class Renaming(NamedTuple):
    """One of an issuer's two mappings, which the candidate does not keep."""

    url: str
    kind: str
    old: ClaimMapping
    remaining: list[ClaimMapping]
    """The candidate's mappings of the same kind, from all of its issuers."""


def renamings(old: Issuer, new: Mapping[str, Issuer]) -> list[Renaming]:
    """Return the issuer's mappings that none of the candidate's issuers has."""
    both = (
        Renaming(old.url, USER, old.username, [each.username for each in new.values()]),
        Renaming(old.url, GROUP, old.groups, [each.groups for each in new.values()]),
    )
    return [each for each in both if each.old.claim and each.old not in each.remaining]


def stranded_bindings(renaming: Renaming, grants: Collection[Grant]) -> Risk | ConfigWarning | None:
    """Return a risk if bindings are sure to stop matching, and a warning if they may."""
    held = {(grant.subject, grant.role, grant.namespace) for grant in grants}
    stranded = [
        grant
        for grant in grants
        if _may_come_from(grant.subject, renaming)
        and not any(
            (successor, grant.role, namespace) in held
            for successor in _successors(grant.subject, renaming)
            for namespace in (grant.namespace, "")
        )
    ]
    if not stranded:
        return None
    subjects, plural = few(sorted({grant.subject.name for grant in stranded})), f"{renaming.kind.lower()}s"
    said = (
        f"the issuer {renaming.url} would no longer name {plural} by {renaming.old}, "
        f"as role bindings do ({bindings_of(stranded)})"
    )
    prefix = renaming.old.prefix
    may_stay = any(each.expression or each.prefix == prefix for each in renaming.remaining)
    if prefix and not may_stay:
        return login_changed(f"{said}, so {subjects} would lose those roles")
    return ConfigWarning(
        reason="BindingsMayNotMatch",
        message=f"{said}. If {subjects} are its {plural}, they lose those roles: bind their new names",
    )


def _may_come_from(subject: Subject, renaming: Renaming) -> bool:
    old = renaming.old
    if subject.kind != renaming.kind or not subject.name.startswith(old.prefix):
        return False
    if subject.is_built_in or (old.claim == "email" and "@" not in subject.name):
        return False
    # A longer prefix that fits shows that the binding was written for the new mapping, or for another issuer.
    longer = (each.prefix for each in renaming.remaining if len(each.prefix) > len(old.prefix))
    return not subject.name.startswith(tuple(longer))


def _successors(subject: Subject, renaming: Renaming) -> list[Subject]:
    """Return the other names that the candidate would give to the same claim."""
    value = subject.name.removeprefix(renaming.old.prefix)
    same_claim = (each for each in renaming.remaining if each.claim == renaming.old.claim)
    return [subject._replace(name=each.prefix + value) for each in same_claim]
