"""Asks the API, before any restart, whether a candidate of either component could work at all."""

from collections.abc import Iterator
from http import HTTPStatus

from lastgood.checks.credentials import Credential, read_kubeconfig
from lastgood.checks.http import Connection
from lastgood.checks.lease import Election
from lastgood.components.elected.api import Api, lease_path
from lastgood.components.elected.inputs import ElectedInputs
from lastgood.manifest.change import Change
from lastgood.manifest.risk import Risk


def rejected_credentials(
    change: Change, inputs: ElectedInputs, election: Election | None, api: Api
) -> Iterator[Risk]:
    """Yield a risk if the candidate has a new kubeconfig, with which it could not read its Lease."""
    sides = ((change.running, change.read_running), (change.candidate, change.read_candidate))
    old, new = (
        read_kubeconfig(file.path, read) if (file := inputs.kubeconfig(config, read)) else None
        for config, read in sides
    )
    # A credential plugin or a token file cannot be tried from here.
    if not (new and new.server and election) or new == old or new.credential == Credential():
        return
    if not new.trust.authority or change.candidate.value("master"):
        return
    with Connection(new.server, new.credential, new.trust.authority, name=new.trust.name, direct=False) as to:
        reply = to.request(lease_path(election), api.seconds)
    if reply.status in (0, HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN):
        yield Risk(
            "credentials-rejected",
            f"with its new kubeconfig it could never lead: reading its Lease at {new.server} got {reply}",
            "Correct the kubeconfig's server and credentials, or bind its user to the component's roles",
        )
