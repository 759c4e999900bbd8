"""What the operator and the agent share as processes: logging, liveness, signals and their loops.

Both restart the API server that they depend on. So nothing here waits for the API or ends without it: the
loops start at once, and liveness asks only whether they still turn.
"""

import asyncio
import logging
import os
import signal
import sys
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import AbstractAsyncContextManager, asynccontextmanager

from aiohttp import web
from aiohttp.typedefs import Handler

from lastgood.controllers import logs, watching
from lastgood.controllers.loop import Loop
from lastgood.kube.client import Client, NoCredentials, connect

log = logging.getLogger(__name__)

# Given a client and lastgood's namespace, sets up the loops. It is left once they have been stopped.
Program = Callable[[Client, str], AbstractAsyncContextManager[Sequence[Loop]]]


class CannotStart(Exception):
    """The environment is not as the program needs it."""


def run(program: Program) -> None:
    """Run a program's loops until SIGTERM or SIGINT."""
    try:
        if (log_format := setting("LASTGOOD_LOG_FORMAT", "text")) not in logs.FORMATS:
            raise CannotStart(f"LASTGOOD_LOG_FORMAT is {log_format!r}; set it to {' or '.join(logs.FORMATS)}")
        logs.set_up(log_format)
        asyncio.run(_serve(program))
    except (CannotStart, NoCredentials) as error:
        sys.exit(f"cannot start: {error}")


def setting(name: str, default: str | None = None) -> str:
    """An environment variable. One without a default is required."""
    value = os.environ.get(name) or default
    if value is None:
        raise CannotStart(f"set {name}")
    return value


def switch(name: str) -> bool:
    """An environment variable that is on unless it says `false`."""
    value = setting(name, "true")
    if value.lower() not in ("true", "false"):
        raise CannotStart(f"{name} is {value!r}; set it to true or false")
    return value.lower() == "true"


def port(name: str, default: int | None = None) -> int:
    """An environment variable that holds a TCP port."""
    value = setting(name, None if default is None else str(default))
    if not (value.isdecimal() and 0 < int(value) < 2**16):
        raise CannotStart(f"{name} is {value!r}; set it to a port from 1 to 65535")
    return int(value)


@asynccontextmanager
async def serving(host: str, number: int, path: str, handler: Handler) -> AsyncIterator[None]:
    """Answer GET requests for one path."""
    application = web.Application()
    application.router.add_get(path, handler)
    runner = web.AppRunner(application, access_log=None)
    await runner.setup()
    try:
        try:
            await web.TCPSite(runner, host, number).start()
        except OSError as error:
            raise CannotStart(
                f"cannot serve {path}: {error.strerror}; choose another port or address"
            ) from None
        yield
    finally:
        await runner.cleanup()


async def _serve(program: Program) -> None:
    stopped = asyncio.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        asyncio.get_running_loop().add_signal_handler(number, stopped.set)
    namespace, health_port = setting("LASTGOOD_NAMESPACE"), port("LASTGOOD_HEALTH_PORT")
    async with (
        connect() as client,
        program(client, namespace) as loops,
        serving("127.0.0.1", health_port, "/healthz", _liveness(loops)),
        asyncio.TaskGroup() as group,
    ):
        tasks = [group.create_task(loop.run()) for loop in loops]
        tasks.append(group.create_task(watching.watch(client, namespace, loops)))
        log.info("started: %s", ", ".join(loop.name for loop in loops))
        await stopped.wait()
        for task in tasks:
            task.cancel()
    log.info("stopped")


def _liveness(loops: Sequence[Loop]) -> Handler:
    async def healthz(_: web.Request) -> web.Response:
        if hung := [loop.name for loop in loops if loop.hung]:
            return web.Response(status=500, text=f"hung: {', '.join(hung)}")
        return web.Response(text="ok")

    return healthz
