"""A node whose manifests the real kubeadm has rendered. Its jobs run as processes, in place of pods."""

import json
import subprocess
from dataclasses import dataclass
from pathlib import Path

import yaml

from lastgood.api.maintenance import Operation
from lastgood.api.release import Release
from lastgood.components.static_rules import PROGRAMS
from lastgood.host.clock import Clock
from lastgood.host.files import HostFiles
from lastgood.maintenance.kubeadm_config import Instance, with_settings
from lastgood.manifest import yaml_io
from lastgood.manifest.ejected import Folders
from lastgood.manifest.pod import Manifest
from lastgood.manifest.preview import publishable
from lastgood.node.eject import install
from lastgood.node.eject.ejector import Ejector
from lastgood.node.kubeadm import program
from lastgood.node.kubeadm.jobs import Jobs
from lastgood.node.kubeadm.render import Renderer
from lastgood.node.layout import NodeLayout
from lastgood.node.store.revisions import RevisionStore
from tests.manifest.samples import base
from tests.node.model import ModelNode
from tools import binaries

SERVER = "kube-apiserver"


@dataclass(frozen=True)
class LocalJobs(Jobs):
    version: str

    def run(self, folder, job):
        if job.module == install.__name__:
            (destination := job.mounts[1][0]).mkdir(exist_ok=True)
            install.carry_out(folder, destination)
            return (folder / program.RESULT).read_bytes()
        config = folder / "kubeadm.yaml"
        config.write_text(config.read_text().replace(f" {program.WORK}/patches", f" {folder}/patches"))
        (words,) = json.loads((folder / program.COMMANDS).read_text())
        done = subprocess.run(
            [
                binaries.path("kubeadm", self.version),
                *(w.replace(f"={program.WORK}/", f"={folder}/") for w in words),
            ],
            env={"KUBEADM_INIT_DRYRUN_DIR": str(folder / program.OUTPUT)}
            | {e["name"]: e["value"] for e in job.env},
            capture_output=True,
            text=True,
            check=False,
        )
        return json.dumps(
            {"version": f"v{self.version}", "error": done.stderr if done.returncode else ""}
        ).encode()


def rendered_by_kubeadm(scratch, cluster, version, patches=None):
    layout = NodeLayout(node_name="cp", kubernetes_dir=scratch)
    layout.root.mkdir(parents=True, exist_ok=True)
    # Only the programs matter, and the server's address.
    present = {
        name: Manifest({"metadata": {}, "spec": {"containers": [{"name": name}]}}, each)
        for name, each in PROGRAMS.items()
    }
    renderer = Renderer(LocalJobs(layout, "image", Clock(), version))
    return renderer.render(
        Release.parse(version), yaml.safe_dump(cluster), present | {SERVER: base()}, patches or {}, []
    )


class KubeadmNode(ModelNode):
    """`edit` changes kube-apiserver's manifest by hand, before lastgood is installed."""

    def __init__(self, root, version=binaries.KUBERNETES, edit=None, **cluster):
        api = "v1beta3" if version == binaries.OLDEST else "v1beta4"
        self.cluster = {"apiVersion": f"kubeadm.k8s.io/{api}", "kind": "ClusterConfiguration", **cluster}
        manifests = rendered_by_kubeadm(root / "scratch", self.cluster, version)
        if edit:
            edit(manifests[SERVER])
        super().__init__(root, running=manifests.pop(SERVER).dump())
        stores = {SERVER: self.store}
        for (
            name,
            manifest,
        ) in manifests.items():  # out of sight of the model's kubelet, which runs only servers
            layout = self.layout.changed(component=name, manifest=root / name)
            layout.live.write_bytes(manifest.dump())
            stores[name] = RevisionStore(layout, manifest.program)
        self.folders = Folders(str(self.layout.kubernetes_dir))
        self.ejected = Path(self.folders.ejected)
        self.ejector = Ejector(
            stores, HostFiles(Path("/")), LocalJobs(self.layout, "image", Clock(), version)
        )

    def run(self, spec, contents=None):
        """Have the node run a spec that other nodes have proven, so that only the rules about keys apply."""
        self.roll_out({})
        self.ask(spec, contents, again=True)
        self.run_monitor()
        status = self.tend()
        assert status.trial.outcome in ("Promoted", "Unchanged"), status.trial.message

    def wanted(self):
        good = self.store.good()
        instance = Instance(publishable(good.base), good.record.overlay, good.record.cert_sans or [])
        return with_settings(self.cluster, {SERVER: [instance]}, self.folders)

    def copy(self):
        return self.ejector.copy(yaml_io.dump(self.wanted()).decode())

    def move(self):
        self.ask_to_restart(operation=Operation.MOVE)
        self.run_monitor()
        return self.tend().trial

    def verify(self):
        return self.ejector.verify(yaml_io.dump(self.cluster).decode())

    def eject(self):
        self.copy()
        trial = self.move()
        self.cluster = self.wanted()
        self.verify()
        return trial

    @property
    def patches(self):
        return {path.name: path.read_bytes() for path in (self.ejected / "patches").iterdir()}
