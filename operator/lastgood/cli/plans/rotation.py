"""Where a rotation of the encryption key stands, and the spec of each of its stages.

All of its state is in the config. An annotation names the new key and the folder of its files on the nodes,
and the file that the spec names is the stage. If the spec names none of them, someone has overruled the
rotation, and the annotation is void.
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
    folder: str
    key: str
    """Its fingerprint."""
    accepted: str = ""
    """The entry of acceptRisks that was added to retire the old keys."""

    @classmethod
    def in_progress(cls, annotations: Mapping[str, str], spec: ConfigSpec) -> Self | None:
        try:
            rotation = cls.model_validate_json(annotations.get(ANNOTATION, ""))
        except ValidationError:
            return None
        return rotation if rotation.stage(spec) else None

    def stage(self, spec: ConfigSpec) -> Stage | None:
        file = spec.files.get(_file_in_use(spec))
        return next((stage for stage in Stage if file and file.host_path == f"{self.folder}/{stage}"), None)

    def spec_at(self, stage: Stage, spec: Mapping[str, Any]) -> dict[str, Any]:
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
        """The resources that have the new key on this node; none until it writes with that key."""
        keys = node.status.keys.running if node.status.keys else Keys()
        reads, writes = (
            [u for u in map(KeyUsage.parse, lines) if u.key == self.key]
            for lines in (keys.reads, keys.writes)
        )
        return reads if writes else []


def conflicting_overrides(spec: ConfigSpec) -> Sequence[str]:
    """The overrides that would keep some node from the new key."""
    return [
        f"spec.nodeOverrides[{position}]"
        for position, each in enumerate(spec.node_overrides)
        if FLAG in map(args.flag_name, [*each.args, *each.remove_args])
    ]


def ran_unchanged(before: Sequence[Node], after: Sequence[Node]) -> bool:
    """Whether the same servers ran throughout. One that fell back has written with an old key again."""

    def runs(node: Node) -> object:
        return node.name, node.status.trial, node.status.current, node.status.keys

    return list(map(runs, before)) == list(map(runs, after))


def _file_in_use(spec: ConfigSpec) -> str:
    """The name in spec.files of the encryption configuration; empty if it is none of them."""
    path, prefix = args.flags(spec.args).get(FLAG, [""])[-1], f"{FILES_MOUNT}/"
    return path.removeprefix(prefix).lstrip("/") if path.startswith(prefix) else ""
