"""What the operator and the agent share as processes: logging, liveness, signals and their loops.

Both restart the API server that they depend on. So nothing here waits for the API or ends without it: the
loops start at once, and liveness asks only whether they still turn.
"""

import asyncio
import logging
import signal
import sys
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from typing import Protocol

from aiohttp import web
from aiohttp.typedefs import Handler

from lastgood.common import logs
from lastgood.controllers.runtime import log_filter, watch
from lastgood.controllers.runtime.controller import Controller
from lastgood.controllers.runtime.settings import CannotStart, log_format, port, setting
from lastgood.kube.client import Client, NoCredentials, connect

log = logging.getLogger(__name__)


class Worker(Protocol):
    """A loop, or something that runs loops of its own."""

    name: str

    @property
    def hung(self) -> bool: ...

    async def run(self) -> None: ...


# Given a client and lastgood's namespace, sets up the loops. It is left once they have been stopped.
Program = Callable[[Client, str], AbstractAsyncContextManager[Sequence[Worker]]]


def run(program: Program) -> None:
    """Run a program's loops until SIGTERM or SIGINT."""
    try:
        log_filter.install(logs.set_up(log_format()))
        asyncio.run(_serve(program))
    except (CannotStart, NoCredentials) as error:
        log.critical("cannot start: %s", error)
        sys.exit(1)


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


@asynccontextmanager
async def running(client: Client, namespace: str, workers: Sequence[Worker]) -> AsyncIterator[None]:
    """Run the workers and the watches of the loops among them. All have ended when this is left."""
    loops = [worker for worker in workers if isinstance(worker, Controller)]
    async with asyncio.TaskGroup() as group:
        tasks = [group.create_task(worker.run()) for worker in workers]
        tasks.append(group.create_task(watch.watch(client, namespace, loops)))
        log.info("started: %s", ", ".join(worker.name for worker in workers))
        yield
        for task in tasks:
            task.cancel()


async def _serve(program: Program) -> None:
    stopped = asyncio.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        asyncio.get_running_loop().add_signal_handler(number, stopped.set)
    namespace, health_port = setting("LASTGOOD_NAMESPACE"), port("LASTGOOD_HEALTH_PORT")
    async with (
        connect() as client,
        program(client, namespace) as loops,
        serving("127.0.0.1", health_port, "/healthz", _liveness(loops)),
        running(client, namespace, loops),
    ):
        await stopped.wait()
    log.info("stopped")


def _liveness(loops: Sequence[Worker]) -> Handler:
    async def healthz(_: web.Request) -> web.Response:
        if hung := [loop.name for loop in loops if loop.hung]:
            return web.Response(status=500, text=f"hung: {', '.join(hung)}")
        return web.Response(text="ok")

    return healthz
