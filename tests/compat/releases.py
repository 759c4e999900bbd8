"""The pinned releases: what each one wrote, kept under `pinned/<commit>/`, and its source, from git."""

import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import yaml

PINNED = Path(__file__).with_name("pinned")
REPOSITORY = Path(__file__).parents[2]


def git(*args: str) -> subprocess.CompletedProcess[bytes]:
    return subprocess.run(["git", "-C", REPOSITORY, *args], capture_output=True, check=False)


@dataclass(frozen=True)
class Source:
    """A release's files, unpacked."""

    root: Path

    @property
    def environment(self) -> dict[str, str]:
        """Return the variables with which Python imports this release, and from today only what it lacks."""
        path = os.pathsep.join(map(str, [self.root / "operator", self.root, REPOSITORY]))
        return os.environ | {"PYTHONPATH": path}

    def python(self, *args: object, stdin: str = "") -> str:
        """Run Python on this release's code, and return what it prints."""
        command = [sys.executable, *map(str, args)]
        done = subprocess.run(
            command, cwd=self.root, env=self.environment, input=stdin, text=True, capture_output=True
        )
        assert done.returncode == 0, done.stderr
        return done.stdout


@dataclass(frozen=True)
class Release:
    commit: str

    def __str__(self) -> str:
        return self.commit

    @property
    def folder(self) -> Path:
        return PINNED / self.commit

    def read(self, name: str):
        """Return the content of one of the release's stored files."""
        return yaml.load((self.folder / f"{name}.yaml").read_text(), yaml.CSafeLoader)

    def unpack(self, root: Path) -> Source:
        """Write the release's source into a folder, and return it."""
        archive = git("archive", self.commit)
        if archive.returncode:
            raise RuntimeError(
                f"git cannot read the released commit {self.commit}: {archive.stderr.decode().strip()}. "
                "In a shallow clone, run `git fetch --unshallow`; in a GitHub workflow, set `fetch-depth: 0`."
            )
        root.mkdir(parents=True, exist_ok=True)
        subprocess.run(["tar", "-x", "-C", root], input=archive.stdout, check=True)
        return Source(root)


RELEASES = [Release(folder.name) for folder in sorted(PINNED.glob("*/"))]
