"""The decisions behind the checks of admission."""

from pathlib import PurePosixPath

import pytest

from lastgood.api.settings import HostMount
from lastgood.checks.admission import AdmissionRound, AdmittedTemplate, PodNeeds, Workload
from lastgood.checks.results import CheckResults, RegressionKind, find_regression
from lastgood.components.apiserver.admission import workloads
from lastgood.components.apiserver.admission.findings import Findings
from lastgood.components.apiserver.admission.pull_pods import PullState, pull_pod, result_of
from lastgood.components.apiserver.admission.scheduling import Node, needs_of, new_obstacle
from lastgood.components.apiserver.admission.settings import admission_settings
from lastgood.manifest.change import Change
from lastgood.manifest.effective_config import EffectiveConfig
from lastgood.manifest.overlay import Overlay, render
from tests.manifest.samples import base

ADMISSION_FILE = {"admission-control-config-file": ["/etc/lastgood/admission.yaml"]}
MASTER = {"key": "master", "effect": "NoSchedule"}
CORDONED = {"key": "node.kubernetes.io/unschedulable", "effect": "NoSchedule"}
NODES = [
    Node.of(
        {
            "metadata": {"name": name, "labels": labels},
            "spec": {"taints": [taint]},
            "status": {"allocatable": {"memory": "4Gi"}},
        }
    )
    for name, labels, taint in [
        ("cp", {"role": "cp"}, MASTER),
        ("w", {"role": "worker", "cores": "8"}, CORDONED),
    ]
]
TOLERANT = {"tolerations": [{"operator": "Exists"}]}


@pytest.mark.parametrize(
    ("old", "new", "settings"),
    [
        (
            Overlay(),
            Overlay(flags={"event-ttl": ["2h"], "audit-log-path": ["-"]}, files=["a"], force="x"),
            [],
        ),
        (Overlay(), Overlay(host_mounts=[HostMount(path="/var/log/audit", read_only=False)]), []),
        (Overlay(), Overlay(host_mounts=[HostMount(path="/etc/cas")]), ["spec.hostMounts"]),
        (Overlay(), Overlay(flags={"a-flag-of-the-future": ["1"]}), ["--a-flag-of-the-future"]),
        (Overlay(env={"NO_PROXY": ".svc"}), Overlay(), ["the variable NO_PROXY"]),
        (Overlay(flags=ADMISSION_FILE), Overlay(flags=ADMISSION_FILE), ["--admission-control-config-file"]),
    ],
)
def test_admission_is_checked_unless_the_change_is_known_to_be_unrelated(old, new, settings):
    running, candidate = (render(base(), each, PurePosixPath(f"/{n}")) for n, each in enumerate((old, new)))
    change = Change(running, EffectiveConfig(running.flags), candidate, EffectiveConfig(candidate.flags))
    assert admission_settings(change) == settings


def affinity(key, operator, *values):
    terms = [{"matchExpressions": [{"key": key, "operator": operator, "values": list(values)}]}]
    return {
        "affinity": {
            "nodeAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": {"nodeSelectorTerms": terms}}
        }
    }


def requesting(memory):
    return {"containers": [{"resources": {"requests": {"memory": memory}}}]}


@pytest.mark.parametrize(
    ("template", "added", "needs_each", "obstacle"),
    [
        ({}, {"nodeSelector": {"role": "worker"}}, False, ""),
        ({}, {"nodeSelector": {"role": "cp"}}, False, "the node selector role=cp"),
        (TOLERANT, {"nodeSelector": {"role": "worker"}}, False, ""),
        (TOLERANT, {"nodeSelector": {"role": "worker"}}, True, "the node selector role=worker"),
        ({}, {"nodeSelector": {"role": "worker"}}, True, ""),
        ({"nodeName": "cp"}, {"nodeSelector": {"role": "worker"}}, False, "the node selector role=worker"),
        (affinity("gpu", "Exists"), {"nodeSelector": {"a": "b"}}, False, ""),
        ({}, affinity("cores", "Gt", "4"), False, ""),
        ({}, affinity("cores", "Gt", "8"), False, "the required node affinity for cores"),
        (TOLERANT, {"tolerations": []}, True, "the lack of a toleration for master:NoSchedule"),
        ({}, requesting("4Gi"), False, ""),
        ({}, requesting("5Gi"), False, "a request for more memory than a node has"),
    ],
)
def test_a_pod_is_stranded_only_if_it_could_run_before(template, added, needs_each, obstacle):
    before, after = (needs_of({"spec": {"containers": []} | template | more}) for more in ({}, added))
    assert new_obstacle(before, after, NODES, needs_each=needs_each) == obstacle


def test_the_sample_is_bounded_and_spread_over_namespaces():
    spaces = ["a", "b", "kube-system", "z"]
    found = [
        Workload(kind="Deployment", namespace=space, name=f"d{n}") for space in spaces for n in range(99)
    ]
    chosen = [each.namespace for each in workloads.choose(found, "own")]
    assert chosen == ["own"] * 2 + ["kube-system"] * 20 + (["a", "b", "z"] * 7)[:20]


@pytest.mark.parametrize(
    ("reason", "message", "state"),
    [
        ("ContainerCreating", "", PullState.PENDING),
        ("CreateContainerConfigError", "configmap not found", PullState.PULLED),
        ("ErrImagePull", 'Get "https://registry.example/blob?signature=abc": EOF', PullState.FAILED),
        ("ImagePullBackOff", "Back-off pulling image: ErrImagePull: not found", PullState.FAILED),
        ("ImagePullBackOff", "Back-off pulling image", PullState.PENDING),
        ("ErrImagePull", "pull QPS exceeded", PullState.PENDING),
    ],
)
def test_only_the_registrys_own_failure_counts_against_a_pull(reason, message, state):
    status = {"name": "check", "state": {"waiting": {"reason": reason, "message": message}}}
    result = result_of({"status": {"containerStatuses": [status]}})
    assert result.state is state
    assert "signature" not in result.message


def test_a_pull_pod_takes_the_credentials_of_its_model_and_none_of_its_privileges():
    model = {
        "imagePullSecrets": [{"name": "a"}],
        "hostPID": True,
        "volumes": [{}],
        "priorityClassName": "high",
    }
    spec = pull_pod("image", {"spec": model}, "cp", "1", {"name": "job", "uid": "1"})["spec"]
    assert spec.keys() & model.keys() == {"imagePullSecrets"}
    assert spec["containers"][0]["securityContext"]["capabilities"] == {"drop": ["ALL"]}


def test_a_full_round_takes_little_of_the_space_that_is_reserved_for_the_journal():
    needs = PodNeeds(tolerations=[{"key": f"node.kubernetes.io/{n}", "operator": "Exists"} for n in range(8)])
    templates = [
        AdmittedTemplate(
            workload=Workload(kind="Deployment", namespace=f"team-{n}", name=f"service-{n}"),
            version=f"{hash(str(n)):x}",
            needs=needs,
            mutations={f"field-{field}": ["a", "b"] for field in range(12)},
        )
        for n in range(42)
    ]
    results = CheckResults(admission=AdmissionRound(templates=templates))
    assert len(stored := results.model_dump_json(indent=2)) < 4000
    assert CheckResults.model_validate_json(stored) == results


def test_a_harm_to_lastgoods_own_pods_is_the_one_that_is_quoted():
    findings = Findings([])
    findings.harm(RegressionKind.CANNOT_RUN, "a tenant's pods")
    findings.harm(RegressionKind.CANNOT_RUN, "lastgood's pods", is_own=True)
    found = AdmissionRound(harms=findings.harms)
    assert "lastgood's pods" in find_regression(CheckResults(), CheckResults(admission=found)).message
    assert [harm.text for harm in found.with_own_harms_only().harms] == ["lastgood's pods"]


def test_a_claim_template_without_a_name_is_passed_over():
    spec = {
        "template": {"spec": {"containers": []}},
        "volumeClaimTemplates": [{}, {"metadata": {"name": "a"}}],
    }
    pod = workloads.pod_of(Workload(kind="StatefulSet", namespace="shop", name="db"), {"spec": spec})
    assert [volume["name"] for volume in pod["spec"]["volumes"]] == ["a"]


@pytest.mark.parametrize(
    ("nested", "settings"), [(b"old", []), (b"new", ["--admission-control-config-file"])]
)
def test_an_admission_file_counts_as_changed_only_if_it_or_a_file_behind_it_is(nested, settings):
    path = ADMISSION_FILE["admission-control-config-file"][0]
    files = {path: b"plugins: [{name: PodSecurity, path: /nested}]"}
    config = EffectiveConfig(ADMISSION_FILE, files)
    readers = ((files | {"/nested": content}).get for content in (b"old", nested))
    assert admission_settings(Change(base(), config, base(), config, *readers)) == settings
