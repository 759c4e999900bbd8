"""Static pods that do one piece of work with a right that the agent lacks, and are then removed."""

import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from lastgood.api.inquiry import CHECK_POD
from lastgood.host import disk
from lastgood.host.clock import Clock
from lastgood.manifest import yaml_io
from lastgood.manifest.pod import Json
from lastgood.node.kubeadm.program import RESULT
from lastgood.node.layout import NodeLayout
from lastgood.node.store.dry_run_dirs import DryRunDirs
from lastgood.node.trial.preflight_pod import START_SECONDS


@dataclass(frozen=True)
class Job:
    module: str
    """The program. It may be started again at any point, and ends by writing RESULT into its folder."""
    capabilities: Sequence[str]
    mounts: Sequence[tuple[Path, Json]]
    """Each host path, with the fields of its mount."""
    seconds: int
    """How long it may take once it has started."""
    env: Sequence[Json] = ()


@dataclass(frozen=True)
class Jobs:
    layout: NodeLayout
    image: str
    """lastgood's own."""
    clock: Clock

    @contextmanager
    def folder(self, purpose: str) -> Iterator[Path]:
        """Yield a new folder for one job, which only root can enter. Afterwards remove it, and its pod."""
        with DryRunDirs(self.layout).temporary(f"{purpose}-{uuid.uuid4().hex[:6]}") as folder:
            yield folder

    def run(self, folder: Path, job: Job) -> bytes:
        """Have the kubelet run the job, and return its result. Raises TimeoutError if it gives none."""
        manifest = pod(folder.name, self.image, job)
        disk.write(DryRunDirs(self.layout).manifest(folder.name), yaml_io.dump(manifest))
        seconds = START_SECONDS + job.seconds
        if not any((folder / RESULT).exists() for _ in self.clock.ticks(seconds)):
            name = manifest["metadata"]["name"]
            raise TimeoutError(f"the pod {name} did not end in {seconds} s; see the kubelet's log")
        return (folder / RESULT).read_bytes()


def pod(run_id: str, image: str, job: Job) -> Json:
    container = {
        "name": "job",
        "image": image,
        "imagePullPolicy": "IfNotPresent",
        "command": ["python3", "-m", job.module],
        "env": list(job.env),
        "securityContext": {
            "runAsUser": 0,
            "allowPrivilegeEscalation": False,
            "readOnlyRootFilesystem": True,
            "capabilities": {"drop": ["ALL"], "add": list(job.capabilities)},
        },
        "volumeMounts": [{"name": f"folder-{n}", **mount} for n, (_, mount) in enumerate(job.mounts)],
    }
    volumes = [{"name": f"folder-{n}", "hostPath": {"path": str(p)}} for n, (p, _) in enumerate(job.mounts)]
    labels = {"app.kubernetes.io/name": CHECK_POD}
    return {
        "apiVersion": "v1",
        "kind": "Pod",
        "metadata": {"name": f"{CHECK_POD}-{run_id}", "namespace": "kube-system", "labels": labels},
        "spec": {
            "containers": [container],
            "hostNetwork": True,  # kubeadm looks at the node's routes, and no job may need a network plugin
            "restartPolicy": "OnFailure",
            "terminationGracePeriodSeconds": 1,
            "securityContext": {
                "seccompProfile": {"type": "RuntimeDefault"},
                "seLinuxOptions": {"type": "spc_t"},
            },
            "volumes": volumes,
        },
    }
