"""Normalizing flags as users type them into the one form that the rest of lastgood uses."""

from collections.abc import Mapping

Flags = dict[str, list[str]]


def flag_name(typed: str) -> str:
    """Return a flag's name without the leading `--`, and with `-` for `_`.

    kube-apiserver treats both spellings as one flag, so both must replace the same flag in the manifest.
    """
    return typed.removeprefix("--").replace("_", "-")


def text(value: object) -> str:
    """Return a string, boolean or integer as Go spells it."""
    return str(value).lower() if isinstance(value, bool) else str(value)


def flags(args: Mapping[str, object]) -> Flags:
    """Return each flag's values by its normalized name. A repeated flag has several."""
    return {
        flag_name(name): [text(item) for item in (value if isinstance(value, list) else [value])]
        for name, value in args.items()
    }
