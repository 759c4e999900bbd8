"""Builds everything that a release consists of, all with the version in pyproject.toml."""

import argparse
import hashlib
import os
import shutil
import sys
import tarfile
import tomllib
from pathlib import Path
from tempfile import TemporaryDirectory

import yaml

from testbed.shell import PROJECT, run
from tools import binaries

NAMESPACE = "lastgood-system"
PLATFORMS = "linux/amd64,linux/arm64"
_PROJECT = tomllib.loads((PROJECT / "pyproject.toml").read_text())["project"]
VERSION: str = _PROJECT["version"]


def wheel(folder: Path) -> Path:
    run(
        "env",
        "-C",
        PROJECT,
        sys.executable,
        "-m",
        "hatchling",
        "build",
        "--target=wheel",
        f"--directory={folder}",
    )
    return folder / f"lastgood-{VERSION}-py3-none-any.whl"


def image(folder: Path, repository: str, *, push: bool) -> None:
    """Push the image for all platforms, or save it for this machine's."""
    base, name = os.environ.get("PYTHON_BASE_IMAGE"), f"{repository}:{VERSION}"
    options = [f"--tag={name}", *(["--build-arg", f"BASE_IMAGE={base}"] if base else []), str(PROJECT)]
    if push:
        run("docker", "buildx", "build", f"--platform={PLATFORMS}", "--push", *options, timeout=3600)
    else:
        run("docker", "build", "--quiet", *options, timeout=1200)
        run("docker", "save", f"--output={folder}/lastgood-{VERSION}-image.tar", name, timeout=600)


def chart(folder: Path, repository: str) -> Path:
    """Package the chart with this release's image as its default."""
    with TemporaryDirectory() as scratch:
        copy = Path(shutil.copytree(PROJECT / "charts/lastgood", Path(scratch, "lastgood")))
        values = copy / "values.yaml"
        values.write_text(values.read_text().replace("repository: lastgood\n", f"repository: {repository}\n"))
        versions = (f"--version={VERSION}", f"--app-version={VERSION}")
        run(binaries.path("helm"), "package", copy, *versions, f"--destination={folder}")
    return folder / f"lastgood-{VERSION}.tgz"


def install_manifest(folder: Path, packaged: Path) -> None:
    labels = {"pod-security.kubernetes.io/enforce": "privileged"}
    namespace = {"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": NAMESPACE, "labels": labels}}
    rendered = run(binaries.path("helm"), "template", "lastgood", packaged, f"--namespace={NAMESPACE}")
    (folder / "install.yaml").write_text(yaml.safe_dump(namespace) + rendered)


def krew_plugin(folder: Path, built_wheel: Path, downloads: str) -> None:
    archive = folder / f"kubectl-lastgood-{VERSION}.tar.gz"
    with tarfile.open(archive, "w:gz") as tar:
        for file in (built_wheel, PROJECT / "tools/kubectl-lastgood", PROJECT / "LICENSE"):
            tar.add(file, file.name)
        tar.add(PROJECT / "requirements/runtime.txt", "requirements.txt")
    platform = {
        "selector": {"matchExpressions": [{"key": "os", "operator": "In", "values": ["linux", "darwin"]}]},
        "uri": f"{downloads}/{archive.name}",
        "sha256": _sha256(archive),
        "bin": "kubectl-lastgood",
    }
    spec = {
        "version": f"v{VERSION}",
        "shortDescription": "Change a control plane with no outage",
        "description": _PROJECT["description"],
        "caveats": "It needs Python 3.11 or later, and installs its libraries with pip when it first runs.",
        "platforms": [platform],
    }
    head = {"apiVersion": "krew.googlecontainertools.github.com/v1alpha2", "kind": "Plugin"}
    plugin = head | {"metadata": {"name": "lastgood"}, "spec": spec}
    (folder / "krew.yaml").write_text(yaml.safe_dump(plugin, sort_keys=False))


def checksums(folder: Path) -> None:
    lines = [f"{_sha256(file)}  {file.name}\n" for file in sorted(folder.iterdir())]
    (folder / "SHA256SUMS").write_text("".join(lines))


def _sha256(file: Path) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--folder", type=Path, default=PROJECT / "dist", help="gets a folder for the version")
    parser.add_argument("--image", default="lastgood", help="the image's repository")
    parser.add_argument("--downloads", help="the URL under which the files will be published")
    parser.add_argument("--tag", default=f"v{VERSION}", help="the git tag, which must name the version")
    parser.add_argument("--push", action="store_true", help=f"push the image for {PLATFORMS}, and save none")
    asked = parser.parse_args()
    if asked.tag != f"v{VERSION}":
        parser.error(f"the tag is {asked.tag}, but pyproject.toml has the version {VERSION}")
    folder = asked.folder.absolute() / asked.tag
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    krew_plugin(folder, wheel(folder), asked.downloads or folder.as_uri())
    install_manifest(folder, chart(folder, asked.image))
    for schema in (PROJECT / "schemas").iterdir():
        shutil.copy(schema, folder)
    image(folder, asked.image, push=asked.push)
    checksums(folder)
    print(folder)


if __name__ == "__main__":
    main()
