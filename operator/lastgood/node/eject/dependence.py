"""Finds what on a node would miss lastgood's folder."""

import re
from collections.abc import Iterator, Mapping

from lastgood.api.inquiry import CHECK_POD
from lastgood.host.files import HostFiles
from lastgood.manifest.ejected import paths_used
from lastgood.manifest.pod import Manifest
from lastgood.manifest.trial_pods import TrialPod
from lastgood.node.layout import NodeLayout


def uses_of_folder(
    layout: NodeLayout, host: HostFiles, manifest: Manifest, files: Mapping[str, bytes]
) -> Iterator[str]:
    """Yield each path that leads into the folder: of a mount, a flag, or within a file that it reads."""
    own = host.real_path(str(layout.root))
    contents = (*files.values(), *host.config_of(manifest, files).files.values())
    named = (path for content in contents for path in _paths_in(layout, content))
    for path in (*paths_used(manifest), *filter(None, map(manifest.node_path, named))):
        if host.real_path(path).is_relative_to(own):
            yield f"{manifest.program.name} uses {path}"


def uses_by_others(layout: NodeLayout, components: list[NodeLayout]) -> Iterator[str]:
    """Yield each path in the folder that another static pod names, such as etcd."""
    known = {each.live for each in components}
    for file in sorted(layout.manifests.glob("[!.]*")):
        if file not in known and not file.name.startswith((CHECK_POD, *TrialPod)) and file.is_file():
            yield from (f"{file} names {path}" for path in _paths_in(layout, file.read_bytes()))


def _paths_in(layout: NodeLayout, content: bytes) -> list[str]:
    pattern = rf"{re.escape(str(layout.root))}(?![\w.-])[^\s\"',}}\]\0]*"
    return re.findall(pattern, content.decode(errors="replace"))
