"""Pin a release: `python -m tests.compat.pin COMMIT` stores what that commit's own code writes."""

import argparse
import tempfile
from pathlib import Path

from tests.compat.releases import Release, git


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("commit", help="a released commit, or its tag")
    name = parser.parse_args().commit
    found = git("rev-parse", "--short=7", "--verify", "--end-of-options", f"{name}^{{commit}}")
    if found.returncode:
        parser.error(f"git knows no commit {name}")
    release = Release(found.stdout.decode().strip())
    with tempfile.TemporaryDirectory() as folder:
        release.unpack(Path(folder)).python("-m", "tests.compat.record", release.folder)
    print(f"Pinned in {release.folder}")


if __name__ == "__main__":
    main()
