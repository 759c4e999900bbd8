"""Runs the operator or the agent as a process: settings, logging, liveness, signals and workers.

Both programs restart the API server that they depend on. So nothing here waits for the API, or exits because
it is unavailable. The workers start at once, and the liveness probe checks only that none hangs.
"""

import asyncio
import logging
import signal
import sys
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from typing import Protocol, TypeVar

from aiohttp import web
from aiohttp.typedefs import Handler

from lastgood.common import logs
from lastgood.common.environment import InvalidEnvironment, read_environment
from lastgood.controllers.runtime import log_filter
from lastgood.controllers.runtime.settings import ProcessSettings
from lastgood.kube.client import Client, NoCredentials, connect

log = logging.getLogger(__name__)


S = TypeVar("S", bound=ProcessSettings)


class CannotStart(Exception):
    """The program cannot listen on one of its ports."""


class Worker(Protocol):
    """A long-running task of a program, such as a controller or the watcher."""

    name: str

    @property
    def hung(self) -> bool: ...

    async def run(self) -> None: ...


# Sets up a program's workers and yields them. The context exits after they have stopped.
Program = Callable[[Client, S], AbstractAsyncContextManager[Sequence[Worker]]]


def run(program: Program[S], settings_model: type[S]) -> None:
    """Read the program's settings from the environment, and run its workers until SIGTERM or SIGINT."""
    try:
        log_filter.install(logs.set_up(logs.chosen_format()))
        asyncio.run(_serve(program, read_environment(settings_model)))
    except (InvalidEnvironment, CannotStart, NoCredentials) as error:
        log.critical("cannot start: %s", error)
        sys.exit(1)


@asynccontextmanager
async def serving(host: str, port: int, path: str, handler: Handler) -> AsyncIterator[None]:
    """Serve GET requests for one path while the context is open."""
    application = web.Application()
    application.router.add_get(path, handler)
    runner = web.AppRunner(application, access_log=None)
    await runner.setup()
    try:
        try:
            await web.TCPSite(runner, host, port).start()
        except OSError as error:
            raise CannotStart(
                f"cannot serve {path}: {error.strerror}; choose another port or address"
            ) from None
        yield
    finally:
        await runner.cleanup()


@asynccontextmanager
async def running(workers: Sequence[Worker]) -> AsyncIterator[None]:
    """Run the workers while the context is open. On exit, cancel them and wait for them to end."""
    async with asyncio.TaskGroup() as group:
        tasks = [group.create_task(worker.run()) for worker in workers]
        log.info("started: %s", ", ".join(worker.name for worker in workers))
        yield
        for task in tasks:
            task.cancel()


async def _serve(program: Program[S], settings: S) -> None:
    stopped = asyncio.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        asyncio.get_running_loop().add_signal_handler(number, stopped.set)
    async with (
        connect() as client,
        program(client, settings) as workers,
        serving("127.0.0.1", settings.health_port, "/healthz", _liveness(workers)),
        running(workers),
    ):
        await stopped.wait()
    log.info("stopped")


def _liveness(workers: Sequence[Worker]) -> Handler:
    async def healthz(_: web.Request) -> web.Response:
        if hung := [worker.name for worker in workers if worker.hung]:
            return web.Response(status=500, text=f"hung: {', '.join(hung)}")
        return web.Response(text="ok")

    return healthz
