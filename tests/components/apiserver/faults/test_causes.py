"""The causes that are read from the logs of real servers, and the conversion to dual stack."""

from pathlib import Path

import pytest

from lastgood.components.apiserver.checks.run import run_checks
from lastgood.components.apiserver.component import APIServer
from lastgood.host.files import HostFiles
from lastgood.host.kubelet import Kubelet
from lastgood.node.agent.facts import FactFinder
from lastgood.node.trial.blame import ServerFailure, Symptom
from lastgood.node.trial.diagnosis import Diagnosis
from tests.components.apiserver.faults import CASES, Configuration
from tests.components.apiserver.faults.rig import Rig, Trial, address
from tests.components.apiserver.faults.test_references import CONFIG, Files, without
from tests.manifest.samples import base
from tests.support.process import free_port
from tests.support.waiting import eventually

POLICY = {"apiVersion": "audit.k8s.io/v1", "kind": "Policy", "rules": [{"level": "Metadata"}]}


def manifest(rig, flags, env=None):
    """Return the pod of a server with these flags, in which nothing is mounted."""
    pod = base()
    pod.container.update(volumeMounts=[], env=[{"name": k, "value": v} for k, v in (env or {}).items()])
    pod.set_flags(rig.describe(flags).flags)
    return pod


def look(rig, flags, mounts=()):
    pod = manifest(rig, flags)
    for number, path in enumerate(mounts):
        pod.mount(f"v{number}", {"path": str(path)}, str(path), read_only=True)
    return FactFinder(HostFiles(Path("/")), APIServer.inputs, kubelet(rig)).collect(pod, {}, pod)


def kubelet(rig):
    return Kubelet("cp", rig.folder, rig.folder)


def cause(rig, server, flags, facts=None):
    """Return what is added to the failure of a server that has exited, or else is taken to be unready."""
    log = server.log().splitlines()
    unready = ServerFailure(Symptom.NOT_READY, "not ready", log)
    failure = unready if server.running else ServerFailure.of_exit("it", log)
    servers = manifest(rig, flags, server.env), manifest(rig, {})
    diagnosis = Diagnosis(APIServer.backends, kubelet(rig))
    explained = diagnosis.explain(failure, *servers, facts or look(rig, {}))
    return explained.message.removeprefix(failure.message.strip())


@pytest.fixture
def rig(tmp_path):
    with Rig(tmp_path) as rig:
        yield rig


def tracing(files):
    return {"tracing-config-file": files.write("tracing", {"apiVersion": f"{CONFIG}/v1beta1"})}


@pytest.mark.parametrize("configuration", [tracing, pytest.param(Files.by_flags, marks=pytest.mark.slow)])
def test_each_file_that_only_the_node_has_is_recognized_in_the_servers_error(rig, configuration):
    files = Files(rig)
    flags = configuration(files)
    every = sorted(files.folder.iterdir())
    for file in every:
        facts = look(rig, flags, mounts=set(every) - {file})
        with without(file):  # as in a container
            server = rig.launch(flags)
            eventually(lambda: not server.running, "the server exits", 120)  # noqa: B023
        said = cause(rig, server, flags, facts)
        assert f"{file}, named by --" in said, server.log()[-1000:]
        assert said.count("is on the node, but is not mounted") == 1


def test_an_audit_log_that_is_a_folder_is_named(rig):
    flags = {"audit-policy-file": Files(rig).write("policy", POLICY), "audit-log-path": str(rig.pki)}
    server = rig.preflight(flags)
    eventually(lambda: not server.running, "the server exits", 60)
    assert "--audit-log-path names a folder" in cause(rig, server, flags)


@pytest.mark.parametrize(
    ("more", "says"),
    [
        ({"audit-webhook-mode": "blocking"}, "The cause is probably the audit webhook"),
        (
            {"audit-webhook-mode": "blocking-strict", "audit-webhook-initial-backoff": "10ms"},
            "The cause is the audit webhook",
        ),
    ],
)
def test_a_blocking_audit_webhook_is_suspected_at_once_and_named_when_the_log_does(rig, more, says):
    files = Files(rig)
    flags = more | {
        "audit-policy-file": files.write("policy", POLICY),
        "audit-webhook-config-file": files.kubeconfig("sink"),
    }
    server = rig.launch(flags)
    eventually(lambda: "Serving securely" in server.log() and says in cause(rig, server, flags), says, 60)
    assert f"--audit-webhook-mode={more['audit-webhook-mode']}" in cause(rig, server, flags)


def test_a_proxy_that_cuts_a_webhook_off_is_named_without_its_password(rig):
    files = Files(rig)
    files.closed = "https://sink.test"  # never resolved: the request goes to the proxy, whose port is closed
    flags = {
        "audit-policy-file": files.write("policy", POLICY),
        "audit-webhook-config-file": files.kubeconfig("sink"),
        "audit-webhook-batch-max-wait": "100ms",
        "audit-webhook-initial-backoff": "10ms",
    }
    server = rig.launch({"help": "true"})
    server.env = {"HTTPS_PROXY": f"http://user:hunter2@127.0.0.1:{free_port()}"}
    server.restart(flags, wait=False)
    server.wait_until(lambda: "proxyconnect" in cause(rig, server, flags), "the log implicates the proxy", 60)
    said = cause(rig, server, flags)
    assert "the proxy in the variable HTTPS_PROXY" in said
    assert "hunter2" not in said
    assert "the audit webhook" not in said  # in batch mode it holds nothing up


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "says"),
    [
        ("authorization-webhook-unreachable", "the authorization webhook (--authorization-"),
        ("kms-plugin-absent", "the KMS plugin (--encryption-provider-config="),
        ("etcd-wrong-ca", "the connection to etcd (--etcd-servers="),
    ],
)
def test_a_backend_that_the_log_implicates_is_named_with_its_flags(shared, name, says):
    rig = shared.rig
    flags = rig.stage(CASES[name])
    server = rig.launch(flags)

    def is_named():
        run_checks(address(server), shared.credentials, shared.before)  # requests for the authorizer
        return says in cause(rig, server, flags)

    eventually(is_named, says, 90)


def test_a_healthy_servers_log_implicates_nothing(shared):
    assert cause(shared.rig, shared.running, {}) == ""


@pytest.mark.slow
def test_a_second_ip_family_passes_the_checks_and_gives_services_two_addresses(rig):
    trial, dual = Trial(rig), "10.96.0.0/16,fd00:10:96::/112"
    assert trial.harm_of(Configuration(args={"service-cluster-ip-range": dual})) is None
    api = rig.servers[-1].api
    default = "/apis/networking.k8s.io/v1/servicecidrs/kubernetes"
    eventually(lambda: api.get(default)["spec"]["cidrs"] == dual.split(","), "the ServiceCIDR follows")
    spec = {"ipFamilyPolicy": "RequireDualStack", "ports": [{"port": 80}]}
    service = api.create("/api/v1/namespaces/default/services", {"metadata": {"name": "both"}, "spec": spec})
    assert service["spec"]["ipFamilies"] == ["IPv4", "IPv6"]
