"""docs/performance.md, whose figures stand in blocks that the benchmarks replace."""

from collections.abc import Iterable, Sequence
from pathlib import Path

PAGE = Path(__file__).resolve().parents[1] / "docs/performance.md"


def placed(block: str, text: str, page: str) -> str:
    """Return the page with this text between the block's two marks."""
    begin, end = f"<!-- {block}: begin -->", f"<!-- {block}: end -->"
    return f"{page[: page.index(begin)]}{begin}\n{text}\n{page[page.index(end) :]}"


def write(block: str, text: str) -> None:
    PAGE.write_text(placed(block, text, PAGE.read_text()))


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, ["---"] * len(header), *rows])
