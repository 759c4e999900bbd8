"""What the kubelet is doing with static pods, as seen from the node's files and processes.

Mirror pods are of no use for this: they need an API, and lag by minutes after a swap.
"""

import os
import re
import signal
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from lastgood.host import container_log
from lastgood.manifest.pod import Manifest

_PROC = Path("/proc")
_STATIC_UID = re.compile(r"[0-9a-f]{32}")  # a hash; the UIDs of pods from the API have dashes


@dataclass(frozen=True)
class StaticPod:
    """One version of a static pod whose server the kubelet has started at least once."""

    uid: str
    process_name: str
    logs: dict[int, Path]  # by restart count; the kubelet keeps the last two

    @property
    def restarts(self) -> int:
        return max(self.logs)

    def log(self) -> list[str]:
        """Return the log of the container's latest run."""
        return container_log.read(self.logs[self.restarts])

    def log_of(self, run: int) -> list[str]:
        """Return the log of the run with this restart count, or once that is deleted, of a later exit."""
        return (container_log.read(self.logs[run]) if run in self.logs else []) or self.exit_log()

    def exit_log(self) -> list[str]:
        """Return the log of the last run that exited.

        That is the previous run while its log exists. The kubelet deletes that log once the latest run has
        exited.
        """
        earlier = self.logs.get(self.restarts - 1)
        return (container_log.read(earlier) if earlier else []) or self.log()


class Kubelet:
    def __init__(self, node_name: str, pods_dir: Path, pod_logs_dir: Path) -> None:
        self._node_name, self._pods_dir, self._pod_logs_dir = node_name, pods_dir, pod_logs_dir

    def is_running(self) -> bool:
        return any(_name(pid) == "kubelet" for pid in _pids())

    def admitted(self) -> set[str]:
        """Return the UIDs of the static pods that the kubelet is setting up or runs.

        These appear long before the pods' logs do.
        """
        return {path.name for path in self._pods_dir.iterdir() if _STATIC_UID.fullmatch(path.name)}

    def pods(self, manifest: Manifest) -> list[StaticPod]:
        """Return every version of the manifest's pod that has a log, oldest first."""
        prefix = f"{manifest.metadata.get('namespace') or 'default'}_{manifest.name}-{self._node_name}_"
        found = []
        for folder in self._pod_logs_dir.iterdir():
            if folder.name.startswith(prefix):
                with suppress(FileNotFoundError):
                    files = (folder / manifest.container["name"]).iterdir()
                    logs = {int(f.stem): f for f in files if f.suffix == ".log" and f.stem.isdecimal()}
                    if logs:
                        found.append(
                            (
                                folder.stat().st_mtime_ns,
                                StaticPod(
                                    folder.name.removeprefix(prefix), manifest.program.process_name, logs
                                ),
                            )
                        )
        return [pod for _, pod in sorted(found, key=lambda pair: pair[0])]

    def processes(self, pods: list[StaticPod]) -> list[int]:
        """Return the PIDs of these pods' servers, found by the pod's UID in the name of their cgroup."""
        return [pid for pid in _pids() if _belongs(pid, pods)]

    def pid(self, manifest: Manifest) -> int | None:
        """Return the id of the process that runs in the pod of this name, if one does."""
        return next(iter(self.processes(self.pods(manifest))), None)

    def start_uptime(self, pid: int) -> float | None:
        """Return when a process started, in seconds since boot, or None if it is gone."""
        fields = _read(pid, "stat").rpartition(")")[2].split()
        return int(fields[19]) / os.sysconf("SC_CLK_TCK") if fields else None

    def latest_log(self, manifest: Manifest) -> list[str]:
        """Return the log of the newest pod of this name; empty if none has started."""
        return [line for pod in self.pods(manifest)[-1:] for line in pod.log()]

    def kill(self, pods: list[StaticPod]) -> None:
        """Kill these pods' servers.

        If the node forbids that, the kubelet kills them after the grace period.
        """
        self._signal(pods, signal.SIGKILL)

    def pause(self, pods: list[StaticPod]) -> None:
        """Stop these pods' processes until `resume`, if the node allows that."""
        self._signal(pods, signal.SIGSTOP)

    def resume(self, pods: list[StaticPod]) -> None:
        self._signal(pods, signal.SIGCONT)

    def _signal(self, pods: list[StaticPod], number: signal.Signals) -> None:
        for pid in self.processes(pods):
            with suppress(OSError):  # it is gone, AppArmor forbids the signal, or Linux is older than 5.3
                handle = os.pidfd_open(pid)
                try:
                    if _belongs(pid, pods):  # check again: the PID may have been reused meanwhile
                        signal.pidfd_send_signal(handle, number)
                finally:
                    os.close(handle)

    def memory_used(self, pods: list[StaticPod]) -> int:
        """Return the resident memory of these pods' servers, in bytes."""
        used = 0
        for pid in self.processes(pods):
            with suppress(OSError):
                used += int((_PROC / f"{pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE")
        return used

    def memory_available(self) -> int:
        fields = dict(line.split(":") for line in (_PROC / "meminfo").read_text().splitlines())
        return int(fields["MemAvailable"].split()[0]) * 1024

    def oom_kills(self) -> int | None:
        """Return how many processes the kernel has killed for lack of memory, in any container too."""
        with suppress(OSError):
            if count := re.search(r"^oom_kill (\d+)$", (_PROC / "vmstat").read_text(), re.MULTILINE):
                return int(count[1])
        return None

    def boot(self) -> str:
        """Return an id that changes when the node restarts.

        This also works if the node is a container, whose kernel keeps running.
        """
        first_process_started = (_PROC / "1/stat").read_text().rpartition(")")[2].split()[19]
        return f"{(_PROC / 'sys/kernel/random/boot_id').read_text().strip()}/{first_process_started}"


def _pids() -> list[int]:
    return [int(entry.name) for entry in os.scandir(_PROC) if entry.name.isdecimal()]


def _read(pid: int, entry: str) -> str:
    """Return the content of /proc/<pid>/<entry>, or an empty string if the process is gone."""
    try:
        with open(f"{_PROC}/{pid}/{entry}", errors="replace") as file:  # noqa: PTH123
            return file.read()
    except OSError:
        return ""


def _name(pid: int) -> str:
    return _read(pid, "comm").strip()


def _belongs(pid: int, pods: list[StaticPod]) -> bool:
    name = _name(pid)
    return any(name == pod.process_name and f"pod{pod.uid}" in _read(pid, "cgroup") for pod in pods)
