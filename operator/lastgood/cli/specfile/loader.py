"""Loading the components' configs from a file or a folder, with the mistakes that need no cluster.

ConfigMaps and Secrets in the same file are used instead of the cluster's, since `kubectl apply` would write
them too. Other documents are ignored.
"""

import base64
import posixpath
import re
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from pathlib import Path
from typing import Any

from lastgood.api import args
from lastgood.api.base import Model
from lastgood.api.components import ComponentKinds
from lastgood.api.config import ConfigSpec
from lastgood.api.crds import KINDS, Kind, root_schema
from lastgood.api.maintenance import ControlPlaneMaintenance, MaintenanceSpec
from lastgood.api.settings import FILES_MOUNT
from lastgood.api.version import ControlPlaneVersion, VersionSpec
from lastgood.cli.outcome import CommandFailed
from lastgood.cli.specfile import document, schema
from lastgood.cli.specfile.document import FieldPath, LocatedValue, Mistake, UnreadableDocument
from lastgood.cli.specfile.kinds import find_configs, find_shared
from lastgood.cli.specfile.known_flags import places_of_flags, unknown_names
from lastgood.rollout import validation
from lastgood.rollout.resolve import Invalid, Source, resolve, sources

_SHOWN_MISTAKES = 50
_EXTENSIONS = (".yaml", ".yml", ".json")
_KUSTOMIZATIONS = ("kustomization.yaml", "kustomization.yml", "Kustomization")
_OWN_FILE = re.compile(rf"(?<![^ ,]){FILES_MOUNT}/([\w./-]{{1,253}})(?![^ ,:])")


@dataclass(frozen=True)
class SpecFile:
    name: str
    mistakes: Sequence[Mistake]
    specs: Mapping[ComponentKinds, ConfigSpec] = field(default_factory=dict)
    """In the order of COMPONENT_KINDS, whatever the order in the file."""
    included: dict[Source, dict[str, bytes]] = field(default_factory=dict, repr=False)
    """The data of the ConfigMaps and Secrets that a spec refers to and the file itself holds."""

    version: VersionSpec | None = None
    maintenance: MaintenanceSpec | None = None

    @property
    def error_lines(self) -> list[str]:
        """Return each mistake as `file:line: message`, which editors and CI systems turn into links."""
        return [f"{file or self.name}:{line}: {message}" for line, message, file in self.mistakes]


def load(path: str, only: str | None = None, minor: int | None = None) -> SpecFile:
    """Return the specs and the mistakes of the file or folder at this path. `-` is stdin.

    With `only`, the name of a component, the configs of the other components are ignored. With `minor`, a
    flag or gate that this version of Kubernetes lacks is a mistake.
    """
    try:
        if path == "-":
            if not sys.stdin:
                raise CommandFailed("cannot read stdin: it is closed")
            return parse("<stdin>", sys.stdin.buffer.read(document.MAX_BYTES + 1), only, minor)
        if path and Path(path).is_dir():
            return _parse_all(path, ((str(each), _read(each)) for each in _files_in(Path(path))), only, minor)
        return parse(path, _read(Path(path)), only, minor)
    except OSError as error:
        raise CommandFailed(f"cannot read {error.filename or path}: {error.strerror}") from None


def parse(name: str, content: bytes, only: str | None = None, minor: int | None = None) -> SpecFile:
    """Return the specs and the mistakes in a file's content. `name` is used in messages."""
    return _parse_all(name, [("", content)], only, minor)


def _read(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(document.MAX_BYTES + 1)


def _files_in(folder: Path) -> list[Path]:
    """Return the files that `kubectl apply -f` takes from a folder."""
    if any((folder / name).exists() for name in _KUSTOMIZATIONS):
        raise CommandFailed(f"{folder} has a kustomization; pipe `kubectl kustomize {folder}` into `-f -`")
    return sorted(each for each in folder.iterdir() if each.suffix in _EXTENSIONS and not each.is_dir())


def _parse_all(
    name: str, files: Iterable[tuple[str, bytes]], only: str | None, minor: int | None
) -> SpecFile:
    mistakes: list[Mistake] = []
    specs: dict[ComponentKinds, ConfigSpec] = {}
    included: dict[Source, dict[str, bytes]] = {}
    try:
        objects = [each for file, content in files for each in _objects_in(file, content)]
        for component, config in find_configs(objects, only).items():
            if (data := _spec_in(config, component.config, mistakes)) is None:
                continue
            specs[component] = spec = ConfigSpec.model_validate(data)
            included.update(_included_sources(objects, sources(spec)))
            unknown = unknown_names(spec, component.name, minor) if minor else ()
            mistakes += _mistakes_in_values(config, spec, included, unknown)
        version, maintenance = (
            _spec_in(found, kind, mistakes) if (found := find_shared(objects, kind.__name__, only)) else None
            for kind in (ControlPlaneVersion, ControlPlaneMaintenance)
        )
    except UnreadableDocument as error:
        return SpecFile(name, [error.mistake])
    ordered = sorted(mistakes, key=lambda each: (each.file, each))
    return SpecFile(
        name,
        ordered,
        specs,
        included,
        VersionSpec.model_validate(version) if version else None,
        None if maintenance is None else MaintenanceSpec.model_validate(maintenance),
    )


def _objects_in(file: str, content: bytes) -> list[LocatedValue]:
    try:
        return [replace(each, file=file) for each in _objects(document.read(content))]
    except UnreadableDocument as error:
        raise UnreadableDocument(error.mistake.line, error.mistake.message, file) from None


def _spec_in(value: LocatedValue, model: type[Model], mistakes: list[Mistake]) -> dict[str, Any] | None:
    """Return an object's spec; or None, after adding to the mistakes how it breaks its schema."""
    kind = next(kind for kind in KINDS if kind.model is model)
    data = schema.pruned(value.data, root_schema(kind))
    problems = list(islice(_schema_problems(data, kind), _SHOWN_MISTAKES))
    mistakes += [Mistake(value.line_of(path), text, value.file) for path, text in problems]
    return None if problems else dict(data.get("spec", {}))


def _schema_problems(data: dict[str, Any], kind: Kind) -> Iterator[schema.Problem]:
    """Yield each way in which a config breaks the schema of its own CRD."""
    own = {key: part for key, part in data.items() if key not in ("apiVersion", "kind", "status")}
    for path, text in schema.problems(own, root_schema(kind)):
        if (name := ".".join(map(str, path))) in kind.without:
            yield path, f"{name} applies only to kube-apiserver; remove it from the {kind.model.__name__}"
        else:
            yield path, text


def _mistakes_in_values(
    config: LocatedValue, spec: ConfigSpec, included: dict[Source, dict[str, bytes]], unknown: Iterable[str]
) -> list[Mistake]:
    """Return the mistakes that the API would accept, and that the operator or a node would then refuse."""
    texts = list(islice(chain(validation.problems(spec), _missing_files(spec)), _SHOWN_MISTAKES))
    texts = texts or [*_unresolvable(spec, included), *islice(unknown, _SHOWN_MISTAKES)]
    lines = dict(_field_lines(config, texts))
    return [Mistake(lines[max(filter(text.startswith, lines), key=len)], text, config.file) for text in texts]


def _objects(documents: Sequence[LocatedValue]) -> Iterator[LocatedValue]:
    """Yield the Kubernetes objects in the documents, including the items of any List."""
    for each in documents:
        if (
            isinstance(each.data, dict)
            and str(each.data.get("kind")).endswith("List")
            and "items" in each.parts
        ):
            yield from _objects(list(each.parts["items"].parts.values()))
        elif isinstance(each.data, dict):
            yield each


def _included_sources(
    objects: Sequence[LocatedValue], wanted: set[Source]
) -> Iterator[tuple[Source, dict[str, bytes]]]:
    """Yield each wanted ConfigMap or Secret that is among the objects, with its decoded data."""
    for each in objects:
        metadata: Any = each.data.get("metadata")
        identity = (each.data.get("kind"), metadata.get("name") if isinstance(metadata, dict) else None)
        for source in (source for source in wanted if tuple(source) == identity):
            encoded, plain = ("data", "stringData") if source.kind == "Secret" else ("binaryData", "data")
            try:
                data = {key: base64.b64decode(text) for key, text in (each.data.get(encoded) or {}).items()}
                yield (
                    source,
                    data | {key: text.encode() for key, text in (each.data.get(plain) or {}).items()},
                )
            except (AttributeError, TypeError, ValueError):
                message = f"this {source.kind} must have text in {plain}, and base64 in {encoded}"
                raise UnreadableDocument(each.line, message, each.file) from None


def _missing_files(spec: ConfigSpec) -> Iterator[str]:
    """Yield a message for each path under /etc/lastgood that a flag names and spec.files lacks."""
    for place, typed in places_of_flags(spec).items():
        for flag, value in typed.items():
            for file in _OWN_FILE.findall(" ".join(args.flags({flag: value})[args.flag_name(flag)])):
                if not _is_given(file, spec):
                    close = schema.closest_match(file, spec.files)
                    advice = f'did you mean "{close}"?' if close else "add it there"
                    where = validation.field(place, flag)
                    yield f'{where} names "{file}", which is not in spec.files; {advice}'


def _is_given(path: str, spec: ConfigSpec) -> bool:
    """Return whether a path below /etc/lastgood is one of spec.files, or a folder that holds one."""
    plain = posixpath.normpath(path.lstrip("/"))
    return any(f"{name}/".startswith(f"{plain}/") for name in spec.files)


def _unresolvable(spec: ConfigSpec, included: dict[Source, dict[str, bytes]]) -> list[str]:
    """Return the operator's objections to the spec's files, skipping those that only the cluster holds."""
    available = {
        name: file
        for name, file in spec.files.items()
        if sources(ConfigSpec(files={name: file})) <= included.keys()
    }
    result = resolve(spec.changed(files=available), included, "")
    return [result.message] if isinstance(result, Invalid) else []


def _field_lines(
    value: LocatedValue, texts: Sequence[str], path: FieldPath = (), name: str = ""
) -> Iterator[tuple[str, int]]:
    """Yield the name and line of each field whose name begins one of the messages."""
    yield name, value.line
    for key, part in value.parts.items():
        if isinstance(key, int):
            inner = f"{name}[{key}]"
        elif path[-1:] in (("args",), ("env",), ("files",)):
            inner = validation.field(name, key)
        else:
            inner = f"{name}.{key}".lstrip(".")
        if any(text.startswith(inner) for text in texts):
            yield from _field_lines(part, texts, (*path, key), inner)
