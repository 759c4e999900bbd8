"""Revisions in the API, and the Secrets that hold their files.

A revision's Secret is created before it and deleted after it, so no revision is ever without its files. A
crash in between leaves a labelled Secret with no revision, which the next `sweep` deletes. The Secrets have
no owner reference, so that the garbage collector can never delete the only copy of a key.
"""

import base64
from collections.abc import Mapping, Sequence
from contextlib import suppress

from pydantic import ValidationError

from lastgood.api.base import GROUP, Metadata, member, unreadable_field
from lastgood.api.components import API_SERVER, ComponentKinds
from lastgood.api.revision import (
    ComponentRevision,
    RevisionSpec,
    RevisionStatus,
    Verdict,
    data_key,
    file_name_of,
    revision_name,
)
from lastgood.kube.client import AlreadyExists, Client, Denied, Json
from lastgood.kube.resources import SECRETS, resource_type
from lastgood.kube.sources import data_of

DIGEST_LABEL = f"{GROUP}/revision-digest"


def files_in(secret: Json | None) -> dict[str, bytes]:
    """Return the files in a revision's Secret by name; none if the Secret is gone."""
    return {file_name_of(key): content for key, content in data_of(secret).items()} if secret else {}


async def read_revisions(client: Client, component: ComponentKinds) -> list[ComponentRevision]:
    """Return every revision, oldest first."""
    found = map(_parsed, await client.list(resource_type(component.revision)))
    return sorted(found, key=lambda revision: revision.spec.number)


class Revisions:
    def __init__(self, client: Client, namespace: str, component: ComponentKinds = API_SERVER) -> None:
        self._client, self._component = client, component
        self._revisions, self._secret_name = resource_type(component.revision), component.secret_name
        self._secrets = SECRETS.within(namespace)

    async def read(self) -> list[ComponentRevision]:
        return await read_revisions(self._client, self._component)

    async def contents(self, number: int) -> dict[str, bytes]:
        secret = await self._client.get(self._secrets, self._secret_name(number))
        return files_in(secret)

    async def free_number(self, lowest: int) -> int:
        """Return the first revision number from `lowest` whose name no Secret has, whoever owns it."""
        taken = {
            each["metadata"]["name"] for each in await self._client.list(self._secrets, metadata_only=True)
        }
        return next(n for n in range(lowest, lowest + len(taken) + 1) if self._secret_name(n) not in taken)

    async def create(self, spec: RevisionSpec, contents: Mapping[str, bytes]) -> None:
        await self.store_files(spec, contents)
        body = {"metadata": {"name": revision_name(spec.number)}, "spec": spec.wire()}
        await self._client.create(self._revisions, body)

    async def store_files(self, spec: RevisionSpec, contents: Mapping[str, bytes]) -> None:
        if contents:
            metadata = {"name": self._secret_name(spec.number), "labels": {DIGEST_LABEL: spec.digest}}
            data = {data_key(name): base64.b64encode(content).decode() for name, content in contents.items()}
            await self._client.create(self._secrets, {"metadata": metadata, "immutable": True, "data": data})

    async def restore_files(self, spec: RevisionSpec, contents: Mapping[str, bytes]) -> None:
        """Recreate a revision's Secret, or restore its label. Raise AlreadyExists if it has other content."""
        if not contents:
            return
        name = self._secret_name(spec.number)
        if (found := await self._client.get(self._secrets, name)) is None:
            await self.store_files(spec, contents)
        elif files_in(found) == contents:
            metadata = {"labels": {DIGEST_LABEL: spec.digest}, "uid": found["metadata"]["uid"]}
            with suppress(Denied):  # an older chart grants no patch, and the agents need no label
                await self._client.patch(self._secrets, name, {"metadata": metadata})
        else:
            raise AlreadyExists(
                f"the Secret {self._secrets.namespace}/{name} does not hold the files of revision "
                f"{spec.number}, so no node can be given that revision. Delete the Secret, and lastgood "
                "puts the right one back"
            )

    async def delete(self, revision: ComponentRevision) -> None:
        """Delete the revision. The next `sweep` deletes its Secret."""
        await self._client.delete(self._revisions, revision.metadata.name, uid=revision.metadata.uid)

    async def sweep(self, revisions: Sequence[ComponentRevision]) -> set[str]:
        """Delete lastgood's Secrets that belong to none of these revisions. Return the others' names."""
        digests = {self._secret_name(each.spec.number): each.spec.digest for each in revisions}
        kept = set()
        for secret in await self._client.list(self._secrets, labels=DIGEST_LABEL, metadata_only=True):
            name, metadata = secret["metadata"]["name"], secret["metadata"]
            if digests.get(name) == metadata["labels"][DIGEST_LABEL]:
                kept.add(name)
            elif self._is_own(name):  # other components' Secrets and people's copies carry the label too
                await self._client.delete(self._secrets, name, uid=metadata["uid"])
        return kept

    def _is_own(self, secret_name: str) -> bool:
        number = secret_name.rpartition("-")[2]
        return number.isdecimal() and secret_name == self._secret_name(int(number))


def _parsed(document: Json) -> ComponentRevision:
    """Return the revision.

    If it cannot be parsed, return a placeholder with an unknown verdict. That keeps its number and Secret in
    use, and keeps it from being tried.
    """
    try:
        return ComponentRevision.model_validate(document)
    except ValidationError as error:
        message = f"This release cannot read its {'.'.join(unreadable_field(error))}"
    spec = document["spec"]
    return ComponentRevision(
        metadata=Metadata.model_validate(document["metadata"]),
        spec=RevisionSpec(number=spec["number"], digest=spec["digest"], reason=""),
        status=RevisionStatus(verdict=member(Verdict, "Unreadable"), message=message),
    )
