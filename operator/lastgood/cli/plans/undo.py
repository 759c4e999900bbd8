"""Building a spec that reproduces an earlier revision.

The spec never refers to the revision's Secret, which is deleted when the revision is pruned. A file keeps its
current source if that still holds the same bytes. Otherwise text that is not secret goes inline, and anything
else goes into a new ConfigMap or Secret.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from lastgood.api.config import ConfigSpec, FileSource, KeyRef
from lastgood.api.revision import ComponentRevision, RevisionFile, Snapshot, Verdict, data_key
from lastgood.rollout.resolve import Input, Source, resolve

_SETTINGS = {field.alias for field in Snapshot.model_fields.values()}

SourceData = Mapping[Source, Mapping[str, bytes]]


class Restored(NamedTuple):
    spec: dict[str, Any]
    copies: dict[Source, dict[str, bytes]]
    """The ConfigMaps and Secrets to create before the spec is written."""


def previous(revisions: Sequence[ComponentRevision], digest: str | None) -> ComponentRevision | None:
    """Return the newest revision that every node has run, skipping those with this digest."""
    complete = (each for each in reversed(revisions) if each.status.verdict is Verdict.COMPLETE)
    return next((each for each in complete if each.spec.digest != digest), None)


def restore(
    spec: Mapping[str, Any], found: SourceData, revision: ComponentRevision, contents: Mapping[str, bytes]
) -> Restored:
    """Return a spec that reproduces the revision, and the copies of files that it needs.

    `found` holds the ConfigMaps and Secrets that the current `spec` refers to. `rollout`, `acceptRisks`,
    `checks` and `revisionHistoryLimit` are not part of a revision, so they keep their current values.
    """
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
    """Return whether a source in the current spec still gives exactly this file of the revision."""
    alone = resolve(ConfigSpec(files={"file": source}), found, "")
    return (
        isinstance(alone, Input)
        and alone.snapshot.files["file"] == file
        and alone.contents["file"] == content
    )


def _text(content: bytes) -> str | None:
    """Return the content as text, or None if it is not UTF-8."""
    with suppress(UnicodeDecodeError):
        return content.decode()
    return None
