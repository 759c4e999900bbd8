"""No false alarms: every example, and the settings of five distributions, end Ready.

All of it runs beside webhooks and an aggregated API that were already broken. Each spec follows the one
before it, so what a spec adds is also taken away again.
"""

import json

import pytest

from e2e.kubeadm import example, give_keys
from e2e.risks import empty_the_spec, entries, risks
from e2e.test_keys import replace_tokens, rewrite_secrets, step
from testbed import NAMESPACE, PROJECT, QUICKEST
from testbed.registry import address_towards, registry
from tests.components.apiserver.faults.good_sets import GOOD_SETS, TRUE_WARNINGS, encrypts
from tests.support.already_broken import BROKEN
from tests.support.token_endpoint import SECRET, TokenEndpoint

pytestmark = pytest.mark.faults

NEEDS_MINOR_VERSION = {"feature-gate": 34, "admission-from-manifests": 36}
NODES_AUTHORITIES = "/etc/ssl/certs/ca-certificates.crt"
LOGS_IN = "declared-checks"


@pytest.fixture
def neglected(one_node):
    """Return the cluster, with webhooks and an aggregated API that nothing serves."""
    one_node.apply(*BROKEN)
    yield one_node
    if not one_node.spoiled:
        objects = json.dumps({"apiVersion": "v1", "kind": "List", "items": BROKEN})
        one_node.kubectl("delete", "--filename=-", stdin=objects)


@pytest.fixture
def issuer(one_node, tmp_path):
    """Return an issuer that the node trusts as it would a public one, with its client's Secret in place."""
    node = one_node.node
    metadata = {"name": "probe", "namespace": NAMESPACE, "labels": {"lastgood.dev/checks": "true"}}
    one_node.apply(
        {"apiVersion": "v1", "kind": "Secret", "metadata": metadata, "stringData": {"secret": SECRET}}
    )
    with TokenEndpoint(tmp_path, address_towards(node)) as running:
        authorities = node.read(NODES_AUTHORITIES)
        node.write(NODES_AUTHORITIES, authorities + running.ca.cert.read_text(), 0o644)
        yield running
        node.write(NODES_AUTHORITIES, authorities, 0o644)


def with_issuer(spec, url):
    text = json.dumps(spec)
    return json.loads(text.replace("https://login.example.com", url).replace("https://sso.example", url))


def warnings_after(cluster, name, spec):
    """Roll a spec out, and return the reasons of its warnings."""
    print("rolling out", name)  # shown if this one fails
    server = cluster.node.server()
    status = cluster.roll_out(spec)
    assert cluster.node.server() != server
    return {warning.reason for warning in status.warnings}


def test_each_example_ends_ready_with_no_warning(neglected, issuer):
    minor = int(neglected.read("/version")["minor"])
    names = {file.stem for file in (PROJECT / "examples").glob("*.yaml")}
    # Once its check has logged in, the issuer is in use, and the next example could not drop it.
    for name in [*sorted(names - {LOGS_IN}), LOGS_IN]:
        if minor >= NEEDS_MINOR_VERSION.get(name, 0):
            spec = with_issuer(example(f"{name}.yaml"), issuer.url)
            assert warnings_after(neglected, name, spec) == set()
    assert issuer.issued
    empty_the_spec(neglected)


def test_each_distributions_settings_end_ready(neglected, tmp_path):
    neglected.spoiled = True
    give_keys(neglected, tmp_path)
    neglected.exempt_storage_from_pod_security()
    plain = {name: spec for name, spec in GOOD_SETS.items() if not encrypts(spec)}
    first_key = example("encryption/1-add-key.yaml") | {"rollout": QUICKEST}

    from_the_last_set = set()  # a set that changed pods changes them back when it is taken away
    with registry(neglected) as images:
        for name, spec in (plain | {"the first key": first_key} | GOOD_SETS).items():
            true_warnings = TRUE_WARNINGS.get(name, set())
            assert warnings_after(neglected, name, spec) <= true_warnings | from_the_last_set
            from_the_last_set = true_warnings & {"PodsChanged"}
            if "AlwaysPullImages" in spec["args"].get("enable-admission-plugins", ""):
                replace_tokens(neglected)
                assert images.pulled


def test_each_step_of_the_key_examples_ends_ready(neglected, tmp_path):
    neglected.spoiled = True
    give_keys(neglected, tmp_path)
    for number in range(1, 7):
        spec = step(number) | {"rollout": QUICKEST}
        if number in (3, 6):  # these retire a key, which their comments say how to prepare and accept
            rewrite_secrets(neglected)
            replace_tokens(neglected)
            refusal = neglected.stall(spec)
            assert all(risk.startswith("drop-") for risk in risks(refusal))
            spec["acceptRisks"] = entries(refusal)
        assert warnings_after(neglected, f"step {number}", spec) == set()
