"""Runs a program in a pod, as `kubectl exec` does. The command is a list of arguments, with no shell."""

import asyncio
import json
from asyncio.trsock import TransportSocket
from collections import defaultdict
from collections.abc import Sequence
from http import HTTPStatus
from typing import NamedTuple
from urllib.parse import urlencode

import aiohttp

from lastgood.common.result import OK, Result, failed
from lastgood.kube.client import DEADLINE_SECONDS, ApiError, Client, Denied, Unreachable
from lastgood.kube.resources import PODS

# The first byte of each message names its stream.
_PROTOCOL = "v4.channel.k8s.io"
_STDIN, _STDOUT, _STDERR, _STATUS = range(4)
_MESSAGE_BYTES = 32 * 1024
_PING_SECONDS = 20  # load balancers cut a connection that is silent for longer


class Finished(NamedTuple):
    stdout: bytes
    result: Result
    """Whether the program succeeded. If not, the message is its stderr."""


async def execute(
    client: Client, namespace: str, pod: str, container: str, command: Sequence[str], stdin: bytes
) -> Finished:
    """Run the program, and return its output. Its stdin stays open until it exits or this is cancelled.

    A program that fails gives a failed result and no stdout. An exec that fails raises an ApiError.
    """
    query = {"container": container, "command": command, "stdin": "true", "stdout": "true", "stderr": "true"}
    url = f"{client.server}{PODS.within(namespace).path(pod, 'exec')}?{urlencode(query, doseq=True)}"
    streams: dict[int, bytearray] = defaultdict(bytearray)
    what, connection = f"exec in the pod {namespace}/{pod}", None
    try:
        async with (
            aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(total=3 * DEADLINE_SECONDS)) as session,
            session.ws_connect(
                url,
                protocols=[_PROTOCOL],
                headers=await client.common_headers(),
                ssl=client.ssl_context,
                server_hostname=client.tls_server_name,
                proxy=client.proxy,
                heartbeat=_PING_SECONDS,
            ) as socket,
        ):
            connection = socket.get_extra_info("socket")
            for start in range(0, len(stdin), _MESSAGE_BYTES):
                await socket.send_bytes(bytes([_STDIN]) + stdin[start : start + _MESSAGE_BYTES])
            async for message in socket:
                if message.type is aiohttp.WSMsgType.BINARY and message.data:
                    streams[message.data[0]] += message.data[1:]
    except aiohttp.WSServerHandshakeError as error:
        if error.status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN):
            raise Denied(f"{what}: {error.status}; it takes get and create on pods/exec there") from None
        raise ApiError(f"{what}: {error.status}; `kubectl exec` on that pod will show why") from None
    except (aiohttp.ClientError, OSError) as error:
        raise Unreachable(f"{what}: {str(error) or 'no answer'}") from None
    finally:
        await _wait_until_closed(connection)
    try:
        status = json.loads(streams[_STATUS])
    except ValueError:
        raise Unreachable(f"{what} was cut, as it is when an API server restarts; try again") from None
    if status.get("status") == "Success":
        return Finished(bytes(streams[_STDOUT]), OK)
    return Finished(
        b"", failed(streams[_STDERR].decode(errors="replace").strip() or status.get("message", "it failed"))
    )


async def _wait_until_closed(connection: TransportSocket | None) -> None:
    """Wait up to a second for the socket to close.

    aiohttp returns while TLS is still shutting down, and the event loop may be closed right afterwards.
    """
    for _ in range(100):
        if connection and connection.fileno() >= 0:
            await asyncio.sleep(0.01)
