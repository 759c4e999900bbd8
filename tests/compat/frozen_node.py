"""A model node as plain data, so that one release can stop on it and another carry on."""

import hashlib
import re
import shutil
from dataclasses import asdict, fields
from pathlib import Path

from tests.node.model import ModelNode, Server

ROOT = "/NODE"
_SPARE = ".lastgood-spare-"  # random bytes that only hold space


def freeze(node: ModelNode, manifests: dict[str, str]) -> dict:
    """Return a node's files and running servers. `manifests` collects those of its pods, by uid."""
    root = node.layout.kubernetes_dir.parent
    files, links, folders = {}, {}, []
    for path in sorted(root.rglob("*")):
        name = str(path.relative_to(root))
        if path.is_symlink():
            links[name] = str(path.readlink())
        elif path.is_file():
            files[name] = "" if path.name.startswith(_SPARE) else path.read_text().replace(str(root), ROOT)
            if path.parent == node.layout.manifests:
                manifests[hashlib.md5(path.read_bytes()).hexdigest()] = files[name]
        elif not any(path.iterdir()):
            folders.append(name)
    return {
        "time": node.world.time,
        "steered": node.world.steered,
        "servers": [asdict(server) for server in node.world.servers.values()],
        "manifests": dict(manifests),
        "folders": folders,
        "links": links,
        "files": files,
    }


def thaw(frozen: dict, root: Path) -> ModelNode:
    """Return a frozen node, set up under `root`, with an agent that has only just started."""
    node = ModelNode(root)
    shutil.rmtree(root)
    # A pod's uid is a hash of its manifest, and a manifest names the node's folders.
    uids = {
        uid: hashlib.md5(text.replace(ROOT, str(root)).encode()).hexdigest()
        for uid, text in frozen["manifests"].items()
    }

    def moved(text: str) -> str:
        return re.sub(r"[0-9a-f]{32}", lambda uid: uids.get(uid[0], uid[0]), text).replace(ROOT, str(root))

    for name in frozen["folders"]:
        (root / moved(name)).mkdir(parents=True)
    for name, text in frozen["files"].items():
        path = root / moved(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(moved(text))
        path.chmod(0o600)
    for name, target in frozen["links"].items():
        (root / name).symlink_to(target)
    known = {field.name for field in fields(Server)}  # another release's model may have more
    servers = [
        Server(**{name: server[name] for name in known & server.keys()} | {"uid": moved(server["uid"])})
        for server in frozen["servers"]
    ]
    world = node.world
    world.time, world.steered = frozen["time"], frozen["steered"]
    world.servers = {server.uid: server for server in servers}
    node.restart_agent()
    return node
