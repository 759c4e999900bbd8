"""Redacts long texts before they leave the node. It works in pieces, as `redact` indexes its whole input."""

from collections.abc import Iterable, Iterator, Sequence

from lastgood.manifest.redact import redact

_PIECE_CHARACTERS = 32 * 1024


def redact_lines(lines: Iterable[str], secrets: Sequence[bytes]) -> list[str]:
    return [line for piece in _pieces(lines) for line in redact("\n".join(piece), secrets).split("\n")]


def _pieces(lines: Iterable[str]) -> Iterator[list[str]]:
    piece: list[str] = []
    size, in_pem = 0, False
    for line in lines:
        piece.append(line)
        size += len(line)
        # A private key is recognized by its first line, so a PEM block is never split.
        begin, end = line.rfind("-----BEGIN "), line.rfind("-----END ")
        in_pem = in_pem if begin == end else begin > end
        if size >= _PIECE_CHARACTERS and not in_pem:
            yield piece
            piece, size = [], 0
    if piece:
        yield piece
