"""What every command shares: the connection, errors without a traceback, and plain output in a pipe."""

import json
import sys
from collections.abc import Awaitable, Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from enum import IntEnum, StrEnum
from typing import TYPE_CHECKING, NoReturn

from rich.console import Console
from rich.text import Text

if TYPE_CHECKING:
    from lastgood.kube.client import Client

Cell = str | Text


class Format(StrEnum):
    TABLE = "table"
    JSON = "json"


class Exit(IntEnum):
    OK = 0
    ERROR = 1  # the command could not do its work; 2 is for a wrong command line
    NO = 3  # it could, and the spec is refused or has failed
    PENDING = 4  # it could, and there is a change still to be made


class Failure(Exception):
    """Ends a command with this message, which names the cause and the mend."""

    def __init__(self, message: str, code: Exit = Exit.ERROR) -> None:
        super().__init__(message)
        self.code = code


@contextmanager
def reporting() -> Iterator[None]:
    try:
        yield
    except Failure as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(error.code)


@dataclass(frozen=True)
class Session:
    kubeconfig: str | None
    context: str | None
    output: Format = Format.TABLE

    def run(self, work: Callable[["Client"], Awaitable[Exit | None]]) -> NoReturn:
        import asyncio
        import logging

        from lastgood.kube.admin import Obstacle
        from lastgood.kube.client import ApiError, NoCredentials, connect

        async def connected() -> Exit | None:
            try:
                async with connect(self.kubeconfig, self.context) as client:
                    return await work(client)
            except ApiError as error:
                raise Failure(f"{client.server}: {error}") from None
            except (NoCredentials, Obstacle) as error:
                raise Failure(str(error)) from None

        logging.basicConfig(format="warning: %(message)s")  # the client only logs a failed credential plugin
        with reporting():
            sys.exit(asyncio.run(connected()) or Exit.OK)

    def tell(self, message: str, **facts: object) -> None:
        """What a command that changes something has done."""
        if self.output is Format.JSON:
            say_json({"message": message, **facts}, one_line=True)
        else:
            say(message)


def note(message: str) -> None:
    """Something beside the result, which a pipe does not get."""
    print(f"note: {message}", file=sys.stderr)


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


def table(titles: Sequence[str], rows: Iterable[Sequence[Cell]]) -> Text:
    """Columns as kubectl prints them, so that grep and awk work on each line."""
    body = list(rows)
    widths = [max(map(len, column)) for column in zip(titles, *body, strict=True)]
    return Text("\n").join([heading(titles, widths), *(row(cells, widths) for cells in body)])


def say_table(titles: Sequence[str], rows: Iterable[Sequence[Cell]]) -> None:
    say(table(titles, rows))
