"""The progress of an encryption key rotation, and the spec for each of its stages.

All state is in the APIServerConfig. An annotation names the new key and a folder on the nodes, which holds
one encryption configuration for each stage. The file that the spec uses tells the current stage. If the spec
uses none of them, someone has overruled the rotation, and the annotation is ignored.
"""

from collections.abc import Mapping, Sequence
from typing import Any, Self

from pydantic import ValidationError

from lastgood.api import args
from lastgood.api.base import GROUP, Model
from lastgood.api.config import ConfigSpec
from lastgood.api.node import Keys
from lastgood.api.settings import FILES_MOUNT
from lastgood.components.apiserver.keys.rotation import FLAG, Stage
from lastgood.components.apiserver.keys.usage import KeyUsage
from lastgood.rollout.state import Node

ANNOTATION = f"{GROUP}/key-rotation"


class Rotation(Model):
    """The content of the key-rotation annotation."""

    folder: str
    """The folder on each node that holds the encryption configuration of each stage."""
    key: str
    """The fingerprint of the new key."""
    accepted: str = ""
    """The entry of acceptRisks that was added to retire the old keys."""

    @classmethod
    def in_progress(cls, annotations: Mapping[str, str], spec: ConfigSpec) -> Self | None:
        """Return the rotation that the config is in, or None if there is none."""
        try:
            rotation = cls.model_validate_json(annotations.get(ANNOTATION, ""))
        except ValidationError:
            return None
        return rotation if rotation.stage(spec) else None

    def stage(self, spec: ConfigSpec) -> Stage | None:
        """Return the stage whose file the spec uses, or None if it uses another file."""
        file = spec.files.get(_file_in_use(spec))
        return next((stage for stage in Stage if file and file.host_path == f"{self.folder}/{stage}"), None)

    def spec_at(self, stage: Stage, spec: Mapping[str, Any]) -> dict[str, Any]:
        """Return a copy of the spec that uses the encryption configuration of this stage.

        The last stage also gets the entry of acceptRisks that allows dropping the old keys.
        """
        typed = ConfigSpec.model_validate(spec)
        name = _file_in_use(typed) or "encryption.yaml"
        while name in typed.files and name != _file_in_use(typed):
            name = f"_{name}"
        spelling = next((each for each in typed.args if args.flag_name(each) == FLAG), FLAG)
        result = dict(spec) | {
            "args": typed.args | {spelling: f"{FILES_MOUNT}/{name}"},
            "files": spec.get("files", {}) | {name: {"hostPath": f"{self.folder}/{stage}"}},
        }
        return result | (
            {"acceptRisks": [*typed.accept_risks, self.accepted]} if stage is Stage.RETIRE else {}
        )

    def new_key_usage(self, node: Node) -> list[KeyUsage]:
        """Return the resources that a node reads with the new key, or [] until it also writes with it."""
        keys = node.status.keys.running if node.status.keys else Keys()
        reads, writes = (
            [u for u in map(KeyUsage.parse, lines) if u.key == self.key]
            for lines in (keys.reads, keys.writes)
        )
        return reads if writes else []


def conflicting_overrides(spec: ConfigSpec) -> Sequence[str]:
    """Return the paths of the node overrides that set or remove the encryption flag."""
    return [
        f"spec.nodeOverrides[{position}]"
        for position, each in enumerate(spec.node_overrides)
        if FLAG in map(args.flag_name, [*each.args, *each.remove_args])
    ]


def ran_unchanged(before: Sequence[Node], after: Sequence[Node]) -> bool:
    """Return whether no node had a trial or changed its revision or keys between the two readings.

    A server that fell back in between may have written with an old key again.
    """

    def runs(node: Node) -> object:
        return node.name, node.status.trial, node.status.current, node.status.keys

    return list(map(runs, before)) == list(map(runs, after))


def _file_in_use(spec: ConfigSpec) -> str:
    """Return the name in spec.files that the encryption flag points to, or "" if it points elsewhere."""
    path, prefix = args.flags(spec.args).get(FLAG, [""])[-1], f"{FILES_MOUNT}/"
    return path.removeprefix(prefix).lstrip("/") if path.startswith(prefix) else ""
