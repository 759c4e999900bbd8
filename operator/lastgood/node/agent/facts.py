"""Looks at the node before a candidate starts. See `NodeFacts`."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from lastgood.components.base import Inputs
from lastgood.host.files import HostFiles
from lastgood.host.filesystems import EntryKind, follow
from lastgood.host.kubelet import Kubelet
from lastgood.manifest.effective_config import EffectiveConfig
from lastgood.manifest.file_reference import ReadFile
from lastgood.manifest.limits import new_limit
from lastgood.manifest.pod import Manifest
from lastgood.node.agent.restartability import ContainerFiles
from lastgood.node.store.facts import NodeFacts, UnmountedFile

_MOST_FILES = 32


@dataclass(frozen=True)
class FactFinder:
    host: HostFiles
    inputs: Inputs
    kubelet: Kubelet

    def collect(self, candidate: Manifest, files: Mapping[str, bytes], running: Manifest) -> NodeFacts:
        """Return the facts about a candidate that has these files of its own."""
        kubelet, is_tighter = self.kubelet, new_limit(candidate, running, "memory")
        return NodeFacts(
            unmounted=list(self._unmounted(candidate, files))[:_MOST_FILES],
            memory_used=kubelet.memory_used(kubelet.pods(running)) if is_tighter else 0,
            oom_kills=kubelet.oom_kills(),
        )

    def _unmounted(self, server: Manifest, files: Mapping[str, bytes]) -> Iterator[UnmountedFile]:
        container, node = ContainerFiles(self.host, server, files), self.host.filesystems()
        for path, named_by in self._named_paths(server, container.read).items():
            if (inside := follow(path, container.look)) and inside.kind is not EntryKind.ABSENT:
                continue
            # Behind a mount there may be a symlink that leads out of it.
            behind_mount = server.node_path(path)
            entry = follow(behind_mount or path, node.look)
            if entry and entry.kind is not EntryKind.ABSENT and str(entry.path).isprintable():
                is_file = entry.kind is EntryKind.FILE
                yield UnmountedFile(path=path, named_by=named_by, on_node=str(entry.path), is_file=is_file)
            elif not entry and not behind_mount:
                yield UnmountedFile(path=path, named_by=named_by)

    def _named_paths(self, server: Manifest, read: ReadFile) -> dict[str, str]:
        """Return the setting that names each path. Any flag's value that starts with a slash may be one."""
        config = EffectiveConfig(server.flags)
        named = {
            file.path: f"--{file.flag} through {file.named_in}" if file.named_in else f"--{file.flag}"
            for file in self.inputs.references(config, read)
            if file.quotable
        }
        for flag, values in config.flags.items():
            if flag not in server.program.output_flags:
                named |= {path: f"--{flag}" for path in values if path.startswith("/") and path not in named}
        for socket in self.inputs.sockets(config, read):
            named.setdefault(socket, "the configuration")
        return {path: setting for path, setting in named.items() if path.isprintable()}
