"""One run of a command: its global options, and its connection to the cluster."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from lastgood.cli.kubeconfig import KubeconfigChoice, choose
from lastgood.cli.outcome import CommandFailed, Exit
from lastgood.cli.output import Format, print_json, print_line

if TYPE_CHECKING:
    from lastgood.cli.cluster.admin import AdminClient
    from lastgood.kube.client import Client


@dataclass(frozen=True)
class Invocation:
    kubeconfig: str | None = None
    context: str | None = None
    output: Format = Format.TABLE

    @cached_property
    def cluster(self) -> KubeconfigChoice:
        return choose(self.kubeconfig, self.context)

    def run(self, work: Callable[["Client"], Awaitable[Exit]]) -> Exit:
        """Connect to the cluster, run `work` and return its exit code. API errors become CommandFailed."""
        # Imported here, so that --help does not wait for them.
        import asyncio
        import logging

        from lastgood.cli.cluster.admin import PreconditionFailed
        from lastgood.kube.client import ApiError, NoCredentials, connect

        async def connected() -> Exit:
            try:
                async with connect(*self.cluster) as client:
                    return await work(client.patient())
            except ApiError as error:
                raise CommandFailed(f"{client.server}: {error}") from None
            except (NoCredentials, PreconditionFailed) as error:
                raise CommandFailed(str(error)) from None

        logging.basicConfig(format="warning: %(message)s")  # the client only logs a failed credential plugin
        return asyncio.run(connected())

    def run_for(self, component: str | None, work: Callable[["AdminClient"], Awaitable[Exit]]) -> Exit:
        """Run `work` on the resources of the component with this name, by default kube-apiserver."""
        from lastgood.api.components import API_SERVER, COMPONENT_KINDS
        from lastgood.cli.cluster.admin import AdminClient

        kinds = COMPONENT_KINDS[component] if component else API_SERVER
        return self.run(lambda client: work(AdminClient(client, kinds)))

    def report(self, message: str, **facts: object) -> None:
        """Print what a command has changed. The facts appear only in JSON output."""
        if self.output is Format.JSON:
            print_json({"message": message, **facts}, one_line=True)
        else:
            print_line(message)
