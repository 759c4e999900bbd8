"""What a Kubernetes component's container log says about why it exited, or why it is not ready.

A log is read as records: a line with a klog header or in JSON, and the lines that continue it. Whatever
is returned here may quote a secret file, and must pass through `redact` before it leaves the node.
"""

import json
import os
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

TAIL_BYTES = 1 << 20
MAX_MESSAGE = 2000
RECENT_RECORDS = 200

_CRI = re.compile(r"\S+ (stdout|stderr) ([PF])\S*(?: (.*))?", re.DOTALL)
_KLOG = re.compile(r"([IWEF])\d{4} [\d:.]+ +\d+ [^\s\]]+\] ?(.*)", re.DOTALL)
_FATAL_WITHOUT_HEADER = re.compile(r"(?:Error: |(?=panic: |fatal error: |exec \S+: ))(.*)", re.DOTALL)
_FATAL_WORDS = re.compile(r'Error creating leases|PostStartHook "[^"]*" failed')
# The controller manager and the scheduler log these as ordinary errors, and then exit.
_LAST_WORDS = re.compile(r'"?(?:Error (?:starting|building) controller|[Ll]eaderelection lost)')
_TRAILER = re.compile(r"\n(?:Usage:|goroutine \d+ |runtime stack:|\[signal ).*", re.DOTALL)
_STRUCTURED = re.compile(
    r'"(?P<message>(?:[^"\\]|\\.)*)".*? err=(?:"(?P<quoted>(?:[^"\\]|\\.)*)"|<\n(?P<block>.*?)\n >)',
    re.DOTALL,
)
_ESCAPE = re.compile(r'\\(["\\nt])')
_DIAL = re.compile(r'failed to connect to \{.*?Addr"?: "([^"]+)".*Err: (.*)', re.DOTALL)
_GO_STRUCT = re.compile(
    r"&\w+\.\w+\{.{500,}\}(?=: )"
)  # the garbage collector prints its graph before an error
_GAVE_UP_DIALLING = re.compile(r"operation was canceled|context canceled|use of closed network connection")
_WAITED_IN_VAIN = re.compile(r"context deadline exceeded|timed out waiting|PostStartHook")
_EXHAUSTED = re.compile(
    r"out of memory|cannot allocate memory|newosproc|too many open files|no space left on device"
    r"|resource temporarily unavailable"
)
_FIXED_LABELS = ("command failed", "Unhandled Error")


class _Record(NamedTuple):
    severity: str  # klog's I, W, E or F
    text: str


def read(path: Path) -> list[str]:
    """Return the last lines of a log in CRI or Docker format, without audit events.

    The list is empty if the log cannot be read.
    """
    lines: list[str] = []
    unfinished: dict[str, str] = {}
    for stream, text, complete in _pieces(path):
        text = unfinished.pop(stream, "") + text
        if complete:
            lines.append(text)
        else:
            unfinished[stream] = text
    # Audit events share the log when --audit-log-path is "-". They explain nothing, and hold request bodies.
    return [line for line in (*lines, *unfinished.values()) if not line.startswith('{"kind":"Event"')]


def last_error(lines: Sequence[str]) -> str:
    """Return the error that the server exited with, or an empty string.

    A long error is shortened. A bare timeout gets its likely cause from the log.
    """
    records = _records(lines)
    error = _fatal(records)
    if _WAITED_IN_VAIN.search(error) and (cause := _dial_failure(records) or _repeated(records)):
        return f"{_bounded(error, MAX_MESSAGE // 2)} (before that: {_bounded(cause, MAX_MESSAGE // 2)})"
    return _bounded(error, MAX_MESSAGE)


def found_port_taken(lines: Sequence[str]) -> bool:
    """Return whether the server exited because another program listens on its port."""
    return "bind: address already in use" in fatal_error(lines)


def ran_out_of_resources(lines: Sequence[str]) -> bool:
    """Return whether the server exited for want of memory, threads, file descriptors or disk space."""
    return bool(_EXHAUSTED.search(fatal_error(lines)))


def timed_out(lines: Sequence[str]) -> bool:
    """Return whether the server exited because something that it waited for was slow or absent."""
    return bool(_WAITED_IN_VAIN.search(fatal_error(lines)))


def fatal_error(lines: Sequence[str]) -> str:
    """Return the whole error that the program exited with, or an empty string."""
    return _fatal(_records(lines))


def dial_failure(lines: Sequence[str]) -> str:
    """Return why the program's gRPC connections failed, or an empty string."""
    return _dial_failure(_records(lines))


def has_record_starting(lines: Sequence[str], prefix: str) -> bool:
    return any(record.text.startswith(prefix) for record in _records(lines))


def has_said(lines: Sequence[str], message: str) -> bool:
    """Return whether one of the latest records is this message, and does not merely quote it."""
    return any(record.text.strip('"') == message for record in _records(lines)[-RECENT_RECORDS:])


def repeated_error(lines: Sequence[str]) -> str:
    """Return the errors that a running but unready server keeps logging."""
    return _bounded(_repeated(_records(lines)), MAX_MESSAGE)


def errors(lines: Sequence[str]) -> list[str]:
    """Return each warning and error of a log once, the fatal one too, in the order first logged."""
    said = (record.text if record.severity == "F" else _gist(record) for record in _records(lines))
    return list(dict.fromkeys(filter(None, said)))


def each_error(lines: Sequence[str]) -> list[str]:
    """Return the warnings and errors of a log, with their repetitions."""
    return list(filter(None, map(_gist, _records(lines))))


def excerpt(error: str) -> str:
    """Return the first line of an error, short enough to be quoted within a message."""
    return _bounded(error.partition("\n")[0], MAX_MESSAGE // 4)


def _pieces(path: Path) -> Iterator[tuple[str, str, bool]]:
    """Yield each log entry's stream and text, and whether it ends a line."""
    try:
        with path.open("rb") as log:
            start = log.seek(max(0, log.seek(0, os.SEEK_END) - TAIL_BYTES))
            entries = log.read(TAIL_BYTES).split(b"\n")
    except OSError:
        return
    for entry in entries[1 if start else 0 :]:
        text = entry.decode(errors="replace")
        if cri := _CRI.fullmatch(text):
            yield cri[1], cri[3] or "", cri[2] == "F"
        elif isinstance(said := (docker := _json(text)).get("log"), str):
            yield str(docker.get("stream")), said.removesuffix("\n"), said.endswith("\n")


def _json(line: str) -> dict[str, Any]:
    try:
        return dict(json.loads(line)) if line.startswith("{") else {}
    except (ValueError, RecursionError):
        return {}


def _records(lines: Sequence[str]) -> list[_Record]:
    groups: list[tuple[str, list[str]]] = []
    for line in lines:
        if start := _start(line):
            groups.append((start.severity, [start.text]))
        elif groups:
            groups[-1][1].append(line)
    records = (_plain(severity, "\n".join(parts)) for severity, parts in groups)
    return [_Record("F", each.text) if _is_last_word(each) else each for each in records]


def _is_last_word(record: _Record) -> bool:
    return record.severity == "E" and bool(_LAST_WORDS.match(record.text))


def _start(line: str) -> _Record | None:
    """Return the record that this line begins, or None if the line continues the previous record."""
    if klog := _KLOG.fullmatch(line):
        return _Record(klog[1], klog[2])
    if fatal := _FATAL_WITHOUT_HEADER.fullmatch(line):
        return _Record("F", fatal[1])
    entry = _json(line)
    if "msg" not in entry or "ts" not in entry:
        return None
    # --logging-format=json has no severities. Errors lack a verbosity; warnings and even the fatal line pass
    # for information, and are known only by their words.
    message = str(entry["msg"])
    if "err" in entry:
        return _labelled("E", message, str(entry["err"]))
    if _FATAL_WORDS.match(message):
        return _Record("F", message)
    return _Record("I" if "v" in entry and not _DIAL.search(message) else "E", message)


def _plain(severity: str, text: str) -> _Record:
    """Return a record without klog's quoting, and without any usage text or stack dump that follows it."""
    if structured := _STRUCTURED.match(text):
        block = structured["block"]
        error = _unquoted(structured["quoted"]) if block is None else re.sub(r"(?m)^\t", "", block)
        return _labelled(severity, _unquoted(structured["message"]), error)
    return _Record(severity, _TRAILER.sub("", text).strip())


def _labelled(severity: str, message: str, error: str) -> _Record:
    text = error if message in _FIXED_LABELS else f"{message}: {error}"
    return _Record("F" if message == "command failed" else severity, text.strip())


def _unquoted(text: str) -> str:
    return _ESCAPE.sub(lambda escape: {"n": "\n", "t": "\t"}.get(escape[1], escape[1]), text)


def _fatal(records: Sequence[_Record]) -> str:
    # Take the first. Later ones are side effects of the exit, or lines of this error that look like records.
    return next((record.text for record in records if record.severity == "F"), "")


def _gist(record: _Record) -> str:
    """Return the text of a warning or error without gRPC's wrapping, or an empty string for other records."""
    if record.severity not in "WE" or record.text.startswith("Skipping API "):  # said at every start
        return ""
    if dial := _DIAL.search(record.text):
        # Even a healthy server abandons many connections to etcd half made.
        if _GAVE_UP_DIALLING.search(dial[2]):
            return ""
        reason = re.sub(r'^connection error: desc = "(?:transport: )?(.*)"$', r"\1", dial[2].strip())
        return f"cannot connect to {dial[1]}: {_unquoted(reason)}"
    return _GO_STRUCT.sub("...", record.text)


def _dial_failure(records: Sequence[_Record]) -> str:
    failures = [gist for record in reversed(records) if _DIAL.search(record.text) and (gist := _gist(record))]
    # An etcd that rejects the client's certificate often hangs up before its alert has been read.
    return max(failures, key=lambda failure: "tls: " in failure, default="")


def _repeated(records: Sequence[_Record]) -> str:
    """Return the two most frequent recent warnings or errors, leaving out those logged only once."""
    said = [gist for record in records if (gist := _gist(record))][-RECENT_RECORDS:]
    shapes = [re.sub(r"\d+", "", text) for text in said]
    latest = dict(zip(shapes, said, strict=True))
    return "; ".join(latest[shape] for shape, count in Counter(shapes).most_common(2) if count > 1)


def _bounded(text: str, limit: int) -> str:
    """Shorten a text by cutting out its middle. Go wraps errors from the outside in, so both ends matter.

    Cuts fall between words, because a fragment of a secret could be too short for `redact` to recognize.
    """
    if len(text) <= limit:
        return text
    head = re.sub(r"\S{1,80}\Z", "", text[: limit * 2 // 3])
    tail = re.sub(r"\A\S{1,80}", "", text[-(limit // 3 - 8) :])
    return f"{head.rstrip()} [...] {tail.lstrip()}"
