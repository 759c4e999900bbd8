"""`check --offline` on files as people save them."""

import codecs
import json
import textwrap
import tracemalloc

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st
from typer.testing import CliRunner

from lastgood.api.components import API_SERVER, CONTROLLER_MANAGER, SCHEDULER
from lastgood.cli.main import app
from lastgood.cli.specfile import loader
from tests.cli.stage import API, document
from tests.support.cluster import ROOT

HEAD = "apiVersion: lastgood.dev/v1alpha1\nkind: APIServerConfig\nmetadata: {name: cluster}\nspec:\n"
CLEAN = (
    HEAD + "  args:\n    profiling: false\n    v: 2\n  files:\n    a.txt:\n      content: |\n        é 🙂\n"
)
SPEC = {"args": {"profiling": False, "v": 2}, "files": {"a.txt": {"content": "é 🙂\n"}}}


def parse(content):
    return loader.parse("f", content if isinstance(content, bytes) else content.encode())


def with_spec(text):
    """The text begins on line 5."""
    return HEAD + textwrap.indent(text, "  ")


SAVED = {
    "clean": CLEAN,
    "byte-order mark": codecs.BOM_UTF8 + CLEAN.encode(),
    "UTF-16, as PowerShell redirects": CLEAN.replace("\n", "\r\n").encode("utf-16"),
    "UTF-32": CLEAN.encode("utf-32"),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "comments": "# ours\n" + CLEAN.replace("v: 2", "v: 2\t# chatty"),
    "several documents": f"---\n# none\n---\nkind: Namespace\n---\n{CLEAN}---\n",
    "a List": yaml.safe_dump({"kind": "List", "items": [document(SPEC)]}),
    "JSON with tabs": json.dumps(document(SPEC), indent="\t"),
    "JSON on one line": json.dumps(document(SPEC), separators=(",", ":")),
    "JSON after JSON, as jq prints": '{"kind": "Namespace"}\n' + json.dumps(document(SPEC), indent=2),
    "joined files with byte-order marks": f"\ufeffkind: Namespace\n---\n\ufeff{CLEAN}",
    "False": CLEAN.replace("false", "False"),
    "no": CLEAN.replace("false", "no"),
    "empty fields": CLEAN + "  env:\n  rollout:\n",
    "a merge": CLEAN.replace("v: 2", "<<: {v: 2, profiling: true}"),
    "from kubectl get": yaml.safe_dump(document(SPEC) | {"status": {"later": 1}}),
}


@pytest.mark.parametrize("content", SAVED.values(), ids=SAVED)
def test_a_file_reads_the_same_however_it_was_saved(content):
    file = parse(content)

    assert file.mistakes == []
    assert file.specs[API_SERVER].model_dump(mode="json", exclude_defaults=True) == SPEC


BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(50))
WRONG = [
    (with_spec("arg: {v: 2}"), 5, 'spec has no field "arg"; did you mean "args"?'),
    (with_spec("extraArgs: {v: 2}"), 5, 'did you mean "args"?'),
    (with_spec("remove_args: []"), 5, 'did you mean "removeArgs"?'),
    (with_spec("paused: true"), 5, 'did you mean "rollout.paused"?'),
    (with_spec("args:\naudit-log-maxage: 3"), 6, "a flag belongs under args"),
    (with_spec("hostMounts:\n- path: /a\n  readonly: false"), 7, 'did you mean "readOnly"?'),
    (with_spec("hostMounts:\n- path: /a\n- path: a/b"), 7, "must be an absolute path"),
    (with_spec("hostMounts:\n- path: /a\n- path: /a/"), 7, "repeats spec.hostMounts[0].path"),
    (with_spec("hostMounts:\n- readOnly: true"), 6, "needs path"),
    (with_spec("rollout:\n  standIn: auto"), 6, 'did you mean "Auto"?'),
    (with_spec("rollout:\n  soakSeconds: 10s"), 6, "no quotes and no unit"),
    (with_spec("rollout:\n  soakSeconds: 3601"), 6, "at most 3600"),
    (with_spec("args:\n- --v=2"), 5, "spec.args is a list, and must be a map"),
    (with_spec("args:\n  v: 2\n  emulated-version: 1.30"), 7, "quote it"),
    (with_spec("args:\n  v: 2\n  --v: 3"), 7, "is the same flag as"),
    (with_spec("args:\n  v: 2\n  v: 3"), 7, '"v" is also on line 6'),
    (with_spec("args:\n  profiling:"), 6, "has no value"),
    (with_spec("nodeOverrides:\n- args:\n    a:\n    - 1\n    - 1.5"), 9, "quote it"),
    (
        with_spec("args:\n  f: /etc/lastgood/audit.yml\nfiles: {audit.yaml: {content: a}}"),
        6,
        'mean "audit.yaml"?',
    ),
    (with_spec("files:\n  ../a: {content: a}"), 6, "is not a file name"),
    (with_spec("files:\n  a/b: {content: a}\n  a: {content: a}"), 7, "is both a file and the folder"),
    (
        with_spec("args:\n  f: /etc/lastgood/audit/policy.yml\nfiles: {audit/policy.yaml: {content: a}}"),
        6,
        'mean "audit/policy.yaml"?',
    ),
    (with_spec("files:\n  a: {content: a, hostPath: /a}"), 6, "exactly one of"),
    (with_spec("resources:\n  requests:\n    cpu: 0.5"), 7, "quote it"),
    (with_spec("resources:\n  limits:\n    memory: 2GB"), 7, "must match"),
    (with_spec("args: {{ .Values.args }}"), 5, "a template"),
    (with_spec("args:\n  a: *.example.com"), 6, "not valid YAML"),
    (with_spec("args:\n  a: !!python/name:os.system x"), 6, "a YAML tag"),
    (with_spec('args:\n  a: "open\n  b: c'), 7, "that begins on line 6"),
    (with_spec(f"files:\n  a: {{content: {'x' * 2**20}y}}"), 5, "the limit is 1 MiB"),
    (CLEAN.replace("apiVersion: ", "apiVersion:\xa0"), 1, "no-break space"),
    (f"```yaml\n{CLEAN}```\n", 1, "Markdown fence"),
    ("// ours\n" + json.dumps(document(SPEC), indent=2), 1, "this kind of comment"),
    (with_spec("args: {v: .inf}"), 5, "quote it"),
    (HEAD + "\targs: {}", 5, "indented with a tab"),
    (HEAD + "\xa0\xa0args: {}", 5, "no-break space"),
    (CLEAN.replace("name: cluster", "name: mine"), 3, 'must be "cluster"'),
    (CLEAN.replace("APIServerConfig", "ApiServerConfig"), 2, 'did you mean "APIServerConfig"?'),
    (CLEAN.replace("v1alpha1", "v1"), 1, "apiVersion must be"),
    (f"{CLEAN}---\n{CLEAN}", 13, "a second APIServerConfig"),
    (CLEAN.replace("🙂", "").encode("latin-1"), 11, "save the file as UTF-8"),
    (CLEAN.encode("utf-16-le"), 11, "save the file as UTF-8"),
    ("", 1, "no document has"),
    ("[" * 100 + "]" * 100, 1, "levels deep"),
    ("[" * 2**20, 1, "nest"),
    (BOMB, 15, "with its aliases expanded"),
    (
        with_spec(f"args:\n  a: &a {'x' * 2**20}\n  b: [{'*a,' * 90_000}]"),
        7,
        "MiB, with its aliases expanded",
    ),
    (json.dumps(document({"args": {"v": float("nan")}}), indent=1), 9, "JSON has no number NaN"),
    (json.dumps(document({"args": {"v": float("-inf")}})), 1, "JSON has no number -Infinity"),
    ("a: &a [*a]", 1, "no anchor"),
    ("#" * (2**22 + 1), 1, "larger than 4 MiB"),
]


@pytest.mark.parametrize(("content", "line", "message"), WRONG, ids=[case[2] for case in WRONG])
def test_a_mistake_is_named_with_its_line(content, line, message):
    (mistake,) = parse(content).mistakes

    assert (mistake.line, message in mistake.message) == (line, True), mistake


def of_kind(kind, text):
    """The text begins on line 6."""
    return "---\n" + with_spec(text).replace("APIServerConfig", kind)


SCHEDULER_CONFIG = of_kind("SchedulerConfig", "args: {v: 3}\n")
ALL_THREE = SCHEDULER_CONFIG + of_kind("ControllerManagerConfig", "args: {v: 4}\n") + f"---\n{CLEAN}"
WRONG_KINDS = [
    (of_kind("SchedulerConfig", "checks: []"), 6, "spec.checks applies only to kube-apiserver"),
    (of_kind("SchedulerConfig", "rollout:\n  standIn: Never"), 7, "standIn applies only to kube-apiserver"),
    (
        of_kind("ControllerManagerConfig", "rollout:\n  drainSeconds: 1"),
        7,
        "from the ControllerManagerConfig",
    ),
    (of_kind("SchedulerConfig", "args: {config: /etc/lastgood/a}"), 6, "not in spec.files"),
    (of_kind("KubeSchedulerConfig", ""), 3, 'did you mean "SchedulerConfig"?'),
    (of_kind("ControllerConfig", "") + SCHEDULER_CONFIG, 3, 'did you mean "ControllerManagerConfig"?'),
    (of_kind("ShedulerConfig", "") + f"---\n{CLEAN}", 3, 'did you mean "SchedulerConfig"?'),
    (SCHEDULER_CONFIG * 2, 8, "a second SchedulerConfig"),
    (ALL_THREE.replace("v1alpha1", "v1", 1), 2, "apiVersion must be"),
]


@pytest.mark.parametrize(("content", "line", "message"), WRONG_KINDS, ids=[case[2] for case in WRONG_KINDS])
def test_each_kind_is_held_to_its_own_schema(content, line, message):
    (mistake,) = parse(content).mistakes

    assert (mistake.line, message in mistake.message) == (line, True), mistake


def test_a_file_may_hold_all_three_kinds_and_the_mistakes_of_each_are_named():
    assert list(parse(ALL_THREE).specs) == [API_SERVER, CONTROLLER_MANAGER, SCHEDULER]
    assert [mistake.line for mistake in parse(ALL_THREE.replace("args:", "arg:")).mistakes] == [6, 12, 18]


@pytest.mark.parametrize(
    "other",
    [
        "apiVersion: kubescheduler.config.k8s.io/v1\nkind: KubeSchedulerConfiguration",
        "apiVersion: v1\nkind: Config",
        "apiVersion: lastgood.dev/v1alpha1\nkind: ControllerManagerNode",
    ],
)
def test_a_document_whose_kind_only_resembles_a_config_is_ignored(other):
    assert parse(f"{CLEAN}---\n{other}") == parse(CLEAN)


def test_a_component_selects_its_config_and_must_have_one():
    def check(content, *words):
        result = CliRunner().invoke(app, ["check", "--offline", "-f-", *words], input=content)
        return result.exit_code, result.stdout

    broken_elsewhere = ALL_THREE.replace("args: {v: 4}", "arg: {}")
    assert check(broken_elsewhere, "-c", "kube-scheduler") == (0, "<stdin>: valid\n")
    assert check(CLEAN, "-c", "scheduler") == (3, "<stdin>:1: no document has `kind: SchedulerConfig`\n")


def test_the_json_report_has_more_keys_only_for_the_other_components():
    def report(content):
        return json.loads(
            CliRunner().invoke(app, ["check", "--offline", "-f-", "-ojson"], input=content).stdout
        )

    alone = {"passed": True, "mistakes": [], "nodes": [], "spec": SPEC}
    manager = {"component": "kube-controller-manager", "spec": {"args": {"v": 4}}}
    scheduler = {"component": "kube-scheduler", "spec": {"args": {"v": 3}}}
    assert report(CLEAN) == alone
    assert report(SCHEDULER_CONFIG) == alone | scheduler
    assert report(ALL_THREE) == alone | {"components": [manager, scheduler]}


@pytest.mark.parametrize("words", [["check", "--image=a:b"], ["diff", "2"]])
def test_an_image_or_a_revision_needs_a_component_if_the_file_has_several(tmp_path, words):
    env = {"KUBECONFIG": str(tmp_path / "none")}
    result = CliRunner().invoke(app, [*words, "-f-"], input=ALL_THREE, env=env)

    assert (result.exit_code, "add --component" in result.stderr) == (2, True)


def test_json_keeps_the_characters_that_only_yaml_takes_for_line_breaks():
    spec = {"args": {"v": "a\x85b\u2028 c"}}

    assert parse(json.dumps(document(spec), ensure_ascii=False)).specs[API_SERVER].args == spec["args"]


def test_a_long_key_is_not_copied_for_each_value_under_it():
    content = with_spec(f"args:\n  a:\n    ? {'x' * 2**18}\n    : [{'1,' * 2000}]")

    tracemalloc.start()
    try:
        mistakes = parse(content).mistakes
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()

    assert 'spec.args["a"] is a map' in mistakes[-1].message
    assert peak < 50 * 2**20


def test_a_secret_in_the_same_file_is_used_and_never_quoted():
    config = with_spec("files:\n  a: {secretKeyRef: {name: s, key: k}}\n")
    secret = "---\nkind: Secret\nmetadata: {name: s}\nstringData: {%s: hunter2}\n"

    assert list(parse(config + secret % "k").included.values()) == [{"k": b"hunter2"}]
    for wrong in (secret % "other", secret % "k: [", secret.replace("stringData", "data") % "k"):
        (mistake,) = parse(config + wrong).mistakes
        assert "hunter2" not in mistake.message


@pytest.mark.parametrize("path", sorted((ROOT / "examples").rglob("*.yaml")), ids=lambda path: path.name)
def test_every_example_is_valid(path):
    result = CliRunner().invoke(app, ["check", "--offline", "-f", str(path)])

    assert (result.exit_code, result.stdout) == (0, f"{path}: valid\n")


def test_mistakes_exit_with_3_and_a_missing_file_with_1(tmp_path):
    found = CliRunner().invoke(app, ["check", "--offline", "-f-", "-ojson"], input=with_spec("arg: {}"))
    missing = CliRunner().invoke(app, ["check", "--offline", "-f", str(tmp_path / "none")])

    assert (found.exit_code, json.loads(found.stdout)["mistakes"][0]["line"]) == (3, 5)
    assert (missing.exit_code, "No such file" in missing.stderr) == (1, True)


WORDS = st.sampled_from(
    "spec args files env rollout standIn hostMounts path content nodeOverrides metadata name kind items "  # noqa: SIM905
    "resources limits secretKeyRef key List /a".split()
)
ANYTHING = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=4) | WORDS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORDS, inner, max_size=3),
    max_leaves=8,
)


@given(st.dictionaries(WORDS, ANYTHING, max_size=3), st.dictionaries(WORDS, ANYTHING, max_size=1))
def test_no_document_gets_a_traceback(spec, root):
    text = yaml.safe_dump(document(spec) | root)

    assert all(1 <= mistake.line <= text.count("\n") for mistake in parse(text).mistakes)


@pytest.mark.slow
def test_the_verdicts_and_values_are_those_of_kubectl_and_the_api(cluster):
    server = cluster.server()
    server.install_crds()

    def apply(text):
        return server.kubectl("apply", "--server-side", "--dry-run=server", "-ojson", "-f-", stdin=text)

    words = "y N on Off ~ 010 0o10 08 0x1F 1_000 +1 1:30 1e3 .5 2026-01-01 = 1.2.3 0b11 _1 !!str\t1 '1'"
    text = with_spec("args:\n" + "".join(f"  f{n}: {word}\n" for n, word in enumerate(words.split(" "))))
    assert parse(text).specs[API_SERVER].args == json.loads(apply(text).stdout)["spec"]["args"]
    assert not server.api.get(f"{API}/apiserverconfigs")["items"]

    for content, _, message in WRONG:
        # What gets as far as a spec is for the operator to refuse, and the API takes it.
        if isinstance(content, str) and content.startswith(HEAD[:40]) and len(content) < 1000:
            is_a_spec = bool(parse(content).specs)
            kubectl_is_lax = message in ('"v" is also on line 6', "a YAML tag", "a second APIServerConfig")
            assert (apply(content).returncode == 0) == (is_a_spec or kubectl_is_lax), message
