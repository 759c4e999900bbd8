"""The cluster's own pod templates and admission webhooks, on real servers."""

import json
import secrets
from contextlib import ExitStack, contextmanager

import pytest

from lastgood.checks.report import report
from lastgood.checks.results import CheckResults, RegressionKind, find_regression
from lastgood.components.apiserver.checks.run import run_checks
from lastgood.node.trial.blame import ServerFailure
from testbed.webhook import SERVICE, Webhook, configuration, denial, mutation
from tests.components.apiserver.faults import Configuration
from tests.components.apiserver.faults.rig import NODE, Rig, Trial, address
from tests.components.apiserver.faults.test_checks import CRDS, crd
from tests.support.cluster import NAMESPACE
from tests.support.process import free_port
from tests.support.waiting import eventually

PASSWORD = "hunter2-hunter2"
CONTROL_PLANE = "node-role.kubernetes.io/control-plane"
ON_CONTROL_PLANE = {"nodeSelector": {CONTROL_PLANE: ""}, "tolerations": [{"operator": "Exists"}]}
SHOP = "/apis/apps/v1/namespaces/shop/deployments"
CONFIGURATIONS = "/apis/admissionregistration.k8s.io/v1/{}webhookconfigurations"


def workload(name, pod=(), container=(), **fields):
    labels = {"app": name}
    main = {
        "name": "main",
        "image": f"{name}:1",
        "env": [{"name": "PASSWORD", "value": PASSWORD}],
        **dict(container),
    }
    template = {"metadata": {"labels": labels}, "spec": {"containers": [main], **dict(pod)}}
    return {
        "metadata": {"name": name},
        "spec": {"selector": {"matchLabels": labels}, "template": template, **fields},
    }


def populate(api):
    api.patch(
        f"/api/v1/nodes/{NODE}",
        {
            "metadata": {"labels": {CONTROL_PLANE: ""}},
            "spec": {"taints": [{"key": CONTROL_PLANE, "effect": "NoSchedule"}]},
        },
    )
    api.create("/api/v1/nodes", {"metadata": {"name": "worker", "labels": {"pool": "workers"}}})
    api.create("/api/v1/namespaces", {"metadata": {"name": "shop", "labels": {"team": "shop"}}})
    api.create("/api/v1/namespaces/shop/serviceaccounts", {"metadata": {"name": "default"}})
    apps = "/apis/apps/v1/namespaces"
    api.create(f"{apps}/{NAMESPACE}/deployments", workload("lastgood-operator", ON_CONTROL_PLANE))
    api.create(f"{apps}/{NAMESPACE}/daemonsets", workload("lastgood-agent", ON_CONTROL_PLANE))
    api.create(f"{apps}/kube-system/daemonsets", workload("proxy", {"tolerations": [{"operator": "Exists"}]}))
    api.create(SHOP, workload("cart"))
    api.create(SHOP, workload("stuck", {"nodeSelector": {"disk": "none"}}))
    claim = {
        "metadata": {"name": "data"},
        "spec": {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}},
    }
    mounts = {"volumeMounts": [{"name": "data", "mountPath": "/data"}]}
    api.create(f"{apps}/shop/statefulsets", workload("db", container=mounts, volumeClaimTemplates=[claim]))
    job = {"spec": {"template": workload("bills", {"restartPolicy": "Never"})["spec"]["template"]}}
    api.create(
        "/apis/batch/v1/namespaces/shop/cronjobs",
        {"metadata": {"name": "bills"}, "spec": {"schedule": "0 0 * * *", "jobTemplate": job}},
    )
    port = {"type": "ExternalName", "externalName": "localhost"}
    api.create("/api/v1/namespaces/default/services", {"metadata": {"name": SERVICE}, "spec": port})


class Scene:
    """A cluster with workloads and a webhook server, and the rounds of checks on it."""

    def __init__(self, rig, hooks, version=None):
        self.rig, self.hooks, self.version = rig, hooks, version
        self.trial = Trial(rig, version=version)
        self.api = self.trial.running.api
        populate(self.api)

    def baseline(self):
        # Through the journal's format, as in a trial.
        found = run_checks(self.trial.address, self.trial.credentials)
        return CheckResults.model_validate_json(found.model_dump_json())

    def again(self, before):
        return run_checks(self.trial.address, self.trial.credentials, before)

    def judged(self, candidate=None, env=(), before=None):
        """Return both rounds, and the candidate's log."""
        before, flags = before or self.baseline(), self.rig.stage(candidate or Configuration())
        server = self.rig.launch(flags, version=self.version)
        if env:
            server.launcher = ["env", *env]
            server.restart(flags, version=self.version, wait=False)
        server.wait_ready()
        after = run_checks(address(server), self.trial.credentials, before)
        server.kill()
        return before, after, server.log().splitlines()

    @contextmanager
    def webhooks(self, phase, *entries):
        """Register webhooks. One more, for a type that no check uses, shows when the server knows them."""
        marker = self.hooks.entry(
            "marker.example.com",
            "podtemplates",
            matchConditions=[{"name": "a", "expression": "request.name == 'marker'"}],
        )
        self.hooks.verdicts[marker["name"]] = lambda _: denial("marked")
        template = {"metadata": {"name": "marker"}, "template": workload("a")["spec"]["template"]}

        def is_known():
            return (
                b"marked"
                in self.api.request(
                    "POST", "/api/v1/namespaces/default/podtemplates?dryRun=All", template
                ).body
            )

        path = CONFIGURATIONS.format(phase.lower())
        self.api.create(path, configuration(phase, marker, *entries))
        eventually(is_known, "the server knows the webhooks")
        try:
            yield
        finally:
            self.api.delete(f"{path}/{SERVICE}")
            eventually(lambda: not is_known(), "the server has forgotten the webhooks")


@pytest.fixture(scope="module", params=[None, pytest.param("1.30", marks=pytest.mark.slow)])
def scene(request, tmp_path_factory):
    with Rig(tmp_path_factory.mktemp("admission") / "rig") as rig, Webhook() as hooks:
        yield Scene(rig, hooks, request.param)


def plugin(name, **settings):
    """Return a configuration that turns an admission plugin on, with these settings."""
    entry = {"name": name, "path": "/etc/lastgood/plugin.json"}
    admission = {
        "apiVersion": "apiserver.config.k8s.io/v1",
        "kind": "AdmissionConfiguration",
        "plugins": [entry],
    }
    return Configuration(
        args={
            "enable-admission-plugins": f"NodeRestriction,{name}",
            "admission-control-config-file": "/etc/lastgood/admission.json",
        },
        files={"admission.json": json.dumps(admission), "plugin.json": json.dumps(settings)},
    )


def gaps(before, after):
    listed = {gap.check: gap.message for gap in report(before, after).not_run}
    return {
        check: why
        for check, why in listed.items()
        if "kubelet through" not in check and "marker" not in check
    }


def test_every_kind_of_template_is_tried_with_lastgoods_first_and_none_of_its_content_is_kept(scene):
    before = scene.baseline()
    after = scene.again(before)
    names = [each.workload.name for each in before.admission.templates]
    assert names == ["lastgood-operator", "lastgood-agent", "proxy", "web", "cart", "stuck", "db", "bills"]
    assert (find_regression(before, after), after.warnings, gaps(before, after)) == (None, [], {})
    assert PASSWORD not in repr(before) + repr(after)


def test_a_change_that_cannot_affect_admission_tries_nothing(scene):
    assert (
        run_checks(scene.trial.address, scene.trial.credentials.changed(admission_settings=[])).admission
        is None
    )


def test_a_default_selector_is_stopped_for_the_pods_that_it_leaves_no_node(scene):
    selector = {"clusterDefaultNodeSelector": "pool=workers"}
    before, after, _ = scene.judged(plugin("PodNodeSelector", podNodeSelectorPluginConfig=selector))
    found = find_regression(before, after, "c0")
    assert (
        f"the node selector pool=workers would leave no node for pods of "
        f"Deployment {NAMESPACE}/lastgood-operator, "
        f"DaemonSet {NAMESPACE}/lastgood-agent, DaemonSet kube-system/proxy. Without its own pods"
    ) in found.message
    assert find_regression(before, after, "c0", [found.entry]) is None


def test_a_plugin_that_only_changes_pods_gives_a_warning(scene):
    flags = {
        "enable-admission-plugins": "AlwaysPullImages,NodeRestriction",
        "default-not-ready-toleration-seconds": "30",
    }
    before, after, _ = scene.judged(Configuration(args=flags))
    assert find_regression(before, after) is None
    told = " ".join(warning.message for warning in after.warnings)
    assert "new pods get imagePullPolicy Always in place of IfNotPresent" in told
    assert "get tolerations node.kubernetes.io/not-ready:NoExecute for 30 s in place of" in told
    # No kubelet runs here.
    assert (
        gaps(before, after)["pulling proxy:1 for DaemonSet kube-system/proxy"]
        == "no pod was found that runs it now"
    )


@pytest.mark.slow
def test_a_default_that_refuses_the_clusters_pods_is_stopped_even_if_the_admin_is_exempt(scene):
    strict = plugin(
        "PodSecurity",
        apiVersion="pod-security.admission.config.k8s.io/v1",
        kind="PodSecurityConfiguration",
        defaults={"enforce": "restricted"},
        exemptions={"namespaces": ["kube-system"], "usernames": ["kubernetes-admin"]},
    )
    found = find_regression(*scene.judged(strict)[:2])
    assert found.reason is RegressionKind.ADMISSION
    assert "Deployment shop/cart" in found.message
    assert "violates PodSecurity" in found.message


@pytest.mark.slow
def test_accepting_refused_pods_does_not_accept_lastgoods_own(scene):
    allowed = [
        {"key": f"node.kubernetes.io/{name}", "operator": "Exists"} for name in ("not-ready", "unreachable")
    ]
    whitelist = plugin(
        "PodTolerationRestriction",
        apiVersion="podtolerationrestriction.admission.k8s.io/v1alpha1",
        kind="Configuration",
        whitelist=allowed,
    )
    found = find_regression(*scene.judged(whitelist)[:2], "c0", ["pods-refused:c0"])
    assert found.reason is RegressionKind.CANNOT_RUN
    assert "lastgood-operator" in found.message
    assert "whitelist" in found.message


@pytest.mark.slow
def test_pods_that_lose_their_token_are_stopped(scene):
    found = find_regression(
        *scene.judged(Configuration(args={"disable-admission-plugins": "ServiceAccount"}))[:2]
    )
    assert "no service account token would be given to pods of Deployment" in found.message


def test_a_toleration_that_admission_no_longer_adds_is_stopped(scene):
    tolerate = mutation(
        {"op": "add", "path": "/spec/tolerations/-", "value": {"key": CONTROL_PLANE, "operator": "Exists"}}
    )
    scene.hooks.verdicts["tolerate.example.com"] = lambda _: tolerate
    with ExitStack() as stack:
        scene.api.create(SHOP, workload("pinned", {"nodeSelector": {CONTROL_PLANE: ""}}))
        stack.callback(scene.api.delete, f"{SHOP}/pinned")
        entry = scene.hooks.entry(
            "tolerate.example.com", "pods", objectSelector={"matchLabels": {"app": "pinned"}}
        )
        with scene.webhooks("Mutating", entry):
            before = scene.baseline()
        found = find_regression(before, scene.again(before))
    assert (
        f"the lack of a toleration for {CONTROL_PLANE}:NoSchedule would leave no node for "
        "pods of Deployment shop/pinned." in found.message
    )


def test_what_an_injector_chooses_at_random_is_no_change(scene):
    def inject(_):
        random = secrets.token_hex(4)
        return mutation(
            {"op": "add", "path": "/metadata/annotations", "value": {f"id-{random}": random}},
            {
                "op": "add",
                "path": "/spec/containers/-",
                "value": {"name": f"sidecar-{random}", "image": random},
            },
            {"op": "add", "path": "/spec/containers/0/env", "value": [{"name": "ID", "value": random}]},
        )

    scene.hooks.verdicts["inject.example.com"] = inject
    apps = {"matchExpressions": [{"key": "app", "operator": "Exists"}]}
    with scene.webhooks("Mutating", scene.hooks.entry("inject.example.com", "pods", objectSelector=apps)):
        before = scene.baseline()
        after = scene.again(before)
    assert (find_regression(before, after), after.warnings, gaps(before, after)) == (None, [], {})


def test_an_edit_or_a_full_quota_between_the_rounds_is_not_held_against_the_change(scene):
    quota = "/api/v1/namespaces/shop/resourcequotas"
    before = scene.baseline()
    scene.api.patch(
        "/apis/apps/v1/namespaces/default/deployments/web",
        {"spec": {"template": {"spec": {"serviceAccountName": "none"}}}},
    )
    scene.api.create(quota, {"metadata": {"name": "full"}, "spec": {"hard": {"pods": "0"}}})
    scene.api.patch(f"{quota}/full/status", {"status": {"hard": {"pods": "0"}, "used": {"pods": "0"}}})
    after = scene.again(before)
    scene.api.delete(f"{quota}/full")
    scene.api.patch(
        "/apis/apps/v1/namespaces/default/deployments/web",
        {"spec": {"template": {"spec": {"serviceAccountName": "default"}}}},
    )
    assert (find_regression(before, after), after.warnings) == (None, [])
    assert "edited meanwhile" in gaps(before, after)["creating a pod of Deployment default/web as a dry run"]
    assert "quota" in gaps(before, after)["creating a pod of Deployment shop/cart as a dry run"]


def test_a_refusal_that_quotes_a_variable_is_reported_without_it(scene):
    before = scene.baseline()
    scene.hooks.verdicts["quote.example.com"] = lambda request: denial(
        f"bad: {request['object']['spec']['containers'][0]['env']}"
    )
    with scene.webhooks(
        "Validating",
        scene.hooks.entry("quote.example.com", "pods", objectSelector={"matchLabels": {"app": "cart"}}),
    ):
        after, refused_before = scene.again(before), scene.baseline()
    assert "'PASSWORD', 'value': '[...]'" in find_regression(before, after).message
    assert PASSWORD not in repr(after) + repr(refused_before)


def test_a_proxy_is_stopped_for_each_webhook_that_it_cuts_off(scene):
    def hook(name, *rule, **fields):
        return scene.hooks.entry(f"{name}.example.com", *rule, by_service=True, **fields)

    scene.api.create(CRDS, crd("hats", "Hat"))
    eventually(lambda: scene.api.find("/apis/example.com/v1/hats"), "hats are served")
    scene.hooks.verdicts["denies.example.com"] = lambda _: denial("never")
    in_shop = {"matchExpressions": [{"key": "team", "operator": "In", "values": ["shop"]}]}
    cut_off = [
        hook("ignored", "secrets", failurePolicy="Ignore"),
        hook("selects", "configmaps", namespaceSelector=in_shop, objectSelector={"matchLabels": {"a": "b"}}),
        hook("denies", "services"),
        hook(
            "updates",
            "deployments.apps",
            ["UPDATE"],
            namespaceSelector=in_shop,
            objectSelector={"matchLabels": {"a": "b"}},
        ),
        hook("scales", "statefulsets/scale.apps", ["UPDATE"]),
        hook("copies", "clusterrolebindings.rbac.authorization.k8s.io"),
        hook("custom", "hats.example.com"),
        hook("spaces", "namespaces", namespaceSelector=in_shop),
    ]
    broken = hook("broken", "jobs.batch") | {"clientConfig": {"url": f"https://127.0.0.1:{free_port()}"}}
    direct = scene.hooks.entry("direct.example.com", "ingresses.networking.k8s.io")
    with scene.webhooks("Validating", *cut_off, broken, direct, hook("deletes", "pods", ["DELETE"])):
        scene.hooks.requests.clear()
        before, good, _ = scene.judged()
        _, after, log = scene.judged(env=[f"HTTPS_PROXY=http://127.0.0.1:{free_port()}"], before=before)
    assert all(request["dryRun"] for _, request in scene.hooks.requests)
    assert find_regression(before, good) is None
    not_run = {check.split()[4]: why for check, why in gaps(before, good).items()}
    assert not_run.keys() == {"broken.example.com", "deletes.example.com"}
    assert "connection refused" in not_run["broken.example.com"]

    found = find_regression(before, after, "c0")
    assert (found.reason, found.indirect) == (RegressionKind.WEBHOOK, True)
    message = ServerFailure.of_regression("kube-apiserver", found, log).message
    assert "ignored.example.com of test-webhook answered the old server" in message
    assert (
        "So it is with selects.example.com, denies.example.com, updates.example.com, and 4 more." in message
    )
    assert "proxyconnect" in message.partition("Its log says")[2]


@pytest.mark.slow
def test_an_egress_proxy_that_is_down_is_stopped_for_a_mutating_webhook(scene):
    transport = {"uds": {"udsName": "/etc/lastgood/absent.socket"}}
    egress = {
        "apiVersion": "apiserver.k8s.io/v1beta1",
        "kind": "EgressSelectorConfiguration",
        "egressSelections": [
            {"name": "cluster", "connection": {"proxyProtocol": "HTTPConnect", "transport": transport}}
        ],
    }
    candidate = Configuration(
        args={"egress-selector-config-file": "/etc/lastgood/egress"}, files={"egress": json.dumps(egress)}
    )
    with scene.webhooks("Mutating", scene.hooks.entry("maps.example.com", "configmaps", by_service=True)):
        found = find_regression(*scene.judged(candidate)[:2])
    assert "the mutating webhook maps.example.com" in found.message
    assert "absent.socket" in found.message
