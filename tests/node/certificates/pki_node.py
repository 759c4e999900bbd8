"""A node whose certificates the real kubeadm has made. Its jobs run as processes, in place of pods."""

import json
import subprocess
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import yaml

from lastgood.host.clock import Clock
from lastgood.host.files import HostFiles
from lastgood.manifest.pod import Manifest
from lastgood.node.certificates import swap
from lastgood.node.kubeadm import program
from lastgood.node.kubeadm.configuration import configuration
from lastgood.node.kubeadm.jobs import Jobs
from lastgood.node.wiring.certificates import certificates_for
from tests.manifest.samples import ON_LOOPBACK
from tests.node.model import KUBE_APISERVER, ModelNode
from tools import binaries

CLUSTER = {
    "apiVersion": "kubeadm.k8s.io/v1beta4",
    "kind": "ClusterConfiguration",
    "kubernetesVersion": "v1.34.3",
}
# RSA keys take most of a second each.
QUICK = CLUSTER | {"encryptionAlgorithm": "ECDSA-P256"}
ENDPOINT = "kubeadm.kubernetes.io/kube-apiserver.advertise-address.endpoint"


def kubeadm(*arguments, version=None):
    command = ["unshare", "--map-root-user", str(binaries.path("kubeadm", version)), *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=False)


class Hurried(Clock):
    def sleep(self, seconds):
        super().sleep(min(seconds, 0.1))


@dataclass(frozen=True)
class LocalJobs(Jobs):
    version: str | None = None
    after_kubeadm: list = field(default_factory=list)
    """Functions that get the staged /etc/kubernetes."""

    def run(self, folder, job):
        if job.module == swap.__name__:
            plan = folder / swap.PLAN
            plan.write_text(plan.read_text().replace('"/host/', '"/'))
            swap.carry_out(folder)
            return (folder / program.RESULT).read_bytes()
        for words in json.loads((folder / program.COMMANDS).read_text()):
            arguments = (word.replace(f"={program.WORK}/", f"={folder}/") for word in words)
            if (done := kubeadm(*arguments, version=self.version)).returncode:
                return json.dumps({"version": "v1", "error": done.stderr}).encode()
        for tamper in self.after_kubeadm:
            tamper(folder / "root/etc/kubernetes")
        return b'{"version": "v1"}'


def _server():
    server = Manifest.parse(ON_LOOPBACK, KUBE_APISERVER).copy()
    server.annotate(ENDPOINT, "203.0.113.1:6443")  # only written into certificates and kubeconfigs
    server.set_flags(
        {"etcd-servers": ["https://127.0.0.1:1"], "tls-cert-file": ["/etc/kubernetes/pki/apiserver.crt"]}
    )
    return server


@cache
def _made_by_kubeadm():
    with TemporaryDirectory() as root:
        Path(root, "c.yaml").write_bytes(configuration(QUICK, "cp", _server(), {}))
        for phase in ("certs", "kubeconfig"):
            kubeadm("init", "phase", phase, "all", f"--rootfs={root}", "--config=/c.yaml").check_returncode()
        return files_in(Path(root, "etc/kubernetes"))


def files_in(folder):
    wanted = (path for pattern in ("*.conf", "pki/**/*") for path in folder.glob(pattern) if path.is_file())
    return {str(path.relative_to(folder)): path.read_bytes() for path in wanted}


class PkiNode(ModelNode):
    """`port` is where a real kube-apiserver listens. By default nothing does."""

    def __init__(self, root, port=1, version=None):
        server, self.etc = _server(), root / "etc"
        for volume in server.spec["volumes"]:
            if volume["name"] == "k8s-certs":
                volume["hostPath"]["path"] = str(self.etc / "pki")
        server.container["image"] = f"kube-apiserver:v{version or binaries.KUBERNETES}"
        server.set_flags({"secure-port": [str(port)]})
        super().__init__(root, running=server.dump())
        for name, content in _made_by_kubeadm().items():
            (self.etc / name).parent.mkdir(exist_ok=True)
            (self.etc / name).write_bytes(content)
        self.jobs = LocalJobs(self.layout, "image", Clock(), version)
        context = type(self.context)(
            self.layout, self.context.component, Hurried(), self.kubelet, self.network
        )
        self.reporter, self.renewer = certificates_for(context, [], HostFiles(Path("/")), self.jobs)

    @property
    def files(self):
        return files_in(self.etc)

    def renew(self, *, due=(), **fields):
        return self.renewer.renew(yaml.safe_dump(QUICK | fields), due)

    def set_names(self, *names):
        """Promote a revision with these certSANs, and give the certificate what it asks for."""
        self.roll_out({"certSANs": list(names)})
        candidate = self.reconciler.installer.candidates.running()
        if change := candidate.name_change:
            self.renewer.change_names(yaml.safe_dump(QUICK), change, candidate.manifest)
        return set(self.reporter.report().server_names)
