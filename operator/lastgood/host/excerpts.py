"""Many lines that are to leave the node, redacted in pieces: `redact` indexes all that it is given."""

from collections.abc import Iterable, Iterator, Sequence

from lastgood.host.redact import redact

_PIECE_CHARACTERS = 32 * 1024


def redact_lines(lines: Iterable[str], secrets: Sequence[bytes]) -> list[str]:
    return [line for piece in _pieces(lines) for line in redact("\n".join(piece), secrets).split("\n")]


def _pieces(lines: Iterable[str]) -> Iterator[list[str]]:
    piece: list[str] = []
    size, in_pem = 0, False
    for line in lines:
        piece.append(line)
        size += len(line)
        # A private key is known by its first line, so the rest must stay with that.
        begin, end = line.rfind("-----BEGIN "), line.rfind("-----END ")
        in_pem = in_pem if begin == end else begin > end
        if size >= _PIECE_CHARACTERS and not in_pem:
            yield piece
            piece, size = [], 0
    if piece:
        yield piece
