"""Which changes to an issuer's settings lock its users out or rename them."""

import json

import pytest

from lastgood.checks.http import Reply
from lastgood.components.apiserver.bindings import Grant, Subject
from lastgood.components.apiserver.logins.issuers import issuers_of
from lastgood.components.apiserver.logins.names import renamings, stranded_bindings
from lastgood.components.apiserver.logins.review import read_review
from lastgood.components.apiserver.logins.risks import changed_logins
from lastgood.manifest.effective_config import EffectiveConfig

URL = "https://127.0.0.1:1"
FLAGS = {"issuer-url": URL, "client-id": "k8s", "groups-claim": "groups"}
NAME, GROUPS = {"claim": "sub", "prefix": f"{URL}#"}, {"claim": "groups", "prefix": ""}


def by_flags(**changes):
    given = FLAGS | {name.replace("_", "-"): value for name, value in changes.items()}
    return EffectiveConfig({f"oidc-{name}": [value] for name, value in given.items() if value})


def by_file(content):
    return EffectiveConfig({"authentication-config": ["/a"]}, {"/a": content})


def structured(audiences=("k8s",), username=NAME, groups=GROUPS):
    entry = {
        "issuer": {"url": URL, "audiences": audiences},
        "claimMappings": {"username": username, "groups": groups},
    }
    return by_file(json.dumps({"jwt": [entry]}).encode())


def risk(old, new):
    return changed_logins(issuers_of(old)[URL], issuers_of(new).get(URL))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (by_flags(), structured()),
        (by_flags(), structured(audiences=["other", "k8s"])),
        (by_flags(), by_flags(username_claim="sub", username_prefix=f"{URL}#")),
        (by_flags(groups_claim=""), by_flags()),
        (by_flags(), by_flags(signing_algs="ES256,RS256", required_claim="team=a")),
        (by_flags(), structured(username={"expression": f"'{URL}#'+claims.sub // as before"})),
        (by_flags(username_prefix="-"), structured(username={"expression": 'claims["sub"]'})),
        (by_flags(), structured(groups={"expression": "claims.?groups.orValue([])"})),
        (
            by_flags(groups_prefix="a:"),
            structured(groups={"expression": "dyn(claims.groups).map(g, 'a:' + g)"}),
        ),
        (by_flags(username_claim="email"), structured(username={"claim": "email", "prefix": ""})),
        (by_flags(username_prefix="-"), structured(username={"claim": "sub", "prefix": ""})),
        (
            structured(username={"expression": "claims.a + 'b'"}),
            structured(username={"expression": "claims.a +\n 'b'"}),
        ),
    ],
)
def test_the_same_logins_in_other_words_or_more_of_them_are_no_risk(old, new):
    assert risk(old, new) is None


@pytest.mark.parametrize(
    ("new", "says"),
    [
        (by_flags(client_id="k9s"), "the audience k8s would get 401"),
        (by_flags(issuer_url=f"{URL}/"), "no longer accept its tokens"),
        (by_flags(issuer_url=""), "no longer accept its tokens"),
        (by_file(b"anonymous: {enabled: true}"), "no longer accept its tokens"),
        (by_flags(username_prefix="sso:"), 'names would come from the claim "sub" with the prefix "sso:"'),
        (by_flags(username_claim="email"), 'names would come from the claim "email" with no prefix'),
        (structured(username={"claim": "sub", "prefix": ""}), "names would come from"),
        (by_flags(signing_algs="ES256"), "signed with RS256 would get 401"),
        (structured(username={"expression": f"'{URL}#' + claims.sub + 'x'"}), "come from an expression"),
        (structured(groups={"expression": "claims.groups.map(g, 'a:' + g)"}), 'with the prefix "a:"'),
        (by_flags(groups_prefix="sso:"), "groups would come from"),
        (by_flags(groups_claim=""), "groups would come from nothing"),
    ],
)
def test_a_lost_issuer_audience_name_or_group_is_a_risk(new, says):
    assert says in risk(by_flags(), new).reason


@pytest.mark.parametrize("content", [b"", b"[", b"jwt: 3", b"jwt: [{}]", b"jwt: [{issuer: {url: 3}}]"])
def test_a_file_that_cannot_be_understood_is_left_to_the_preflight(content):
    assert issuers_of(by_file(content)) is None


def test_another_value_for_a_required_claim_is_a_risk():
    assert '"team"' in risk(by_flags(required_claim="team=a"), by_flags(required_claim="team=b")).reason


def test_spaces_within_a_string_of_an_expression_count():
    old, new = (structured(username={"expression": f"claims.a + '{text}'"}) for text in ("a b", "a  b"))
    assert risk(old, new)


def test_the_response_of_an_issuer_is_not_quoted():
    error = "[invalid bearer token, oidc: verify token: fetching keys oidc: get keys failed: 503 Down a body]"
    review = read_review(Reply(201, json.dumps({"status": {"error": error}}).encode()))
    assert review.error.endswith("get keys failed: 503")


SSO = by_flags(groups_prefix="sso:")


@pytest.mark.parametrize(
    ("old", "new", "groups", "expected"),
    [
        (SSO, by_flags(groups_prefix="corp:"), ["sso:dev"], "login-changed"),
        (SSO, by_flags(), ["sso:dev"], "login-changed"),
        (SSO, by_flags(groups_claim=""), ["sso:dev"], "login-changed"),
        (SSO, by_flags(issuer_url=""), ["sso:dev"], "login-changed"),
        (SSO, by_flags(groups_prefix="corp:"), ["sso:dev", "corp:ops"], "login-changed"),
        (SSO, by_flags(groups_prefix="corp:"), ["sso:dev", "corp:dev"], None),
        (SSO, by_flags(groups_prefix="corp:"), ["dev"], None),
        (SSO, by_flags(groups_prefix="sso:", issuer_url=f"{URL}/moved"), ["sso:dev"], None),
        (by_flags(groups_prefix="sso"), SSO, ["sso:dev"], None),
        (SSO, by_flags(groups_prefix="sso:", groups_claim="roles"), ["sso:dev"], "BindingsMayNotMatch"),
        (SSO, structured(groups={"expression": "claims.a + claims.b"}), ["sso:dev"], "BindingsMayNotMatch"),
        (by_flags(), SSO, ["dev"], "BindingsMayNotMatch"),
        (by_flags(), SSO, ["system:masters", "kubeadm:cluster-admins", "sso:dev"], None),
    ],
)
def test_a_binding_is_stranded_only_if_its_name_is_sure_to_go(old, new, groups, expected):
    grants = {
        Grant(Subject("Group", name), "ClusterRole view", "shop", "RoleBinding shop/a") for name in groups
    }
    found = (stranded_bindings(each, grants) for each in renamings(issuers_of(old)[URL], issuers_of(new)))
    assert [getattr(each, "id", each.reason) for each in found if each] == ([expected] if expected else [])
