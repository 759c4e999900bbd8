"""The program of the pod that runs the node's own kubeadm: `python -m lastgood.node.kubeadm.program`.

kubeadm looks at the node to decide what to mount, so it runs with the node's root as its own. That is
read-only, except for the work folder.
"""

import json
import os
import subprocess
from pathlib import Path

HOST = "/host"
WORK = Path("/tmp")  # every node has this folder for the pod to mount over
COMMANDS, OUTPUT, RESULT = "commands.json", "rendered", "result.json"
SEARCH_PATH = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin:/opt/bin"
KUBEADM_SECONDS = 60


def _kubeadm(*arguments: str) -> subprocess.CompletedProcess[str]:
    variables = {"PATH": SEARCH_PATH, "KUBEADM_INIT_DRYRUN_DIR": str(WORK / OUTPUT)}
    return subprocess.run(
        ["kubeadm", *arguments],
        env=os.environ | variables,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        timeout=KUBEADM_SECONDS,
        check=False,
    )


def _run(commands: list[list[str]]) -> dict[str, str]:
    """Return kubeadm's version, and the error of the first command that fails."""
    version = ""
    try:
        version = _kubeadm("version", "--output=short").stdout.strip()
        for arguments in commands:
            if (done := _kubeadm(*arguments)).returncode:
                error = done.stderr.strip() or f"it exited with status {done.returncode}"
                return {"version": version, "error": error}
    except (OSError, subprocess.TimeoutExpired) as failure:
        return {"version": version, "error": str(failure)}
    return {"version": version}


def main() -> None:
    os.chroot(HOST)
    os.chdir(WORK)
    staged = WORK / f".{RESULT}"
    staged.write_text(json.dumps(_run(json.loads((WORK / COMMANDS).read_bytes()))), encoding="utf-8")
    staged.rename(WORK / RESULT)


if __name__ == "__main__":
    main()
