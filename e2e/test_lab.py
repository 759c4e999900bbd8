"""The lab's own parts."""

import os
import shutil
import time
from dataclasses import dataclass
from threading import Thread

import pytest

from testbed import Shape, run
from testbed.kind import KindCluster

pytestmark = [
    pytest.mark.rollouts,
    pytest.mark.skipif(not Shape().node_image.startswith("kind-lab/"), reason="runs only in the lab"),
]

IMAGES = "/kind/images.tar"
KIND_WAITS_SECONDS = 30


@dataclass(frozen=True)
class ImagesFrom(Shape):
    path: str = ""

    def kind_config(self, first_node):
        config = super().kind_config(first_node)
        config["nodes"][0]["extraMounts"] = [{"hostPath": self.path, "containerPath": IMAGES}]
        return config


def test_a_node_that_is_slow_to_import_its_images_becomes_a_cluster(slot, tmp_path):
    slot.empty()
    archive, pipe = tmp_path / "images.tar", tmp_path / "pipe"
    source = run("docker", "create", Shape().node_image).strip()
    run("docker", "cp", f"{source}:{IMAGES}", archive)
    run("docker", "rm", source)
    os.mkfifo(pipe)

    def feed_late():
        with pipe.open("wb") as importer, archive.open("rb") as images:
            time.sleep(KIND_WAITS_SECONDS + 5)
            shutil.copyfileobj(images, importer)

    Thread(target=feed_late, daemon=True).start()
    cluster = KindCluster(ImagesFrom(path=str(pipe)))
    try:
        cluster.create()
        assert cluster.node.server_ready()
    finally:
        cluster.delete()
        archive.unlink()
