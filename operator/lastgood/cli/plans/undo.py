"""A revision -> a spec that resolves to it again.

A revision's Secret goes when the revision is pruned, so the spec never refers to that. A file keeps its
source if that still holds the same bytes. Otherwise text goes inline, and anything else into a copy.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from lastgood.api.config import ConfigSpec, FileSource, KeyRef
from lastgood.api.revision import APIServerRevision, RevisionFile, Snapshot, Verdict, data_key
from lastgood.rollout.resolve import Input, Source, resolve

_SETTINGS = {field.alias for field in Snapshot.model_fields.values()}

SourceData = Mapping[Source, Mapping[str, bytes]]


class Restored(NamedTuple):
    spec: dict[str, Any]
    copies: dict[Source, dict[str, bytes]]
    """What must exist before the spec is written."""


def previous(revisions: Sequence[APIServerRevision], digest: str | None) -> APIServerRevision | None:
    """The newest revision that every node has run, other than the input with this digest."""
    complete = (each for each in reversed(revisions) if each.status.verdict is Verdict.COMPLETE)
    return next((each for each in complete if each.spec.digest != digest), None)


def restore(
    spec: Mapping[str, Any], found: SourceData, revision: APIServerRevision, contents: Mapping[str, bytes]
) -> Restored:
    """`found` holds the sources of `spec`. Its rollout, risks and history limit are no part of a revision."""
    snapshot, present = revision.spec.snapshot, ConfigSpec.model_validate(spec).files
    copy = f"restored-{revision.spec.digest}"
    files: dict[str, FileSource] = {}
    copies: dict[Source, dict[str, bytes]] = {}
    for name, file in snapshot.files.items():
        if file.host_path:
            files[name] = FileSource(host_path=file.host_path)
        elif name in present and _still_provides(present[name], found, file, contents[name]):
            files[name] = present[name]
        elif not file.secret and (text := _text(contents[name])) is not None:
            files[name] = FileSource(content=text)
        else:
            source = Source("Secret" if file.secret else "ConfigMap", copy)
            copies.setdefault(source, {})[data_key(name)] = contents[name]
            ref = KeyRef(name=copy, key=data_key(name))
            files[name] = (
                FileSource(secret_key_ref=ref) if file.secret else FileSource(config_map_key_ref=ref)
            )
    settings = snapshot.model_dump(mode="json", exclude_defaults=True)
    if files:
        settings["files"] = {name: source.wire() for name, source in files.items()}
    return Restored({key: value for key, value in spec.items() if key not in _SETTINGS} | settings, copies)


def _still_provides(source: FileSource, found: SourceData, file: RevisionFile, content: bytes) -> bool:
    alone = resolve(ConfigSpec(files={"file": source}), found, "")
    return (
        isinstance(alone, Input)
        and alone.snapshot.files["file"] == file
        and alone.contents["file"] == content
    )


def _text(content: bytes) -> str | None:
    with suppress(UnicodeDecodeError):
        return content.decode()
    return None
