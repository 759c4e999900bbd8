"""A KMS v2 plugin on a Unix socket. It speaks just enough HTTP/2 for gRPC, and its cipher hides nothing."""

import socket
import threading
from contextlib import suppress
from pathlib import Path

_DATA, _HEADERS, _SETTINGS, _PING = 0, 1, 4, 6
_ACK, _END_STREAM, _END_HEADERS = 1, 1, 4
_SEALED = b"sealed:"


def _frame(kind: int, flags: int, stream: int, payload: bytes = b"") -> bytes:
    return len(payload).to_bytes(3) + bytes([kind, flags]) + stream.to_bytes(4) + payload


def _headers(*pairs: tuple[bytes, bytes]) -> bytes:
    return b"".join(bytes([0, len(name)]) + name + bytes([len(value)]) + value for name, value in pairs)


def _message(*fields: bytes) -> bytes:
    """Return a protobuf message whose fields are short strings, numbered from 1."""
    return b"".join(bytes([number << 3 | 2, len(each)]) + each for number, each in enumerate(fields, 1))


def _answer(request: bytes) -> bytes:
    """Return the answer to Status, Decrypt or Encrypt, which their first fields tell apart."""
    if not request:
        return _message(b"v2", b"ok", b"key-1")
    text = request[2 : 2 + request[1]]
    return (
        _message(text.removeprefix(_SEALED))
        if text.startswith(_SEALED)
        else _message(_SEALED + text, b"key-1")
    )


class KMSPlugin:
    def __init__(self, path: Path) -> None:
        self.endpoint = f"unix://{path}"
        self._listener = socket.socket(socket.AF_UNIX)
        self._listener.bind(str(path))
        self._listener.listen()
        self._sockets = [self._listener]

    def __enter__(self):
        threading.Thread(target=self._accept, daemon=True).start()
        return self

    def __exit__(self, *_):
        for each in self._sockets:
            with suppress(OSError):
                each.shutdown(socket.SHUT_RDWR)
            each.close()

    def _accept(self) -> None:
        with suppress(OSError):
            while True:
                connection, _ = self._listener.accept()
                self._sockets.append(connection)
                threading.Thread(target=self._serve, args=[connection], daemon=True).start()

    def _serve(self, connection: socket.socket) -> None:
        with suppress(OSError), connection.makefile("rb") as incoming:
            incoming.read(24)  # the client's preface
            connection.sendall(_frame(_SETTINGS, 0, 0))
            while head := incoming.read(9):
                kind, flags, stream = head[3], head[4], int.from_bytes(head[5:])
                payload = incoming.read(int.from_bytes(head[:3]))
                if kind in (_SETTINGS, _PING) and not flags & _ACK:
                    connection.sendall(_frame(kind, _ACK, 0, payload if kind == _PING else b""))
                elif kind == _DATA and payload:
                    answer = _answer(payload[5:])
                    first = _headers((b":status", b"200"), (b"content-type", b"application/grpc"))
                    connection.sendall(
                        _frame(_HEADERS, _END_HEADERS, stream, first)
                        + _frame(_DATA, 0, stream, b"\0" + len(answer).to_bytes(4) + answer)
                        + _frame(
                            _HEADERS, _END_HEADERS | _END_STREAM, stream, _headers((b"grpc-status", b"0"))
                        )
                    )
