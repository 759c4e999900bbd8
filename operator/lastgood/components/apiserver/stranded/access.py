"""Role bindings and users that depend on an authorizer or an authenticator which the candidate drops."""

import csv
from collections.abc import Iterator

from lastgood.api.config import ConfigWarning
from lastgood.components.apiserver.authorizers import authorizers_of
from lastgood.components.apiserver.bindings import GROUP, USER, Subject, bindings_of, read_grants
from lastgood.components.apiserver.metric_names import DECISIONS
from lastgood.components.apiserver.reader import ServerReader
from lastgood.manifest.change import Change
from lastgood.manifest.effective_config import EffectiveConfig
from lastgood.manifest.risk import Risk

_TOKEN_FILE, _TOKEN_WEBHOOK = "token-auth-file", "authentication-token-webhook-config-file"
_GENERAL = {"Webhook", "ABAC"}  # the authorizers that can take over from RBAC
_EVERYONE = Subject(GROUP, "system:authenticated")


def rbac(change: Change, _: ServerReader) -> Iterator[Risk | ConfigWarning]:
    """Yield a finding if RBAC is dropped. Every cluster has bindings, so the server is not asked."""
    old, new = _types(change.running), _types(change.candidate)
    if "RBAC" not in old - new or not new or "AlwaysAllow" in new:  # which has a rule of its own
        return
    said = "without the authorizer RBAC, no RoleBinding or ClusterRoleBinding has any effect"
    fix = "Keep RBAC in authorization-mode or authorization-config"
    if new & _GENERAL:
        yield ConfigWarning(
            reason="BindingsIgnored", message=f"{said}. {fix}, unless another one replaces it"
        )
    else:
        yield Risk("rbac-off", f"{said}, so controllers, pods and admin.conf would get 403 Forbidden", fix)


def other_authorizers(change: Change, server: ServerReader) -> Iterator[ConfigWarning]:
    """Yield a warning for each dropped webhook or ABAC policy that has allowed requests.

    Role bindings may have taken over since. The checks ask as the kubelet, and so judge the authorizer Node.
    """
    old, new = (authorizers_of(each) or [] for each in (change.running, change.candidate))
    for kind in sorted(_GENERAL):
        before, after = ({each.name for each in side if each.type == kind} for side in (old, new))
        if not new or len(after) >= len(before):  # at most renamed
            continue
        for name in sorted(before - after):
            if server.counters(DECISIONS, type=kind, name=name, decision="allowed"):
                yield ConfigWarning(
                    reason="AuthorizerInUse",
                    message=f'the {kind} authorizer "{name}" has allowed requests, and this change drops it. '
                    "Its users get 403 Forbidden, unless role bindings give them the same access",
                )


def static_tokens(change: Change, server: ServerReader) -> Iterator[Risk | ConfigWarning]:
    """Yield a finding if users of the token file have roles, and would be gone. It quotes no line."""
    if not change.running.value(_TOKEN_FILE):
        return
    old, new = token_users(change.running), token_users(change.candidate)
    if old is None or new is None:
        if change.running.value(_TOKEN_FILE) != change.candidate.value(_TOKEN_FILE):
            server.gaps.append(f"the users of --{_TOKEN_FILE} (the agent cannot read the file)")
        return
    lost = {subject for user, subjects in old.items() for subject in subjects - new.get(user, set())}
    if not lost or not (grants := [each for each in read_grants(server) if each.subject in lost]):
        return
    said = f"users of --{_TOKEN_FILE} have roles ({bindings_of(grants)})"
    # Taking a line out of the file is how a token is revoked, and a webhook may know the same tokens.
    if new or change.candidate.value(_TOKEN_WEBHOOK):
        yield ConfigWarning(
            reason="StaticTokensDropped",
            message=f"{said}, and this change drops them or their groups from it. If they still need "
            "those roles, put them back",
        )
    else:
        yield Risk(
            "static-tokens",
            f"{said}, and their tokens would get 401 Unauthorized",
            "Give them other credentials first, and delete the bindings that nobody needs",
        )


def token_webhook(change: Change, server: ServerReader) -> Iterator[ConfigWarning]:
    """Yield a warning if the authentication webhook is dropped, and bindings may name its users."""
    if not change.running.value(_TOKEN_WEBHOOK) or change.candidate.value(_TOKEN_WEBHOOK):
        return
    if grants := [each for each in read_grants(server) if not each.subject.is_built_in]:
        yield ConfigWarning(
            reason="BindingsMayNotMatch",
            message=f"without --{_TOKEN_WEBHOOK}, the webhook's users get 401 Unauthorized. Role bindings "
            f"may name them ({bindings_of(grants)}): give them other credentials, or delete the bindings",
        )


def token_users(config: EffectiveConfig) -> dict[str, set[Subject]] | None:
    """Return each user of the token file with the subjects that it counts as, or None if that is unknown."""
    if not config.value(_TOKEN_FILE):
        return {}
    if (content := config.file(_TOKEN_FILE)) is None:
        return None
    users: dict[str, set[Subject]] = {}
    try:
        for token, user, _, *rest in filter(None, csv.reader(content.decode(errors="replace").splitlines())):
            if token:
                groups = {Subject(GROUP, name) for name in rest[0].split(",")} if rest else set()
                users.setdefault(user, {Subject(USER, user)}).update(groups - {_EVERYONE})
    except (csv.Error, ValueError):  # the pre-flight reports a bad file
        return None
    return users


def _types(config: EffectiveConfig) -> set[str]:
    return {each.type for each in authorizers_of(config) or []}
