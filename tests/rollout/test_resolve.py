"""From a spec to the input of a revision."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lastgood.api.config import ConfigSpec
from lastgood.rollout import history
from lastgood.rollout.changes import describe
from lastgood.rollout.resolve import MAX_FILES_BYTES, Input, Invalid, Source, resolve

FOUND = {Source("Secret", "s"): {"k": b"hush"}, Source("ConfigMap", "c"): {"k": b"\xff"}}
VALUES = st.recursive(st.none() | st.floats() | st.integers(), st.lists, max_leaves=3)


def resolved(spec, found=FOUND):
    return resolve(ConfigSpec.model_validate(spec), found, "ns")


def mounts(*paths):
    return {"hostMounts": [{"path": path} for path in paths]}


def file(source, name, key):
    return {"files": {"f": {source: {"name": name, "key": key}}}}


@pytest.mark.parametrize(
    ("spec", "words"),
    [
        ({"args": {"a": 1.3}}, 'spec.args["a"] is an unquoted decimal, which YAML has read as 1.3; quote it'),
        ({"args": {"a": ["x", 1.3]}}, 'spec.args["a"][1] is an unquoted decimal'),
        ({"env": {"A": 0.5}}, 'spec.env["A"] is an unquoted decimal'),
        ({"nodeOverrides": [{}, {"args": {"a": 0.5}}]}, 'spec.nodeOverrides[1].args["a"] is an unquoted'),
        ({"args": {"a": None}}, "list the flag in removeArgs"),
        ({"args": {"a": []}}, 'spec.args["a"] has no value'),
        ({"args": {"a": [None]}}, 'spec.args["a"][0] has no value'),
        ({"args": {"a": {"b": True}}}, 'spec.args["a"] is a map'),
        ({"args": {"a": [["b"]]}}, 'spec.args["a"][0] is a list'),
        ({"env": {"A": ["b"]}}, 'spec.env["A"] is a list'),
        ({"args": {"a": "b\0"}}, "NUL"),
        ({"env": {"A": "\0"}}, "NUL"),
        ({"args": {"a=b": ""}}, 'spec.args["a=b"] has "="'),
        ({"removeArgs": ["--a=b"]}, 'spec.removeArgs[0] has "="'),
        *(({"args": {name: 1}}, "not the name of a flag") for name in ("", "--", "-v", "---v", "a b", "a\n")),
        ({"args": {"--a-b": 1, "a_b": 1}}, 'spec.args["a_b"] is the same flag as "--a-b"'),
        *(({"env": {name: 1}}, "not the name of a variable") for name in ("", "A=B", "1A", "A B")),
        (mounts("var"), "spec.hostMounts[0].path"),
        (mounts("/a/../b"), 'no ".."'),
        (mounts("/a", "//a/./"), "spec.hostMounts[1].path repeats spec.hostMounts[0]"),
        *(
            (mounts(path), "overlaps /etc/lastgood")
            for path in ("/", "//etc", "/etc/lastgood/", "/etc/lastgood/a")
        ),
        (
            file("secretKeyRef", "c", "k"),
            'spec.files["f"] refers to Secret "c", which is not in namespace ns',
        ),
        (file("configMapKeyRef", "c", "x"), 'has no key "x"; add it, or use one that it has (k)'),
        ({"args": {"a": "x" * 200_000}}, "move long values to spec.files"),
        ({"args": {f"a{n}": None for n in range(200)}}, "and 194 more"),
    ],
)
def test_a_problem_is_named_with_its_field(spec, words):
    assert words in resolved(spec).message


def test_files_may_fill_one_secret_and_no_more():
    spec = {"files": {"a": {"content": "é" * (MAX_FILES_BYTES // 2)}}}
    assert isinstance(resolved(spec), Input)
    spec["files"] |= file("configMapKeyRef", "c", "k")["files"]
    assert "1048577 bytes" in resolved(spec).message


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ({"args": {"--v": "4"}}, {"args": {"v": 4}}),
        ({"args": {"a_b": ["true"]}}, {"args": {"a-b": True}}),
        ({"removeArgs": ["b", "--a", "a"]}, {"removeArgs": ["a", "b"]}),
        ({"env": {"A": 1}}, {"env": {"A": "1"}}),
        ({"resources": {"limits": {"cpu": 1}}}, {"resources": {"limits": {"cpu": "1"}}}),
        (mounts("/b/", "//a"), mounts("/a", "/b")),
        ({"nodeOverrides": [{"args": {"--v": 4}}]}, {"nodeOverrides": [{"args": {"v": "4"}}]}),
        ({"rollout": {"paused": True}, "acceptRisks": ["a"], "revisionHistoryLimit": 1}, {}),
    ],
)
def test_equal_meanings_have_equal_digests(one, other):
    assert resolved(one).digest == resolved(other).digest


def test_an_empty_spec_is_the_adopted_revision():
    assert resolved({"args": {}, "resources": {"limits": {}}}).digest == history.adopted().digest


def test_the_order_of_a_repeated_flag_counts():
    assert resolved({"args": {"a": [1, 2]}}).digest != resolved({"args": {"a": [2, 1]}}).digest


@given(st.text(st.characters(codec="utf-8", exclude_characters="\0")) | st.sampled_from(["a\nb", "$(X)"]))
def test_text_is_carried_literally(text):
    wanted = resolved({"args": {"a": text}, "env": {"A": text}, "files": {"f": {"content": text}}})
    assert (wanted.snapshot.args, wanted.snapshot.env) == ({"a": text}, {"A": text})
    assert wanted.contents == {"f": text.encode()}


@given(st.dictionaries(st.text(max_size=3), VALUES, max_size=3))
def test_any_args_are_refused_or_come_out_as_text(args):
    wanted = resolved({"args": args})
    if not isinstance(wanted, Invalid):
        assert len(wanted.snapshot.args) == len(args)
        assert all(isinstance(part, str) for value in wanted.snapshot.args.values() for part in value)


def test_only_secrets_and_host_files_are_secret():
    files = {"s": {"secretKeyRef": {"name": "s", "key": "k"}}, "h": {"hostPath": "/h"}, "c": {"content": ""}}
    wanted = resolved({"files": files})
    assert {name for name, each in wanted.snapshot.files.items() if each.secret} == {"s", "h"}
    assert wanted.contents == {"s": b"hush", "c": b""}


def test_a_reason_tells_names_and_no_content():
    source = file("secretKeyRef", "s", "k")
    old = resolved({"args": {"a": 1, "b": 1}} | source)
    new = resolved({"args": {"a": 2, "foo": 1}} | source, {Source("Secret", "s"): {"k": b"other"}})
    assert describe(old, new) == "changed --a, added --foo, changed file f, removed --b"
