"""The ConfigMaps and Secrets that files come from."""

import base64
from collections.abc import Iterable

from lastgood.kube.client import Client, Json
from lastgood.kube.resources import CONFIG_MAPS, SECRETS, ResourceType
from lastgood.rollout.resolve import Source


def data_of(source: Json) -> dict[str, bytes]:
    """Return the decoded data of a Secret or a ConfigMap."""
    plain, encoded = source.get("data") or {}, source.get("binaryData") or {}
    if source["kind"] == SECRETS.kind:
        plain, encoded = {}, plain
    return {key: text.encode() for key, text in plain.items()} | {
        key: base64.b64decode(text) for key, text in encoded.items()
    }


def kind_of(source: Source) -> ResourceType:
    return SECRETS if source.kind == SECRETS.kind else CONFIG_MAPS


async def read_sources(
    client: Client, namespace: str, wanted: Iterable[Source]
) -> dict[Source, dict[str, bytes]]:
    """Return the data of each source. Sources that do not exist are left out."""
    found = {each: await client.get(kind_of(each).within(namespace), each.name) for each in sorted(wanted)}
    return {source: data_of(document) for source, document in found.items() if document}
