"""The files without which either component would not start, or not lead."""

import json

import pytest

from lastgood.components.controller_manager.inputs import ControllerManagerInputs
from lastgood.components.scheduler.configuration import SchedulerInputs
from tests.components.elected.samples import manager, scheduler

USERS_FILES = json.dumps(
    {
        "current-context": "c",
        "contexts": [{"name": "c", "context": {"cluster": "c", "user": "u"}}],
        "users": [{"name": "u", "user": {"client-certificate": "me.crt", "client-key": "/keys/me.key"}}],
    }
).encode()
KUBEADMS = {"/controller-manager.conf", "/ca.crt", "/ca.key", "/sa.key"}
EXTENDER = {
    "tlsConfig": {"caFile": "/ca.crt", "certFile": "/unused.crt", "certData": "eA==", "keyFile": "/k"}
}


def paths(inputs, config):
    files = {"/own/kubeconfig": USERS_FILES, **config.files}
    return {each.path for each in inputs.references(config, files.get)}


@pytest.mark.parametrize(
    ("args", "added"),
    [
        ({"profiling": False, "client-ca-file": ""}, set()),
        ({"tls-cert-file": "pki/tls.crt"}, {"/pki/tls.crt"}),
        (
            {"tls-sni-cert-key": ["/a.crt,/a.key:a,b", "/c.crt,/c.key"]},
            {"/a.crt", "/a.key", "/c.crt", "/c.key"},
        ),
        ({"authorization-kubeconfig": "/own/kubeconfig"}, {"/own/kubeconfig", "/own/me.crt", "/keys/me.key"}),
        ({"cluster-signing-legacy-unknown-key-file": "/legacy.key"}, {"/legacy.key"}),
        ({"pv-recycler-pod-template-filepath-nfs": "/recycler.yaml"}, {"/recycler.yaml"}),
    ],
)
def test_the_controller_manager_needs(args, added):
    assert paths(ControllerManagerInputs(), manager(args)) == KUBEADMS | added


@pytest.mark.parametrize(
    ("file", "needed"),
    [
        (None, {"/scheduler.conf"}),
        ({"clientConnection": {}}, {"/config.yaml"}),
        (b"[", {"/config.yaml"}),
        (
            {"clientConnection": {"kubeconfig": "/own/kubeconfig"}},
            {"/config.yaml", "/own/kubeconfig", "/own/me.crt", "/keys/me.key"},
        ),
        ({"extenders": [{}, EXTENDER]}, {"/config.yaml", "/scheduler.conf", "/ca.crt", "/k"}),
    ],
)
def test_the_scheduler_needs(file, needed):
    assert paths(SchedulerInputs(), scheduler(file=file)) == needed
