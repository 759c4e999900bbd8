import socket
from concurrent.futures import ThreadPoolExecutor

import pytest

from lastgood.checks.credentials import Credential
from lastgood.checks.http import Connection
from lastgood.common.address import Address

TEXT = b'# HELP wanted\nwanted 1\nunwanted 2\nother{path="\rwanted 3"} 4\n\nwanted{code="200"} 5\nwanted 6'


def answer_in_chunks(listener, size):
    connection, _ = listener.accept()
    with connection, connection.makefile("rb") as request:
        while request.readline().strip():
            pass
        chunks = [TEXT[start : start + size] for start in range(0, len(TEXT), size)]
        body = b"".join(b"%x\r\n%b\r\n" % (len(chunk), chunk) for chunk in [*chunks, b""])
        connection.sendall(b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n" + body)


@pytest.mark.parametrize("size", [1, 2, 7, 14, 25, len(TEXT)])
def test_the_same_lines_are_kept_wherever_a_chunk_ends(size):
    with socket.create_server(("127.0.0.1", 0)) as listener, ThreadPoolExecutor(1) as thread:
        listener.settimeout(30)
        thread.submit(answer_in_chunks, listener, size)
        with Connection(Address(*listener.getsockname()), Credential(), tls=False, direct=False) as client:
            reply = client.request("/metrics", 30, only_lines=b"wanted")
    assert (reply.status, reply.body) == (200, b'wanted 1\nwanted{code="200"} 5\nwanted 6')
