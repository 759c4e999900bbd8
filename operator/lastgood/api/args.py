"""Flags as people type them, turned into the one form that the rest of lastgood uses."""

from collections.abc import Mapping

Flags = dict[str, list[str]]


def flag_name(typed: str) -> str:
    """kube-apiserver reads `_` in a flag's name as `-`, so both must replace the same flag of the base."""
    return typed.removeprefix("--").replace("_", "-")


def text(value: object) -> str:
    """A string, boolean or integer as Go spells it."""
    return str(value).lower() if isinstance(value, bool) else str(value)


def flags(args: Mapping[str, object]) -> Flags:
    """Each flag's values, one for each time that it is given."""
    return {
        flag_name(name): [text(item) for item in (value if isinstance(value, list) else [value])]
        for name, value in args.items()
    }
