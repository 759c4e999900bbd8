"""Runs commands of the node's own kubeadm, which can write only to the job's folder."""

import json
import re
from collections.abc import Sequence
from pathlib import Path

from lastgood.api.base import Model
from lastgood.host import disk
from lastgood.manifest.pod import Json
from lastgood.node.kubeadm import program
from lastgood.node.kubeadm.configuration import KubeadmFailed
from lastgood.node.kubeadm.jobs import Job, Jobs
from lastgood.node.kubeadm.program import COMMANDS, HOST, KUBEADM_SECONDS, SEARCH_PATH, WORK

_NOISE = re.compile(r"[IW]\d{4} |To see the stack trace")


class KubeadmResult(Model):
    version: str = ""
    """Empty if no kubeadm ran."""
    error: str = ""

    @property
    def complaint(self) -> str:
        """Return the end of kubeadm's error, without its log lines."""
        return " ".join(line for line in self.error.splitlines() if not _NOISE.match(line))[-500:]

    @property
    def not_found(self) -> str:
        return f"no kubeadm runs from {SEARCH_PATH}" + (f" ({self.error})" if self.error else "")


def run_kubeadm(
    jobs: Jobs, folder: Path, commands: Sequence[Sequence[str]], env: Sequence[Json] = ()
) -> KubeadmResult:
    """Run the commands until one fails. They find the folder at WORK. Raises KubeadmFailed if none ends."""
    disk.write(folder / COMMANDS, json.dumps(commands).encode())
    mounts: list[tuple[Path, Json]] = [
        (Path("/"), {"mountPath": HOST, "readOnly": True, "recursiveReadOnly": "IfPossible"}),
        (folder, {"mountPath": f"{HOST}{WORK}"}),
    ]
    job = Job(program.__name__, ["SYS_CHROOT", "DAC_OVERRIDE"], mounts, 2 * KUBEADM_SECONDS, env)
    try:
        return KubeadmResult.model_validate_json(jobs.run(folder, job))
    except TimeoutError as error:
        raise KubeadmFailed(f"kubeadm gave no result: {error}") from None
