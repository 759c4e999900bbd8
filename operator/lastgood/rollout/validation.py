"""Finds the problems in a spec that its schema cannot express. Each message names the field and the fix.

Values are otherwise taken literally. A newline or `$(X)` is allowed, since the node escapes what it must.
"""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import PurePosixPath

from lastgood.api import check_rules
from lastgood.api.args import flag_name
from lastgood.api.checks import DeclaredCheck
from lastgood.api.config import ConfigSpec
from lastgood.api.settings import FILES_MOUNT, HostMount, Settings
from lastgood.manifest import server_names

# Linux refuses to start a program with one argument or variable of 128 KiB.
MAX_SETTINGS_BYTES = 100 * 1024
# The checks are copied into every ComponentNode, and those are listed often.
MAX_CHECKS_BYTES = 64 * 1024

_FLAG = re.compile(r"[A-Za-z0-9][A-Za-z0-9.-]*")
_VARIABLE = re.compile(r"[A-Za-z_][A-Za-z0-9_.-]*")
_SHOWN_CHARACTERS = 80


def problems(settings: ConfigSpec) -> Iterator[str]:
    yield from _flags("spec", settings.args, settings.remove_args)
    for position, override in enumerate(settings.node_overrides):
        yield from _flags(f"spec.nodeOverrides[{position}]", override.args, override.remove_args)
    yield from _env(settings.env)
    yield from _host_mounts(settings.host_mounts)
    yield from _cert_sans(settings.cert_sans)
    yield from check_problems(settings.checks)
    size = len(settings.model_dump_json(include=set(Settings.model_fields)).encode())
    if size > MAX_SETTINGS_BYTES:
        yield (
            f"spec.args, spec.env and the other settings come to {size} bytes, and the limit is "
            f"{MAX_SETTINGS_BYTES}; move long values to spec.files"
        )


def check_problems(checks: Sequence[DeclaredCheck]) -> Iterator[str]:
    for position, check in enumerate(checks):
        yield from (f"spec.checks[{position}]{where}: {what}" for where, what in check.mistakes())
    as_json = [check.wire() for check in checks]
    yield from (f"spec.checks: {what}" for what in check_rules.broken(check_rules.CHECKS, as_json))
    if (size := len(json.dumps(as_json))) > MAX_CHECKS_BYTES:
        yield f"spec.checks come to {size} bytes, and the limit is {MAX_CHECKS_BYTES}; shorten their bodies"


def field(parent: str, key: str) -> str:
    """Return the path of a map's entry, with the key quoted and shortened so that it is safe to print."""
    return f"{parent}[{_quoted(key)}]"


def clean_path(path: str) -> PurePosixPath:
    """Return the path in normal form, with one leading slash. POSIX would keep a leading `//`."""
    return PurePosixPath("/", path.lstrip("/"))


def _quoted(text: str) -> str:
    return json.dumps(text if len(text) <= _SHOWN_CHARACTERS else f"{text[:_SHOWN_CHARACTERS]}...")


def _flags(parent: str, args: Mapping[str, object], removed: Sequence[str]) -> Iterator[str]:
    spellings: dict[str, str] = {}
    for typed, value in args.items():
        where = field(f"{parent}.args", typed)
        yield from _flag_name(where, typed, "put the value after the colon, as in `name: value`")
        if (first := spellings.setdefault(flag_name(typed), typed)) != typed:
            yield f"{where} is the same flag as {_quoted(first)}; keep one, and use a list to repeat a flag"
        if value is None or value == []:
            yield f'{where} has no value; give one, such as true or "", or list the flag in removeArgs'
        elif isinstance(value, list):
            for position, item in enumerate(value):
                yield from _scalar(f"{where}[{position}]", item)
        else:
            yield from _scalar(where, value)
    for position, typed in enumerate(removed):
        yield from _flag_name(f"{parent}.removeArgs[{position}]", typed, "give the flag's name alone")


def _flag_name(where: str, typed: str, without_value: str) -> Iterator[str]:
    if "=" in typed:
        yield f'{where} has "=" in the name of a flag; {without_value}'
    elif not _FLAG.fullmatch(flag_name(typed)):
        yield f"{where} is not the name of a flag; write `name` or `--name`, in letters, digits and dashes"


def _scalar(where: str, value: object) -> Iterator[str]:
    match value:
        case float():
            yield f"{where} is an unquoted decimal, which YAML has read as {value}; quote it"
        case None:
            yield f'{where} has no value; give one, or "" for an empty one'
        case dict() | list():
            shape = "map" if isinstance(value, dict) else "list"
            yield f"{where} is a {shape}; give a string, boolean or integer, as on a command line"
        case str() if "\0" in value:
            yield f"{where} holds a NUL character, which no program can be given; remove it"


def _env(env: Mapping[str, object]) -> Iterator[str]:
    for name, value in env.items():
        where = field("spec.env", name)
        if not _VARIABLE.fullmatch(name):
            yield f"{where} is not the name of a variable; use letters, digits and `_`, with no digit first"
        yield from _scalar(where, value)


def _host_mounts(mounts: Sequence[HostMount]) -> Iterator[str]:
    files = PurePosixPath(FILES_MOUNT)
    seen: dict[PurePosixPath, int] = {}
    for position, mount in enumerate(mounts):
        where, path = f"spec.hostMounts[{position}].path", clean_path(mount.path)
        if not mount.path.startswith("/") or ".." in path.parts or "\0" in mount.path:
            yield f'{where} is {_quoted(mount.path)}; give an absolute path with no ".." in it'
        elif files.is_relative_to(path) or path.is_relative_to(files):
            yield f"{where} overlaps {files}, where spec.files appear; mount a path beside it"
        elif (first := seen.setdefault(path, position)) != position:
            yield f"{where} repeats spec.hostMounts[{first}].path; keep one"


def _cert_sans(names: Sequence[str]) -> Iterator[str]:
    for position, typed in enumerate(names):
        if not server_names.is_valid(server_names.normal(typed)):
            fix = (
                "give one DNS name or IP address, such as api.example.com, with no scheme, port or range"
                if typed.isascii()
                else "write a DNS name in ASCII, or in its form that begins with xn--"
            )
            yield f"spec.certSANs[{position}] is {_quoted(typed)}; {fix}"
