"""Asks the API, before any restart, whether a candidate of either component could work at all."""

from collections.abc import Iterator
from http import HTTPStatus

from lastgood.checks.credentials import Credential, read_kubeconfig
from lastgood.checks.http import Connection
from lastgood.checks.lease import Election
from lastgood.components.elected.api import Api, lease_path
from lastgood.components.elected.inputs import ElectedInputs
from lastgood.manifest.change import Change
from lastgood.manifest.pod import Json
from lastgood.manifest.risk import Risk

_REVIEWS = "/apis/authorization.k8s.io/v1/selfsubjectaccessreviews"


def rejected_credentials(
    change: Change, inputs: ElectedInputs, election: Election | None, right: Json, api: Api
) -> Iterator[Risk]:
    """Yield a risk if a new kubeconfig may not read the Lease, or lacks a right that the work needs.

    The Lease alone tells too little, since each component may read the other's.
    """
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
        review = to.request(
            _REVIEWS, api.seconds, method="POST", body={"spec": {"resourceAttributes": right}}
        )
    obstacle = ""
    if reply.status in (0, HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN):
        obstacle = f"reading its Lease at {new.server} got {reply}"
    elif review.ok and not review.json()["status"].get("allowed"):
        resource = "/".join(filter(None, (right["resource"], right.get("subresource"))))
        obstacle = f"its user may not {right['verb']} {resource}"
    if obstacle:
        yield Risk(
            "credentials-rejected",
            f"with its new kubeconfig it could never lead and work: {obstacle}",
            "Correct the kubeconfig's server and credentials, or bind its user to the component's roles",
        )
