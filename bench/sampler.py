"""What happens on the node, also while it has no API: a trial's steps, and each program's peak memory.

One shell stays on the node for the whole run, because starting one for each look would cost more than the
programs that it looks at.
"""

import subprocess
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime
from typing import IO

from testbed.node import STORE, Node

# It ends when its input does: `read` exits with 1 then, and above 128 when it has only timed out.
_SCRIPT = r"""
pattern='"step": "([A-Za-z]+)".*"stepTime": "([^"]+)"'
while read -rt 0.1; (( $? > 128 )); do
  if [[ -e $1 && $(<"$1") =~ $pattern && ${BASH_REMATCH[2]} != "$last" ]]; then
    last=${BASH_REMATCH[2]}
    echo "step ${BASH_REMATCH[1]} $last"
  fi
  (( ++turn % 10 )) || pgrep -af '^[^ ]*python3? -m lastgood[.]' | while read -r pid _ _ module _; do
    while read -r key kibibytes _; do
      [[ $key == VmHWM: ]] && echo "memory ${module##*.} $kibibytes"
    done <"/proc/$pid/status"
  done 2>/dev/null
done
"""


@dataclass
class NodeSamples:
    steps: list[tuple[float, str]] = field(default_factory=list)  # when each began, by the journal
    peak_mebibytes: dict[str, float] = field(default_factory=dict)

    def read(self, lines: IO[str]) -> None:
        for kind, name, value in map(str.split, lines):
            if kind == "step":
                self.steps.append((datetime.fromisoformat(value).timestamp(), name))
            else:
                self.peak_mebibytes[name] = max(self.peak_mebibytes.get(name, 0), int(value) / 1024)


@contextmanager
def sampling(node: Node) -> Iterator[NodeSamples]:
    seen = NodeSamples()
    command = ["docker", "exec", "-i", node.name, "bash", "-c", _SCRIPT, "bash", f"{STORE}/journal.json"]
    pipe = subprocess.PIPE
    with (
        subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True) as shell,
        ThreadPoolExecutor(1) as thread,
    ):
        assert shell.stdin
        assert shell.stdout
        reading = thread.submit(seen.read, shell.stdout)
        try:
            yield seen
        finally:
            shell.stdin.close()
        reading.result()
