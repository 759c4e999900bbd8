"""The names of spec.certSANs, as people type them."""

import pytest

from lastgood.api.config import ConfigSpec
from lastgood.manifest.server_names import NameChange
from lastgood.rollout.resolve import Invalid, resolve


def resolved(*names):
    return resolve(ConfigSpec.model_validate({"certSANs": names}), {}, "")


@pytest.mark.parametrize(
    ("typed", "clean"),
    [
        ([" API.Example.com.\n", "api.example.com"], ["api.example.com"]),
        (["[2001:DB8:0::7]"], ["2001:db8::7"]),
        (["::ffff:203.0.113.7"], ["203.0.113.7"]),
        (["b", "*.a.example"], ["*.a.example", "b"]),
    ],
)
def test_another_spelling_is_the_same_revision(typed, clean):
    assert (resolved(*typed).snapshot.cert_sans, resolved(*typed).digest) == (clean, resolved(*clean).digest)


@pytest.mark.parametrize(
    "typed",
    [
        *(
            "",
            "https://api.example.com",
            "api.example.com:6443",
            "a.example,b.example",
            "a b",
            "my_host",
            "a.*.b",
        ),
        *(
            "10.0.0.0/24",
            "10.0.0.256",
            "010.0.0.1",
            "fe80::1%eth0",
            "b\u00fccher.example",
            "a" * 64,
            "$(X)",
            "a\0",
        ),
        "\u212aube.example",
    ],
)
def test_what_kubeadm_would_leave_out_is_refused_with_its_place(typed):
    found = resolved("fine.example", typed)
    assert (type(found), found.message.startswith("spec.certSANs[1] is")) == (Invalid, True)


def test_only_a_name_that_a_client_would_lose_is_kept():
    added = frozenset({"*.example.com", "api.example.com", "old.example.org", "203.0.113.7"})
    change = NameChange(added | {"cp"}, added, frozenset({"*.example.com"}))
    dialled = ["api.example.com", "203.0.113.7", "never.example.net", "cp"]
    assert (change.lost(dialled), change.keeping(dialled).dropped) == (
        ["203.0.113.7"],
        {"api.example.com", "old.example.org"},
    )
