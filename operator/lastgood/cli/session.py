"""What every command shares: the connection, errors without a traceback, and plain output in a pipe."""

import json
import sys
from collections.abc import Awaitable, Callable, Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import TYPE_CHECKING

from rich.console import Console
from rich.text import Text

if TYPE_CHECKING:
    from lastgood.kube.client import Client

Cell = str | Text


class Format(StrEnum):
    TABLE = "table"
    JSON = "json"


class Failure(Exception):
    """Ends a command with this message, which names the cause and the mend."""


@dataclass(frozen=True)
class Session:
    kubeconfig: str | None
    context: str | None
    output: Format = Format.TABLE

    def run(self, work: Callable[["Client"], Awaitable[None]]) -> None:
        import asyncio
        import logging

        from lastgood.kube.client import ApiError, NoCredentials, connect

        async def connected() -> None:
            async with connect(self.kubeconfig, self.context) as client:
                try:
                    await work(client)
                except ApiError as error:
                    raise Failure(f"{client.server}: {error}") from None

        logging.basicConfig(format="warning: %(message)s")  # the client only logs a failed credential plugin
        try:
            asyncio.run(connected())
        except (Failure, NoCredentials) as error:
            print(f"error: {error}", file=sys.stderr)
            sys.exit(1)


def say(line: Cell = "") -> None:
    """Print one line as it is: never wrapped, and never read as markup."""
    Console(soft_wrap=True, highlight=False).print(Text.assemble(line))


def say_json(document: object, *, one_line: bool = False) -> None:
    print(json.dumps(document, indent=None if one_line else 2), flush=True)


def row(cells: Sequence[Cell], widths: Sequence[int]) -> Text:
    line = Text()
    for cell, width in zip(cells, widths, strict=True):
        line += Text.assemble(cell, " " * (max(width - len(cell), 0) + 3))
    line.rstrip()
    return line


def heading(titles: Sequence[str], widths: Sequence[int]) -> Text:
    return row([Text(title, "bold") for title in titles], widths)


def say_table(titles: Sequence[str], rows: Iterable[Sequence[Cell]]) -> None:
    """Columns as kubectl prints them, so that grep and awk work on each line."""
    body = list(rows)
    widths = [max(map(len, column)) for column in zip(titles, *body, strict=True)]
    say(Text("\n").join([heading(titles, widths), *(row(cells, widths) for cells in body)]))
