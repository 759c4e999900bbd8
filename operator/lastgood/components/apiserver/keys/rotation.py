"""Builds the three encryption configurations that rotate a cluster to a new key.

Each stage can be rolled back to the one before it, so a failed step is always safe to undo.
"""

from enum import StrEnum
from typing import Any

from lastgood.components.apiserver.keys.usage import IDENTITY
from lastgood.components.apiserver.program import ENCRYPTION_FLAG
from lastgood.manifest.effective_config import EffectiveConfig
from lastgood.manifest.pod import Json
from lastgood.manifest.yaml_io import document

FLAG = ENCRYPTION_FLAG

_OFF: Json = {
    "apiVersion": "apiserver.config.k8s.io/v1",
    "kind": "EncryptionConfiguration",
    "resources": [{"resources": ["secrets"], "providers": [{IDENTITY: {}}]}],
}


class Stage(StrEnum):
    """The value is the name of the stage's file."""

    ADD = "1-add-key.yaml"
    WRITE = "2-write-with-key.yaml"
    RETIRE = "3-retire-old-keys.yaml"


class CannotRotate(Exception):
    pass


def stages(running: EffectiveConfig, name: str, secret: str) -> dict[Stage, Json]:
    """Return the encryption configuration of each stage, or raise CannotRotate.

    Resources that the running configuration leaves unencrypted stay so. If it encrypts nothing at all, every
    resource that it lists gets the new key.
    """
    path = running.value(FLAG)
    present = document(running.file(FLAG)) if path else _OFF
    try:
        kinds = [_kinds(entry["providers"]) for entry in present["resources"]]
    except (AttributeError, LookupError, TypeError):
        raise CannotRotate(
            f"the agent cannot read {path} as an encryption configuration; restore the file, or add its "
            "folder to the chart's agent.readableHostPaths"
        ) from None
    used = [kind for of_entry in kinds for kind in of_entry]
    if "kms" in used:
        raise CannotRotate(f"{path} names a KMS provider, whose keys are rotated in the KMS")
    new = {used[0] if used else "secretbox": {"keys": [{"name": name, "secret": secret}]}}

    def at(stage: Stage, entry: Json) -> Json:
        old = entry["providers"]
        order = {Stage.ADD: [*old, new], Stage.WRITE: [new, *old], Stage.RETIRE: [new]}
        return entry | {"providers": order[stage]}

    entries = list(zip(present["resources"], kinds, strict=True))
    return {
        stage: present
        | {"resources": [at(stage, each) if own or not used else each for each, own in entries]}
        for stage in Stage
    }


def _kinds(providers: list[dict[str, Any]]) -> list[str]:
    """Return the kinds of the providers that encrypt, in order. `identity` is left out."""
    given = (kind for provider in providers for kind, settings in provider.items() if settings is not None)
    return [kind for kind in given if kind != IDENTITY]
