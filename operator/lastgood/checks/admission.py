"""What a round of checks keeps about the cluster's own pod templates and admission webhooks. Pure.

None of it is content that could be secret. Of variables, arguments and annotations it has at most the names.
"""

import base64
import json
import zlib
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, PlainSerializer

from lastgood.api.base import Model


class Workload(Model):
    """An object with a pod template."""

    kind: str
    namespace: str
    name: str

    def __str__(self) -> str:
        return f"{self.kind} {self.namespace}/{self.name}"


class PodNeeds(Model):
    """What a pod asks of its node."""

    node_selector: dict[str, str] = Field(default_factory=dict)
    node_name: str = ""
    affinity: list[dict[str, Any]] | None = None
    """The terms of its required node affinity."""
    tolerations: list[dict[str, Any]] = Field(default_factory=list)
    requests: dict[str, str] = Field(default_factory=dict)


class AdmittedTemplate(Model):
    """The pod that a server made of a workload's template."""

    workload: Workload
    version: str
    """Changes when the workload or its namespace is edited."""
    needs: PodNeeds
    mutations: dict[str, list[str]]
    """An outline of each field in which the pod differs from the template."""


class Harm(Model):
    reason: str
    """Its `RegressionKind`."""
    text: str
    came_from_webhook: bool = False
    logged_as: str = ""
    """Words of the error, if only the server's log has it."""
    is_own: bool = False
    """Whether it is done to lastgood's own pods."""


class AdmissionRound(Model):
    """The old server's round has the templates and webhooks that work, and the new server's the harms."""

    templates: list[AdmittedTemplate] = Field(default_factory=list)
    webhooks: dict[str, str] = Field(default_factory=dict)
    """A digest of each webhook that answered, by its id."""
    compared: dict[str, str] = Field(default_factory=dict)
    """Each check, with the reason that it did not run, or with an empty string if it ran."""
    harms: list[Harm] = Field(default_factory=list)

    def with_own_harms_only(self) -> Self:
        return self.changed(harms=[harm for harm in self.harms if harm.is_own])


def _pack(found: AdmissionRound) -> str:
    return base64.b64encode(zlib.compress(found.model_dump_json().encode())).decode()


def _unpack(stored: object) -> object:
    try:
        return json.loads(zlib.decompress(base64.b64decode(stored))) if isinstance(stored, str) else stored
    except zlib.error as error:
        raise ValueError(str(error)) from None


PackedRound = Annotated[AdmissionRound, BeforeValidator(_unpack), PlainSerializer(_pack)]
"""A round that is stored compressed. The journal must fit the space that is reserved for a full disk."""
