"""A container's command line, read as flags and changed without disturbing the rest."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from lastgood.api.args import Flags, flag_name


class _Flag(NamedTuple):
    name: str
    value: str
    words: Sequence[str]


def escape(text: str) -> str:
    """Keep the kubelet from expanding `$(NAME)` in a command or a variable."""
    return text.replace("$", "$$")


def expand(text: str, env: Mapping[str, str]) -> str:
    """Return the text after the kubelet has expanded `$(NAME)` and `$$` in it."""
    return re.sub(r"\$\$|\$\(([^)]*)\)", lambda m: "$" if m[0] == "$$" else env.get(m[1], m[0]), text)


def _split(words: Sequence[str]) -> Iterator[_Flag]:
    at = 0
    while at < len(words):
        name, equals, value = words[at].partition("=")
        # There are no positional arguments, so a word with no dash belongs to the one before.
        spaced = not equals and at + 1 < len(words) and not words[at + 1].startswith("-")
        if not equals:
            value = words[at + 1] if spaced else "true"
        yield _Flag(flag_name(name.lstrip("-")), value, words[at : at + 1 + spaced])
        at += 1 + spaced


def parse(words: Sequence[str]) -> Flags:
    """Return the flags in these words, with their values as written."""
    flags: Flags = {}
    for flag in _split(words):
        flags.setdefault(flag.name, []).append(flag.value)
    return flags


def change(words: Sequence[str], changes: Flags) -> list[str]:
    """Return the words with new values for the flags in `changes`. An empty list of values removes a flag.

    A changed flag stays where it first appeared, and a new one goes at the end.
    """
    remaining = {name: [f"--{name}={value}" for value in values] for name, values in changes.items()}
    result: list[str] = []
    for flag in _split(words):
        result += remaining.pop(flag.name, []) if flag.name in changes else flag.words
    return result + [word for name in sorted(remaining) for word in remaining[name]]
