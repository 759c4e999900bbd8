"""Reads the credentials of the declared checks. What cannot be read stops that check, and never the trial."""

import base64
from collections.abc import Sequence
from http import HTTPStatus

from lastgood.api.checks import SECRET_LABEL, DeclaredCheck
from lastgood.checks.declared import PreparedCheck
from lastgood.checks.login import is_token
from lastgood.kube.client import Client, Json, Unreachable
from lastgood.kube.resources import SECRETS
from lastgood.kube.tasks import together

_METADATA_ONLY = "application/json;as=PartialObjectMetadata;g=meta.k8s.io;v=v1"
_MAX_BYTES = 64 << 10


async def prepare_checks(
    client: Client, namespace: str, checks: Sequence[DeclaredCheck]
) -> list[PreparedCheck]:
    """Return each check with its token or client secret, or with the reason that it has none."""
    names = sorted({check.secret.name for check in checks if check.secret})
    found = await together(*(_read(client, namespace, name) for name in names))
    secrets = dict(zip(names, found, strict=True))
    return [_prepared(check, secrets) for check in checks]


async def _read(client: Client, namespace: str, name: str) -> Json | str:
    """Return the data of a labelled Secret, or else the end of a sentence that says why not."""
    # The metadata comes first, so that the content of a Secret without the label never reaches the node.
    for accept in (_METADATA_ONLY, "application/json"):
        try:
            response = await client.request(
                "GET", SECRETS.within(namespace).path(name), headers={"Accept": accept}
            )
        except Unreachable:
            return "could not be read: the API did not answer"
        if response.status == HTTPStatus.NOT_FOUND:
            return f"is not in namespace {namespace}; create it there"
        if response.status != HTTPStatus.OK:
            return f"could not be read: the API answered {response.status}"
        secret = response.document()
        if (secret.get("metadata", {}).get("labels") or {}).get(SECRET_LABEL) != "true":
            return f"is not labelled for checks; label it {SECRET_LABEL}=true"
    data: Json = secret.get("data") or {}
    return data


def _prepared(check: DeclaredCheck, secrets: dict[str, Json | str]) -> PreparedCheck:
    if not (ref := check.secret):
        return PreparedCheck(check=check)

    def without_secret(why: str) -> PreparedCheck:
        return PreparedCheck(check=check, obstacle=f'the Secret "{ref.name}" {why}')

    if isinstance(data := secrets[ref.name], str):
        return without_secret(data)
    if ref.key not in data:
        return without_secret(f'has no key "{ref.key}"; add it')
    content = base64.b64decode(data[ref.key] or "").strip()
    text = content.decode(errors="replace")
    is_usable = text.isprintable() and text.encode() == content if check.login else is_token(text)
    if not (is_usable and 0 < len(content) <= _MAX_BYTES):
        what = "the client's secret" if check.login else 'the token, without "Bearer"'
        return without_secret(f'must hold in "{ref.key}" one line of up to 64 KiB: {what}')
    return PreparedCheck(check=check, secret=text)
