"""Which changes to an issuer's settings lock its users out or rename them."""

import json

import pytest

from lastgood.components.apiserver.logins.issuers import issuers_of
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
        (by_flags(groups_prefix="sso:"), "groups would come from"),
        (by_flags(groups_claim=""), "groups would come from nothing"),
    ],
)
def test_a_lost_issuer_audience_name_or_group_is_a_risk(new, says):
    assert says in risk(by_flags(), new).reason


@pytest.mark.parametrize("content", [b"", b"[", b"jwt: 3", b"jwt: [{}]", b"jwt: [{issuer: {url: 3}}]"])
def test_a_file_that_cannot_be_understood_is_left_to_the_preflight(content):
    assert issuers_of(by_file(content)) is None
