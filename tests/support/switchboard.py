"""A TCP load balancer with one backend at a time, for a client whose connection moves to another server."""

import socket
import threading
from contextlib import suppress
from typing import Self

from tests.support.cluster import ApiServer


class Switchboard:
    def __init__(self, backend: ApiServer) -> None:
        self._backend = backend
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.address = f"127.0.0.1:{self._listener.getsockname()[1]}"
        self._open: list[socket.socket] = []
        self._lock = threading.Lock()

    def __enter__(self) -> Self:
        threading.Thread(target=self._accept, daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        _cut(self._listener)
        self.switch_to(self._backend)

    def switch_to(self, backend: ApiServer) -> None:
        """Cut every connection, as the restart of a server would."""
        with self._lock:
            self._backend = backend
            while self._open:
                _cut(self._open.pop())

    def _accept(self) -> None:
        with suppress(OSError):  # the listener was closed
            while True:
                client, _ = self._listener.accept()
                with self._lock:
                    self._connect(client)

    def _connect(self, client: socket.socket) -> None:
        try:
            server = socket.create_connection((self._backend.host, self._backend.port))
        except OSError:
            _cut(client)
            return
        self._open += [client, server]
        for ends in ((client, server), (server, client)):
            threading.Thread(target=_pump, args=ends, daemon=True).start()


def _pump(source: socket.socket, sink: socket.socket) -> None:
    with suppress(OSError):
        while data := source.recv(65536):
            sink.sendall(data)
    with suppress(OSError):
        sink.shutdown(socket.SHUT_RDWR)


def _cut(connection: socket.socket) -> None:
    with suppress(OSError):
        connection.shutdown(socket.SHUT_RDWR)
    connection.close()
