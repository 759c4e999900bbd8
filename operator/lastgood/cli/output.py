"""Printing. Results go to stdout, without styles in a pipe. Warnings and notes go to stderr."""

import json
import sys
from collections.abc import Iterable, Sequence
from datetime import datetime
from enum import StrEnum

from rich.console import Console
from rich.text import Text

from lastgood.cli.outcome import CommandFailed

Cell = str | Text


class Format(StrEnum):
    TABLE = "table"
    JSON = "json"
    MARKDOWN = "markdown"


def format_time(time: datetime) -> str:
    """Return a UTC time in the API's format."""
    return f"{time:%Y-%m-%dT%H:%M:%SZ}"


def warn(message: str) -> None:
    """Print a reason to doubt the result, on stderr."""
    print(f"warning: {message}", file=sys.stderr)


def note(message: str) -> None:
    """Print a remark on stderr, so that it stays out of piped output."""
    print(f"note: {message}", file=sys.stderr)


def confirm(question: str, why: str) -> None:
    """Ask on the terminal, and end the command unless the answer is yes."""
    if not sys.stdin.isatty():
        raise CommandFailed(f"{why}, and there is no terminal to ask on; add --yes")
    print(f"{question} [y/N] ", end="", file=sys.stderr, flush=True)
    if sys.stdin.readline().strip().lower() not in ("y", "yes"):
        raise CommandFailed("nothing was changed")


def print_line(line: Cell = "") -> None:
    """Print one line as it is: never wrapped, and never read as markup."""
    Console(soft_wrap=True, highlight=False).print(Text.assemble(line))


def print_json(document: object, *, one_line: bool = False) -> None:
    print(json.dumps(document, indent=None if one_line else 2), flush=True)


def row(cells: Sequence[Cell], widths: Sequence[int]) -> Text:
    line = Text()
    for cell, width in zip(cells, widths, strict=True):
        line += Text.assemble(cell, " " * (max(width - len(cell), 0) + 3))
    line.rstrip()
    return line


def heading(titles: Sequence[str], widths: Sequence[int]) -> Text:
    return row([Text(title, "bold") for title in titles], widths)


def section_title(name: str) -> Text:
    return Text(f"== {name} ==", "bold")


def table(titles: Sequence[str], rows: Iterable[Sequence[Cell]]) -> Text:
    """Return a table laid out as kubectl's are, so that grep and awk work on each line."""
    body = list(rows)
    widths = [max(map(len, column)) for column in zip(titles, *body, strict=True)]
    return Text("\n").join([heading(titles, widths), *(row(cells, widths) for cells in body)])


def print_table(titles: Sequence[str], rows: Iterable[Sequence[Cell]]) -> None:
    print_line(table(titles, rows))
