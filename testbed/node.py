"""One node of a kind cluster, reached through Docker, so also while its API server is down."""

from dataclasses import dataclass

from testbed.shell import run

MANIFESTS = "/etc/kubernetes/manifests"
LIVE_MANIFEST = f"{MANIFESTS}/kube-apiserver.yaml"
STORE = "/etc/kubernetes/lastgood"
PORT = 6443
CONTROLLERS = ("kube-controller-manager", "kube-scheduler")
# Command lines, as patterns for `Node.processes`.
MONITOR = "[^ ]*python3? -m lastgood.node.monitor"
ANY_SERVER = "[^ ]*kube-apiserver .*"
STAND_IN = "[^ ]*kube-apiserver .*--secure-port=6444( .*)?"
# Only IPv6's loopback address is never steered to a stand-in, and never gated.
_ASK_READY = "curl -fskg --max-time 5 --noproxy '*' 'https://[::1]:{port}/readyz'"
ASK_READY = _ASK_READY.format(port=PORT)


@dataclass(frozen=True)
class Process:
    """A process on a node. It includes the start time, so a restart never compares equal."""

    pid: int
    started: int
    """In clock ticks since the machine booted."""


@dataclass(frozen=True)
class Node:
    name: str
    port: int = PORT

    def run(self, *command: str, stdin: str = "", check: bool = True, timeout: float = 120) -> str:
        return run("docker", "exec", "-i", self.name, *command, stdin=stdin, check=check, timeout=timeout)

    def sh(self, script: str, *args: str, stdin: str = "", check: bool = True) -> str:
        """Run a bash script, which finds `args` as $1 and so on."""
        return self.run("bash", "-c", script, "bash", *args, stdin=stdin, check=check)

    def read(self, path: str) -> str:
        return self.run("cat", path)

    def write(self, path: str, content: str, mode: int = 0o600) -> None:
        """Replace a file in one step, through a dot file, which the kubelet does not load."""
        script = 'new=$(dirname "$1")/.e2e; install -D -m "$2" /dev/stdin "$new" && mv "$new" "$1"'
        self.sh(script, path, f"{mode:o}", stdin=content)

    def exists(self, path: str) -> bool:
        return bool(self.sh('if test -e "$1"; then echo yes; fi', path))

    def ls(self, folder: str) -> list[str]:
        return self.run("ls", "-A", folder).splitlines()

    @property
    def address(self) -> str:
        template = "--format={{range .NetworkSettings.Networks}}{{.IPAddress}}{{end}}"
        return run("docker", "inspect", template, self.name).strip()

    def reboot(self) -> None:
        """Restart the node as a power cut would: no process gets to shut down."""
        run("docker", "restart", "--time=0", self.name)

    def processes(self, pattern: str) -> list[Process]:
        """Return the processes whose whole command line matches a POSIX extended regex, oldest first."""
        script = 'for pid in $(pgrep -xf "$(cat)"); do cat "/proc/$pid/stat" || true; done'
        lines = self.sh(script, stdin=pattern).splitlines()
        found = [Process(int(line.split()[0]), int(line.rpartition(") ")[2].split()[19])) for line in lines]
        return sorted(found, key=lambda process: process.started)

    def server(self) -> Process | None:
        """Return the real kube-apiserver's process, never a stand-in's or a pre-flight's."""
        found = self.processes(f"[^ ]*kube-apiserver .*--secure-port={self.port}( .*)?")
        return found[-1] if found else None

    def server_args(self) -> list[str]:
        """Return the flags that the real kube-apiserver was started with."""
        return self._of_server("cmdline")[1:]

    def server_env(self) -> dict[str, str]:
        return dict(entry.split("=", 1) for entry in self._of_server("environ"))

    def server_file(self, path: str) -> str:
        """Return a file's content as the real kube-apiserver sees it in its container."""
        return self._read_proc(f"root{path}")

    def _of_server(self, entry: str) -> list[str]:
        return self._read_proc(entry).split("\0")[:-1]

    def _read_proc(self, path: str) -> str:
        server = self.server()
        assert server, f"no kube-apiserver runs on {self.name}"
        return self.read(f"/proc/{server.pid}/{path}")

    def kill(self, process: Process) -> None:
        self.sh('kill -KILL "$1"', str(process.pid))

    def restart_kubelet(self) -> None:
        """Kill the kubelet, which the node then starts again. The lab has no systemctl."""
        self.kill(*self.processes("[^ ]*kubelet .*"))

    def server_ready(self) -> bool:
        return self.sh(_ASK_READY.format(port=self.port), check=False) == "ok"

    def successor_ready(self, old: Process | None) -> bool:
        """Return whether a server other than `old` is ready.

        That a newer process exists is not enough: a restarted kubelet starts it while `old` still answers.
        """
        return old not in self.processes(ANY_SERVER) and self.server_ready()

    def last_known_good(self) -> str:
        return self.run("readlink", "-e", f"{STORE}/last-known-good").strip()

    def trial_pods(self) -> list[str]:
        """Return the file names of the monitor's, pre-flight's and stand-in's manifests that exist now."""
        return [name for name in self.ls(MANIFESTS) if name.startswith("lastgood-")]


def controller_restarts(node: Node) -> int:
    """Return how often the controller manager and the scheduler have restarted, in total.

    This reads the numbers of the kubelet's log files, because mirror pods lag behind after an outage.
    """
    logs = (node.sh('basename -s .log -a /var/log/pods/*/"$1"/*.log', name) for name in CONTROLLERS)
    return sum(max(map(int, numbers.split())) for numbers in logs)
