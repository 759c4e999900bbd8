"""A real kube-apiserver starts with all the files that lastgood looks for, and not with one fewer."""

import json
import shutil
from contextlib import contextmanager
from pathlib import Path

import pytest

from lastgood.components.apiserver.component import APIServer
from lastgood.host.files import HostFiles
from lastgood.node.agent.restartability import restart_risks
from tests.components.apiserver.faults.rig import Rig
from tests.manifest.samples import base
from tests.support.process import free_port
from tests.support.waiting import eventually

CONFIG = "apiserver.config.k8s.io"


class Files:
    """Configurations in which each mention of a file has a file of its own."""

    def __init__(self, rig):
        self.rig, self.folder = rig, rig.folder / "files"
        self.folder.mkdir()
        self.closed = f"https://127.0.0.1:{free_port()}"

    def write(self, name, content):
        (self.folder / name).write_text(content if isinstance(content, str) else json.dumps(content))
        return str(self.folder / name)

    def copy(self, name, source):
        return str(shutil.copy(source, self.folder / name))

    def kubeconfig(self, name, **user):
        """Its paths are relative."""
        cluster = {"server": self.closed, "certificate-authority": f"{name}-ca.crt"}
        self.copy(f"{name}-ca.crt", self.rig.ca.cert)
        config = {
            "current-context": "used",
            "contexts": [{"name": "used", "context": {"cluster": "used", "user": "used"}}],
            "clusters": [{"name": "used", "cluster": cluster}],
            "users": [{"name": "spare", "user": {"tokenFile": "absent"}}, {"name": "used", "user": user}],
        }
        return self.write(name, config)

    def admission(self):
        webhooks = {"apiVersion": f"{CONFIG}/v1", "kind": "WebhookAdmissionConfiguration"}
        lazy = self.kubeconfig("admission-webhooks", tokenFile="absent")
        (self.folder / "admission-webhooks-ca.crt").unlink()
        images = {"imagePolicy": {"kubeConfigFile": self.kubeconfig("image-webhook"), "defaultAllow": True}}
        self.write("image-policy.json", images)
        plugins = [
            {"name": "ImagePolicyWebhook", "path": "image-policy.json"},
            {
                "name": "ValidatingAdmissionWebhook",
                "configuration": webhooks | {"kubeConfigFile": lazy},
                "path": "absent",
            },
            {"name": "EventRateLimit", "path": "absent"},
            {"name": "ResourceQuota", "path": "absent"},
        ]
        return {"apiVersion": f"{CONFIG}/v1", "kind": "AdmissionConfiguration", "plugins": plugins}

    def egress(self):
        tls = {
            "caBundle": self.copy("egress-ca.crt", self.rig.ca.cert),
            "clientCert": self.copy("egress.crt", self.rig.admin.cert),
            "clientKey": self.copy("egress.key", self.rig.admin.key),
        }
        connection = {
            "proxyProtocol": "HTTPConnect",
            "transport": {"tcp": {"url": self.closed, "tlsConfig": tls}},
        }
        selections = [{"name": "cluster", "connection": connection}]
        kind = "EgressSelectorConfiguration"
        return {"apiVersion": "apiserver.k8s.io/v1beta1", "kind": kind, "egressSelections": selections}

    def by_flags(self):
        rig = self.rig
        own = {
            flag: self.copy(flag, path)
            for flag, path in rig.default_flags().items()
            if path.startswith(str(rig.pki))
        }
        self.copy("client.crt", rig.admin.cert)
        self.copy("client.key", rig.admin.key)
        self.write("webhook.token", "token")
        certificate = {"client-certificate": "client.crt", "client-key": "client.key"}
        sni = (self.copy(f"sni.{ending}", rig.pki / f"apiserver.{ending}") for ending in ("crt", "key"))
        policy = {"apiVersion": "audit.k8s.io/v1", "kind": "Policy", "rules": [{"level": "None"}]}
        resources = [{"resources": ["secrets"], "providers": [{"identity": {}}]}]
        encryption = {"apiVersion": f"{CONFIG}/v1", "kind": "EncryptionConfiguration", "resources": resources}
        tracing = {"apiVersion": f"{CONFIG}/v1beta1", "kind": "TracingConfiguration"}
        tracing["endpoint"] = self.closed.removeprefix("https://")
        return own | {
            "admission-control-config-file": self.write("admission", self.admission()),
            "enable-admission-plugins": "ImagePolicyWebhook",
            "disable-admission-plugins": "ResourceQuota",
            "audit-policy-file": self.write("audit-policy", policy),
            "audit-webhook-config-file": self.kubeconfig("audit-webhook", **certificate),
            "authentication-token-webhook-config-file": self.kubeconfig("tokens", tokenFile="webhook.token"),
            "authorization-mode": "Node,RBAC,ABAC,Webhook",
            "authorization-policy-file": self.write("abac", ""),
            "authorization-webhook-config-file": self.kubeconfig("access", token="t", tokenFile="absent"),
            "egress-selector-config-file": self.write("egress", self.egress()),
            "encryption-provider-config": self.write("encryption", encryption),
            "kubelet-certificate-authority": self.copy("kubelet-ca", rig.ca.cert),
            "oidc-issuer-url": self.closed,
            "oidc-client-id": "test",
            "oidc-ca-file": self.copy("oidc-ca", rig.ca.cert),
            "feature-gates": "UnknownVersionInteroperabilityProxy=true",
            "peer-ca-file": self.copy("peer-ca", rig.ca.cert),
            "tls-sni-cert-key": f"{','.join(sni)}:sni.test",
            "token-auth-file": self.write("static-tokens", ""),
            "tracing-config-file": self.write("tracing", tracing),
        }

    def structured(self):
        webhook = {
            "timeout": "1s",
            "subjectAccessReviewVersion": "v1",
            "matchConditionSubjectAccessReviewVersion": "v1",
            "failurePolicy": "NoOpinion",
            "connectionInfo": {"type": "KubeConfigFile", "kubeConfigFile": self.kubeconfig("access")},
        }
        authorizers = [
            {"type": "RBAC", "name": "rbac"},
            {"type": "Webhook", "name": "hook", "webhook": webhook},
        ]
        version = {"apiVersion": f"{CONFIG}/v1beta1"}
        authorization = version | {"kind": "AuthorizationConfiguration", "authorizers": authorizers}
        return {
            "authorization-mode": None,
            "authorization-config": self.write("authorization", authorization),
            "authentication-config": self.write("users", version | {"kind": "AuthenticationConfiguration"}),
        }

    def ignored(self):
        """A flag that counts only beside another, and a value that a later one replaces."""
        absent = str(self.folder / "absent")
        return {
            "proxy-client-cert-file": None,
            "proxy-client-key-file": absent,
            "token-auth-file": [absent, self.write("static-tokens", "")],
        }

    def missing(self, flags):
        manifest = base()
        manifest.container["volumeMounts"] = []
        manifest.set_flags(self.rig.describe(flags).flags)
        manifest.mount("files", {"path": str(self.folder)}, str(self.folder), read_only=True)
        return [
            problem.message
            for problem in restart_risks(HostFiles(Path("/")), APIServer.inputs, manifest, {})
            if problem.missing
        ]


@contextmanager
def without(file):
    aside = file.rename(file.with_name("aside"))
    yield
    aside.rename(file)


@pytest.mark.parametrize(
    "configuration", [pytest.param(Files.by_flags, marks=pytest.mark.slow), Files.structured, Files.ignored]
)
def test_a_file_is_called_missing_exactly_if_the_server_does_not_start_without_it(tmp_path, configuration):
    with Rig(tmp_path) as rig:
        files = Files(rig)
        flags = configuration(files)
        assert files.missing(flags) == []
        server = rig.launch(flags, wait=True)

        for file in sorted(files.folder.iterdir()):
            with without(file):
                assert any(f"needs {file}" in message for message in files.missing(flags)), file.name
                earlier = len(server.log())
                server.restart(flags, wait=False)
                eventually(lambda: not server.running or server.ready(), "the server ends or is ready", 120)
                assert not server.running, f"it started without {file.name}"
                assert file.name in server.log()[earlier:]
