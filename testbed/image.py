"""The image of this working tree."""

import os
from functools import cache

from testbed.shell import PROJECT, run

REPOSITORY = "lastgood-e2e"


@cache
def build() -> str:
    """Build the image once per process, and return its name.

    The tag is the image's id, so that installing a new build replaces the pods.
    """
    base = os.environ.get("PYTHON_BASE_IMAGE")
    options = ["--build-arg", f"BASE_IMAGE={base}"] if base else []
    image_id = run("docker", "build", "--quiet", *options, PROJECT, timeout=1200).split()[-1]
    image = f"{REPOSITORY}:{image_id.removeprefix('sha256:')[:12]}"
    run("docker", "tag", image_id, image)
    return image


def remove_all() -> None:
    for image in run("docker", "images", "--format={{.Repository}}:{{.Tag}}", REPOSITORY).split():
        run("docker", "rmi", image)
