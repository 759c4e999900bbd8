"""What the operator and the agent share as processes: logging, liveness, signals and their loops.

Both restart the API server that they depend on. So nothing here waits for the API or ends without it: the
loops start at once, and liveness asks only whether they still turn.
"""

import asyncio
import logging
import os
import signal
import sys
import time
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import AbstractAsyncContextManager, asynccontextmanager

from aiohttp import web

from lastgood.controllers import watching
from lastgood.controllers.loop import Loop
from lastgood.kube.client import Client, NoCredentials, connect

log = logging.getLogger(__name__)

# Given a client and lastgood's namespace, sets up the loops. It is left once they have been stopped.
Program = Callable[[Client, str], AbstractAsyncContextManager[Sequence[Loop]]]

_QUIET_SECONDS = 30.0


class CannotStart(Exception):
    """The environment is not as the program needs it."""


def run(program: Program) -> None:
    """Run a program's loops until SIGTERM or SIGINT."""
    _set_up_logging()
    try:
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


async def _serve(program: Program) -> None:
    stopped = asyncio.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        asyncio.get_running_loop().add_signal_handler(number, stopped.set)
    namespace, health_port = setting("LASTGOOD_NAMESPACE"), port("LASTGOOD_HEALTH_PORT")
    async with (
        connect() as client,
        program(client, namespace) as loops,
        _liveness(health_port, loops),
        asyncio.TaskGroup() as group,
    ):
        tasks = [group.create_task(loop.run()) for loop in loops]
        tasks.append(group.create_task(watching.watch(client, namespace, loops)))
        log.info("started: %s", ", ".join(loop.name for loop in loops))
        await stopped.wait()
        for task in tasks:
            task.cancel()
    log.info("stopped")


@asynccontextmanager
async def _liveness(health_port: int, loops: Sequence[Loop]) -> AsyncIterator[None]:
    async def healthz(_: web.Request) -> web.Response:
        if hung := [loop.name for loop in loops if loop.hung]:
            return web.Response(status=500, text=f"hung: {', '.join(hung)}")
        return web.Response(text="ok")

    application = web.Application()
    application.router.add_get("/healthz", healthz)
    runner = web.AppRunner(application, access_log=None)
    await runner.setup()
    try:
        try:
            await web.TCPSite(runner, "127.0.0.1", health_port).start()
        except OSError as error:
            raise CannotStart(f"{error.strerror}; choose another LASTGOOD_HEALTH_PORT") from None
        yield
    finally:
        await runner.cleanup()


class RetryNoise(logging.Filter):
    """Lets each line of code that reports a retry speak once in a while. An outage would flood the log."""

    _SOURCES = ("kopf", Loop.__module__, watching.__name__)

    def __init__(self) -> None:
        super().__init__()
        self._last: dict[tuple[str, int], float] = {}

    def filter(self, record: logging.LogRecord) -> bool:
        if not record.name.startswith(self._SOURCES):
            return True
        if str(record.msg).startswith("OS signals are ignored"):
            return False  # by kopf's thread, as they should be
        line = (record.pathname, record.lineno)
        if line in self._last and record.created - self._last[line] < _QUIET_SECONDS:
            return False
        self._last[line] = record.created
        return True


def _set_up_logging() -> None:
    formatter = logging.Formatter("%(asctime)s.%(msecs)03dZ %(levelname)s %(message)s", "%Y-%m-%dT%H:%M:%S")
    formatter.converter = time.gmtime
    handler = logging.StreamHandler()
    handler.setFormatter(formatter)
    handler.addFilter(RetryNoise())
    logging.basicConfig(level=logging.INFO, handlers=[handler])
    # Below this level kopf reports every event, and may quote objects.
    logging.getLogger("kopf").setLevel(logging.WARNING)
