"""Programs for the tests and the demo, from conda-forge or from a folder of your own.

    python -m tools.binaries PROGRAM [VERSION]    prints the program's path
    python -m tools.binaries --cache              prints where downloads are kept

Each package is installed once into a folder of its own in the user's cache, under a lock, so that parallel
runs share it. If LASTGOOD_BIN_DIR is set, nothing is downloaded: `<program>-<version>` is taken from that
folder, or plain `<program>` where any version will do.
"""

import argparse
import fcntl
import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

OWN_FOLDER = "LASTGOOD_BIN_DIR"
KUBERNETES = "1.34.3"
OLDEST = "1.30.3"  # that lastgood supports


class Package(NamedTuple):
    name: str
    version: str


_SERVER = Package("kubernetes-server", KUBERNETES)
PACKAGES = {
    "coredns": Package("coredns", "1.8.4"),
    "etcd": Package("etcd", "3.4.16"),
    "helm": Package("kubernetes-helm", "4.2.0"),
    "kind": Package("kubernetes-kind", "0.31.0"),
    "kube-apiserver": _SERVER,
    "kube-controller-manager": _SERVER,
    "kube-proxy": _SERVER,
    "kube-scheduler": _SERVER,
    "kubeadm": _SERVER,
    "kubectl": Package("kubernetes-client", KUBERNETES),
    "kubelet": _SERVER,
}
HELM_3 = "3.19.0"


class Unavailable(Exception):
    """A program could not be found or fetched. The message says how to provide it."""


def cache() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "lastgood"


def path(program: str, version: str | None = None) -> Path:
    """Return the path of a program, and fetch it if needed.

    `version` may be a prefix, such as "1.33". The default is the pinned version.
    """
    if program not in PACKAGES:
        raise Unavailable(f"{program} is not one of {', '.join(PACKAGES)}")
    if folder := os.environ.get(OWN_FOLDER):
        own = Path(folder).absolute() / (f"{program}-{version}" if version else program)
        if not os.access(own, os.X_OK):
            raise Unavailable(f"{own} is not an executable. Put it there, or unset {OWN_FOLDER}.")
        return own
    name, pinned = PACKAGES[program]
    return _installed(Package(name, version or pinned)) / "bin" / program


def _installed(package: Package) -> Path:
    prefix = cache() / f"{package.name}-{package.version}"
    complete = prefix / ".complete"
    if complete.exists():
        return prefix
    cache().mkdir(parents=True, exist_ok=True)
    with (cache() / ".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not complete.exists():
            print(f"fetching {package.name} {package.version} from conda-forge", file=sys.stderr)
            shutil.rmtree(prefix, ignore_errors=True)  # what an interrupted run left
            _fetch(package, prefix)
            complete.touch()
    return prefix


def _fetch(package: Package, prefix: Path) -> None:
    script = Path(__file__).with_name("fetch.py")
    command = [sys.executable, str(script), f"{package.name}={package.version}", str(prefix), str(cache())]
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode:
        raise Unavailable(
            f"could not fetch {package.name} {package.version} from conda-forge: {done.stderr.strip()}\n"
            f"To use programs of your own, name their folder in {OWN_FOLDER}."
        )


def main() -> None:
    parser = argparse.ArgumentParser(description="Print the path of a program, fetching it if need be.")
    what = parser.add_mutually_exclusive_group(required=True)
    what.add_argument("program", nargs="?", choices=PACKAGES)
    what.add_argument("--cache", action="store_true", help="print where downloads are kept")
    parser.add_argument("version", nargs="?")
    asked = parser.parse_args()
    try:
        print(cache() if asked.cache else path(asked.program, asked.version))
    except Unavailable as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
