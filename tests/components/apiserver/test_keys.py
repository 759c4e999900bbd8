"""Key safety: what a configuration writes and reads, and which steps between two are refused."""

import base64
import json

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from lastgood.api.node import KeyRecord
from lastgood.components.apiserver.keys.usage import keys_of
from lastgood.components.apiserver.rules.evaluate import refusals
from lastgood.components.apiserver.rules.unreadable_keys import unreadable_keys
from lastgood.manifest.effective_config import EffectiveConfig
from tests.support.pki import Authority, write_token_key

PLAIN = EffectiveConfig({})
NEW, DROP = "new-encryption-key", "drop-encryption-key"


def provider(name):
    if name == "identity":
        return {"identity": {}}
    if name.startswith("kms"):
        return {"kms": {"apiVersion": "v2", "name": name, "endpoint": f"unix:///run/{name}.sock"}}
    return {
        "aescbc": {"keys": [{"name": name, "secret": base64.b64encode(name.encode().ljust(32)).decode()}]}
    }


def with_file(content):
    path = "/etc/lastgood/encryption.yaml"
    return EffectiveConfig({"encryption-provider-config": [path]}, {path: content.encode()})


def config(by_resource):
    entries = [
        {"resources": [resource], "providers": [provider(name) for name in names]}
        for resource, names in by_resource.items()
    ]
    return {
        "apiVersion": "apiserver.config.k8s.io/v1",
        "kind": "EncryptionConfiguration",
        "resources": entries,
    }


def encrypting(by_resource):
    return with_file(json.dumps(config(by_resource))) if by_resource else PLAIN


def secrets(*names):
    return encrypting({"secrets": names})


def record(server, *earlier):
    ledger = {line for started in (server, *earlier) for line in keys_of(started).writes}
    return KeyRecord(running=keys_of(server), ledger=sorted(ledger))


def refused(running, candidate, *, earlier=(), **others):
    fleet = {"cp1": record(running, *earlier)} | {name: record(server) for name, server in others.items()}
    return [refusal.entry.removesuffix(":x") for refusal in refusals(running, candidate, fleet, "x")]


@pytest.mark.parametrize(
    ("running", "candidate", "expected"),
    [
        (PLAIN, secrets("identity", "a"), []),
        (secrets("identity", "a"), secrets("a", "identity"), []),
        (secrets("identity", "a"), PLAIN, []),
        (secrets("a", "identity"), secrets("identity", "a"), []),
        (PLAIN, secrets("a", "identity"), [NEW]),
        (PLAIN, secrets("kms1", "identity"), [NEW]),
        (secrets("a", "identity"), PLAIN, [DROP]),
        (secrets("a"), secrets("identity", "a"), [NEW]),
        (secrets("a"), secrets("b"), [NEW, DROP]),
        (secrets("kms1"), secrets("kms1", "kms2"), []),
        (secrets("kms1"), secrets("kms2"), [NEW, DROP]),
        (secrets("a"), encrypting({"secrets": ["a"], "configmaps": ["a", "identity"]}), [NEW]),
        (secrets("a"), encrypting({"*.": ["a", "identity"]}), [NEW]),
        (secrets("a"), encrypting({"secrets": ["a"], "*.*": ["identity", "a"]}), []),
        (encrypting({"*.*": ["a"]}), secrets("a"), [NEW, DROP]),
        (encrypting({"*.apps": ["a"]}), encrypting({"deployments.apps": ["a"], "*.apps": ["a"]}), []),
        (encrypting({"*.*": ["a"]}), encrypting({"events": ["identity"], "*.*": ["a"]}), [NEW, DROP]),
    ],
)
def test_a_step_is_refused_if_either_side_could_not_read_the_other(running, candidate, expected):
    assert refused(running, candidate) == expected


def test_turning_encryption_on_at_once_is_refused_with_the_two_steps_and_the_entry():
    (refusal,) = refusals(PLAIN, secrets("a", "identity"), {"cp1": record(PLAIN)}, "5e1f")
    assert refusal.entry == "new-encryption-key:5e1f"
    for part in (
        "for secrets",
        "cp1 cannot read",
        "(1) add",
        "`identity: {}` first",
        "(2) move",
        refusal.entry,
    ):
        assert part in refusal.message


def test_a_key_is_not_written_until_every_node_can_read_it():
    staged = secrets("identity", "a")
    assert refused(staged, secrets("a", "identity"), cp2=staged) == []
    assert refused(staged, secrets("a", "identity"), cp2=PLAIN) == [NEW]
    assert refused(staged, secrets("a", "identity"), cp2=secrets("identity", "b")) == [NEW]


def test_a_key_that_only_a_failed_candidate_wrote_with_cannot_be_dropped():
    assert refused(secrets("identity", "a"), PLAIN, earlier=[secrets("a", "identity")]) == [DROP]


def test_a_retired_key_does_not_haunt_later_changes():
    history = [PLAIN, secrets("a", "identity")]
    assert refused(secrets("b", "a"), secrets("b"), earlier=history) == [DROP]
    assert refused(secrets("b"), secrets("b", "c"), earlier=history) == []


def test_a_node_that_joins_without_the_keys_may_be_given_them():
    assert refused(PLAIN, secrets("a", "identity"), cp2=secrets("a", "identity")) == []


def test_a_file_that_was_edited_in_place_is_judged_by_what_the_server_started_with():
    edited = secrets("b")
    found = refusals(edited, edited, {"cp1": record(secrets("a"))}, "x")
    assert [refusal.entry for refusal in found] == [f"{NEW}:x", f"{DROP}:x"]


@pytest.mark.parametrize(("old", "new"), [("name: a", "name: b"), ("aescbc", "aesgcm"), ("YSAg", "YiAg")])
def test_a_key_is_its_provider_its_name_and_its_secret(old, new):
    text = yaml.safe_dump(config({"secrets": ["a"]}))
    assert refused(with_file(text), with_file(text.replace(old, new))) == [NEW, DROP]


def test_every_spelling_that_the_server_takes_gives_the_same_keys():
    document = config({"secrets": ["a", "identity"]})
    text = yaml.safe_dump(document)
    for spelling in (
        json.dumps(document, indent="\t"),
        f"---\n{text}---\n",
        text.replace("name: a", "name:\ta"),
        text.replace("- identity: {}", "- identity: {}\n    kms: null"),
        text.replace("- secrets", "- secrets."),
    ):
        assert keys_of(with_file(spelling)) == keys_of(with_file(text)), spelling
    assert len(keys_of(with_file(text)).reads) == 3


@pytest.mark.parametrize("content", ["", "[", "resources: 3", "resources: [{}]", "resources: []", "\0"])
def test_a_file_that_the_server_will_refuse_is_left_for_preflight(content):
    assert refused(secrets("a"), with_file(content)) == []


def test_a_file_that_only_the_server_understands_is_refused_after_preflight():
    known, unknown = keys_of(secrets("a")), keys_of(with_file("!odd"))
    assert unreadable_keys(known, unknown, "x", []).entry == "unseen-keys:x"
    assert unreadable_keys(known, unknown, "x", ["unseen-keys:x"]) is None
    assert unreadable_keys(known, keys_of(PLAIN), "x", []) is None
    assert unreadable_keys(unknown, unknown, "x", []) is None


def test_keys_hold_neither_a_secret_nor_its_name():
    published = keys_of(secrets("marker", "kms-marker")).model_dump_json()
    assert "marker" not in published
    assert base64.b64encode(b"marker").decode() not in published


RESOURCES = ["secrets", "configmaps", "pods", "deployments.apps", "daemonsets.apps", "jobs.batch"]
layouts = st.dictionaries(
    st.sampled_from(["secrets", "configmaps", "deployments.apps", "*.", "*.apps", "*.*"]),
    st.lists(st.sampled_from(["identity", "a", "b", "kms1"]), min_size=1, max_size=4, unique=True),
    max_size=3,
)


def providers_for(layout, resource):
    """As the server looks them up."""
    choices = (resource, "*." + resource.partition(".")[2], "*.*")
    return next((layout[choice] for choice in choices if choice in layout), ["identity"])


@given(layouts, layouts)
def test_a_step_is_refused_exactly_when_some_resource_becomes_unreadable(old, new):
    def unreadable(writer, reader):
        return any(providers_for(writer, r)[0] not in providers_for(reader, r) for r in RESOURCES)

    expected = [NEW] * unreadable(new, old) + [DROP] * unreadable(old, new)
    assert refused(encrypting(old), encrypting(new)) == expected


@given(st.lists(st.tuples(layouts, st.booleans()), max_size=12))
def test_whatever_is_let_through_and_whichever_trials_fail_all_data_stays_readable(trials):
    running, started = {}, [{}]
    for candidate, succeeds in trials:
        # Random layouts are seldom safe, so each is also tried with today's providers behind its own.
        widened = {p: list(dict.fromkeys(providers_for(running, p) + keys)) for p, keys in candidate.items()}
        for layout in (running | widened, candidate):
            if not refused(encrypting(running), encrypting(layout), earlier=map(encrypting, started)):
                started.append(layout)
                running = layout if succeeds else running
        for resource in RESOURCES:
            assert {providers_for(s, resource)[0] for s in started} <= set(providers_for(running, resource))


@pytest.fixture(scope="module")
def signing(tmp_path_factory):
    folder = tmp_path_factory.mktemp("keys")
    write_token_key(folder, "old")
    write_token_key(folder, "new")
    Authority(folder, "ca")
    files = {path.name: path.read_bytes() for path in folder.iterdir()}
    files["both.pub"] = files["old.pub"] + b"a comment\n" + files["new.pub"]
    return lambda key, *accepted: EffectiveConfig(
        {"service-account-signing-key-file": [key], "service-account-key-file": list(accepted)}, files
    )


@pytest.mark.parametrize(
    ("running", "candidate", "expected"),
    [
        (["old.key", "old.pub"], ["old.key", "old.pub", "new.pub"], []),
        (["old.key", "both.pub"], ["new.key", "new.key", "old.key"], []),
        (["ca.key", "ca.key"], ["ca.key", "ca.crt"], []),
        (["old.key", "old.pub"], ["new.key", "both.pub"], ["new-token-key"]),
        (["old.key", "both.pub"], ["new.key", "old.pub"], ["new-token-key"]),
        (["old.key", "both.pub"], ["new.key", "new.pub"], ["drop-token-key"]),
        (["old.key", "old.pub"], ["absent.key", "old.pub"], []),
        (["unseen.key", "old.pub"], ["new.key", "new.pub"], ["unseen-keys"]),
    ],
)
def test_a_token_key_is_accepted_before_it_signs_and_after(signing, running, candidate, expected):
    assert refused(signing(*running), signing(*candidate)) == expected


def issuing(issuers, audiences=""):
    return EffectiveConfig({"service-account-issuer": issuers.split(), "api-audiences": [audiences]})


@pytest.mark.parametrize(
    ("running", "candidate", "expected"),
    [
        (issuing("old"), issuing("old new"), []),
        (issuing("old new"), issuing("old"), []),
        (issuing("old new"), issuing("new old"), []),
        (issuing("old"), issuing("old", "old,vault"), []),
        (issuing("old"), issuing("new old"), ["new-issuer"]),
        (issuing("old new"), issuing("new"), ["drop-issuer"]),
        (issuing("old"), issuing("old", "vault"), ["new-issuer", "drop-issuer"]),
    ],
)
def test_issuers_and_the_audiences_that_follow_them_change_in_steps(running, candidate, expected):
    assert refused(running, candidate) == expected
