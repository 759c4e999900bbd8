"""The node's part of `lastgood rotate-encryption-key`: writes each step's file, for the spec's hostPath.

The files are made here, so that no old key leaves the node and the new one never enters the etcd that it
protects. They are never removed, because an etcd backup needs the keys that it was written with.
"""

from lastgood.api.inquiry import AddKey, KeyAdded
from lastgood.components.apiserver.keys.rotation import FLAG, CannotRotate, Stage, stages
from lastgood.components.apiserver.keys.usage import IDENTITY, KeyKind, KeyUsage, keys_of
from lastgood.host import disk
from lastgood.host.files import HostFiles
from lastgood.manifest import yaml_io
from lastgood.manifest.effective_config import EffectiveConfig
from lastgood.node.layout import NodeLayout
from lastgood.node.store.revisions import RevisionStore


def add_key(layout: NodeLayout, store: RevisionStore, host: HostFiles, question: AddKey) -> KeyAdded:
    """Write the configuration of each step of a rotation and return their folder, or raise CannotRotate.

    Raises FileExistsError if the node has a key of that name.
    """
    manifest = store.good().manifest
    running = host.config_of(manifest, store.files_of(manifest))
    planned = stages(running, question.name, question.secret)
    files = {stage: yaml_io.dump(configuration) for stage, configuration in planned.items()}
    last = keys_of(EffectiveConfig({FLAG: [Stage.RETIRE]}, {Stage.RETIRE: files[Stage.RETIRE]}))
    keys = {use.key for use in map(KeyUsage.parse, last.writes) if use.kind == KeyKind.ENCRYPTION} - {
        IDENTITY
    }
    if len(keys) != 1:
        raise CannotRotate("the running encryption configuration has a provider that lastgood does not know")
    folder = layout.home / "keys" / question.name
    folder.parent.mkdir(mode=0o700, exist_ok=True)
    folder.mkdir(mode=0o700)  # fails if it exists, so that no key is ever overwritten
    for stage, content in files.items():
        disk.write(folder / stage, content)
    if host.find(str(folder / Stage.ADD)) is None:
        raise CannotRotate(f"add {folder.parent} to the chart's agent.readableHostPaths")
    return KeyAdded(folder=str(folder), key=keys.pop())
