"""Reading YAML or JSON as kubectl does, while keeping the line number of every value.

Values are built from the parser's events, so input that is too deep or too large is refused at the line where
it passes the limit. Unquoted scalars follow `lastgood.manifest.yaml_scalars`.
"""

import codecs
import json
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import yaml

from lastgood.manifest.yaml_scalars import TAG_PREFIX, TYPED_TAGS, parse_unquoted

MAX_BYTES = 4 * 2**20
MAX_DEPTH = 64
MAX_VALUES = 100_000

FieldPath = tuple[str | int, ...]

_PARSER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_BYTE_ORDER_MARKS = {  # UTF-32 first, because its little-endian mark begins with UTF-16's
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_ESCAPED_PAIR = re.compile(r"\\\\|(\\u[dD][89abAB][0-9a-fA-F]{2}\\u[dD][c-fC-F][0-9a-fA-F]{2})")
_YAML_ONLY_BREAK = re.compile("[\x85\u2028\u2029]")
_NEXT_DOCUMENT = re.compile(r"\}\s*\n(?=\{)")
_CONTROL = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x84\x86-\x9f\ufffe\uffff]")
_NO_BREAK_SPACE = "the line has a no-break space, as text from a web page does; YAML takes only plain spaces"
_COMMON_MISTAKES = {
    r"[ -]*\t(?!\s*[\"{}\[\]])": "the line is indented with a tab; YAML takes only spaces",
    r"[^#]*?(^|[ :-])\xa0": _NO_BREAK_SPACE,
    r"\s*(//|/\*)": "neither JSON nor YAML has this kind of comment; remove it",
    "```": "this is a Markdown fence; remove it",
}


class Mistake(NamedTuple):
    line: int
    message: str
    file: str = ""
    """Set if the input is a folder."""


class UnreadableDocument(Exception):
    """A mistake after which the rest of the file cannot be checked."""

    def __init__(self, line: int, message: str, file: str = "") -> None:
        super().__init__(message)
        self.mistake = Mistake(line, message, file)


@dataclass
class LocatedValue:
    """A parsed value with its line. For an entry of a map, that is the line of its key."""

    data: Any
    line: int
    parts: dict[str | int, "LocatedValue"] = field(default_factory=dict)
    """The entries of a map or the items of a list, each with its own line."""
    value_count: int = 1
    """With `characters` and `depth`, its size. Each alias to it counts that much against the limits."""
    characters: int = 0
    depth: int = 0
    file: str = ""
    """Where an object is from, if the input is a folder."""

    def line_of(self, path: FieldPath) -> int:
        """Return the line of the field at this path, or of its nearest parent that exists."""
        return self.parts[path[0]].line_of(path[1:]) if path and path[0] in self.parts else self.line


def read(content: bytes) -> list[LocatedValue]:
    """Return each document of a file. Raise UnreadableDocument at the first mistake."""
    text = _decoded(content)
    if control := _CONTROL.search(text):
        line = text.count("\n", 0, control.start()) + 1
        raise UnreadableDocument(
            line, f"the control character U+{ord(control[0]):04X}; save the file as UTF-8 text"
        )
    if is_json := bool(re.match(r'\s*\{\s*"', text)):
        text = _as_yaml(text)
    try:
        return list(_Builder(yaml.parse(text, _PARSER), is_json=is_json).documents())
    except yaml.MarkedYAMLError as error:
        raise _explained(error, text.split("\n")) from None


def _decoded(content: bytes) -> str:
    """Return the file as text with Unix line ends. A byte-order mark selects the encoding."""
    if len(content) > MAX_BYTES:
        raise UnreadableDocument(
            1, f"the file is larger than {MAX_BYTES >> 20} MiB; a spec's files hold 1 MiB at most"
        )
    encoding = next(
        (name for mark, name in _BYTE_ORDER_MARKS.items() if content.startswith(mark)), "utf-8-sig"
    )
    try:
        text = content.decode(encoding)
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise UnreadableDocument(
            line, f"a byte that is not {error.encoding.upper()}; save the file as UTF-8"
        ) from None
    # Concatenated files can have a byte-order mark at the start of each document.
    return text.replace("\r\n", "\n").replace("\r", "\n").replace("\n---\n\ufeff", "\n---\n")


def _as_yaml(text: str) -> str:
    """Return JSON text rewritten so that a YAML parser reads it correctly. Line numbers stay the same."""
    text = _ESCAPED_PAIR.sub(lambda found: json.loads(f'"{found[1]}"') if found[1] else found[0], text)
    text = _YAML_ONLY_BREAK.sub(lambda found: f"\\u{ord(found[0]):04x}", text)
    return _NEXT_DOCUMENT.sub(r"\g<0>--- ", text)


def _explained(error: yaml.MarkedYAMLError, lines: list[str]) -> UnreadableDocument:
    """Return a parser error as a mistake that names its likely cause.

    The parser's own message is not used whole, because it quotes the line, which may be part of a Secret.
    """
    at = min(error.problem_mark.line if error.problem_mark else 0, len(lines) - 1)
    # The parser often reports an error a line or two after its cause.
    for near in range(at, max(at - 3, -1), -1):
        for pattern, message in _COMMON_MISTAKES.items():
            if re.match(pattern, lines[near]):
                return UnreadableDocument(near + 1, message)
    began = error.context_mark.line if error.context_mark else at
    context = f", {error.context} that begins on line {began + 1}" if began != at else ""
    return UnreadableDocument(at + 1, f"this is not valid YAML or JSON: {error.problem}{context}")


class _Builder:
    """Builds located values from the parser's events, within the limits on size and depth."""

    def __init__(self, events: Iterator[Any], *, is_json: bool) -> None:
        self._events, self._is_json = events, is_json
        self._anchors: dict[str, LocatedValue] = {}
        self._values = self._characters = 0

    def documents(self) -> Iterator[LocatedValue]:
        for event in self._events:
            if isinstance(event, yaml.DocumentStartEvent):
                yield self._value(next(self._events), 0)

    def _value(self, event: Any, depth: int) -> LocatedValue:
        """Return the value that begins with this event, consuming the events of all that it holds."""
        line, values, characters = event.start_mark.line + 1, self._values, self._characters
        if isinstance(event, yaml.AliasEvent):
            if not (named := self._anchors.get(event.anchor or "")):
                raise UnreadableDocument(
                    line, "this alias has no anchor before it; quote a value that begins with *"
                )
            self._count(line, named.value_count, named.characters, depth + named.depth)
            return replace(named, line=line)
        self._count(line, 1, len(getattr(event, "value", "")), depth)
        if isinstance(event, yaml.ScalarEvent):
            value = LocatedValue(_scalar(event, line, is_json=self._is_json), line)
        elif isinstance(event, yaml.SequenceStartEvent):
            items = [self._value(each, depth + 1) for each in self._until(yaml.SequenceEndEvent)]
            value = LocatedValue([item.data for item in items], line, dict(enumerate(items)))
        else:
            parts = self._entries(depth + 1)
            value = LocatedValue({key: part.data for key, part in parts.items()}, line, parts)
        value.value_count, value.characters = self._values - values, self._characters - characters
        value.depth = max((part.depth + 1 for part in value.parts.values()), default=0)
        if event.anchor:
            self._anchors[event.anchor] = value
        return value

    def _entries(self, depth: int) -> dict[str | int, LocatedValue]:
        """Return the entries of the current map, with `<<` merges applied."""
        own: dict[str | int, LocatedValue] = {}
        merged: dict[str | int, LocatedValue] = {}
        for event in self._until(yaml.MappingEndEvent):
            key, value = self._value(event, depth), self._value(next(self._events), depth)
            if isinstance(key.data, dict | list):
                raise UnreadableDocument(
                    key.line, "a key must be text; is this a template that was not filled in?"
                )
            name = key.data if isinstance(key.data, str) else json.dumps(key.data)
            if name.startswith("\xa0"):
                raise UnreadableDocument(key.line, _NO_BREAK_SPACE)
            if name in own:
                raise UnreadableDocument(
                    key.line, f"{json.dumps(name)} is also on line {own[name].line}; keep one"
                )
            value.line = key.line
            if name != "<<":
                own[name] = value
                continue
            for each in value.parts.values() if isinstance(value.data, list) else [value]:
                if not isinstance(each.data, dict):
                    raise UnreadableDocument(key.line, "<< merges only maps")
                merged |= {name: part for name, part in each.parts.items() if name not in merged}
        return merged | own

    def _until(self, end: type[yaml.Event]) -> Iterator[Any]:
        while not isinstance(event := next(self._events), end):
            yield event

    def _count(self, line: int, values: int, characters: int, depth: int) -> None:
        """Add to the file's totals of values and characters, in which an alias counts as all that it names.

        Raises UnreadableDocument if a total, or `depth`, passes its limit.
        """
        self._values += values
        self._characters += characters
        if depth > MAX_DEPTH:
            raise UnreadableDocument(line, f"the file is nested more than {MAX_DEPTH} levels deep")
        if self._values > MAX_VALUES:
            raise UnreadableDocument(
                line, f"the file holds more than {MAX_VALUES} values, with its aliases expanded"
            )
        if self._characters > MAX_BYTES:
            raise UnreadableDocument(
                line, f"the file is larger than {MAX_BYTES >> 20} MiB, with its aliases expanded"
            )


def _scalar(event: yaml.ScalarEvent, line: int, *, is_json: bool) -> object:
    text, kind = event.value, (event.tag or "").removeprefix(TAG_PREFIX)
    if kind not in ("", "str", *TYPED_TAGS):
        raise UnreadableDocument(line, "a YAML tag has no use here; quote a value that begins with !")
    if kind == "str" or (event.style and not kind):
        return text
    value = parse_unquoted(text)
    if isinstance(value, float) and not math.isfinite(value):
        raise UnreadableDocument(line, f"YAML reads {text} as a number that JSON cannot hold; quote it")
    if is_json and text in ("NaN", "Infinity", "-Infinity"):  # as Python writes them; YAML would see text
        raise UnreadableDocument(line, f"JSON has no number {text}; give a finite one, or quote it")
    return value
