"""A large cluster with broken extensions: what makes a server slow to start, and its clients slow to ask."""

import http.client
import json
import time
from base64 import b64encode
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from typing import Any

from testbed import Cluster, wait_for
from testbed.clients import endpoint_of
from testbed.probe import FAILURES

SECRETS, CRDS, KINDS_PER_GROUP = 5000, 400, 10
CONTENTS = (f"{SECRETS:,} Secrets", f"{CRDS} CRDs", "a dead aggregated API", "a dead conversion webhook")

_NAMESPACE = "large"
_CONNECTIONS = 8
_SECRETS_PATH = f"/api/v1/namespaces/{_NAMESPACE}/secrets"
_CRDS_PATH = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions"
_GROUPS = ".large.example.com"
_AGGREGATED, _CONVERTED = "aggregated.example.com", "converted.example.com"
_DISCOVERY = {"Accept": "application/json;g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList"}
_SETTLE_SECONDS = 10  # for the controllers to begin watching the new types

Json = dict[str, Any]


def fill(cluster: Cluster) -> None:
    """Create the contents, and wait until the API shows them all."""
    cluster.spoiled = True
    # Beside a dead aggregated API a namespace never ends, and its controller keeps trying every type.
    cluster.await_deleted_namespaces(300)
    cluster.apply({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": _NAMESPACE}})
    data = {"value": b64encode(bytes(1024)).decode()}
    secrets = [{"metadata": {"name": f"secret-{number}"}, "data": data} for number in range(SECRETS)]
    _create(cluster, _SECRETS_PATH, secrets)
    crds = [_crd(f"g{n // KINDS_PER_GROUP}{_GROUPS}", f"Kind{n % KINDS_PER_GROUP}") for n in range(CRDS)]
    _create(cluster, _CRDS_PATH, crds)
    _break_conversion(cluster)
    _break_aggregation(cluster)
    await_contents(cluster)
    time.sleep(_SETTLE_SECONDS)


def await_contents(cluster: Cluster) -> None:
    """Wait until the API shows all the contents. A new server is slow while it sets up 400 types."""
    missing = list(CONTENTS)

    def all_shown() -> bool:
        with suppress(*FAILURES, KeyError, ValueError):  # an error's body is no discovery document
            missing[:] = _missing(cluster)
        return not missing

    try:
        wait_for("the contents", all_shown, 300, every=1)
    except TimeoutError as error:
        raise TimeoutError(f"the API does not show {', '.join(missing)}") from error


def _missing(cluster: Cluster) -> list[str]:
    """Return those of the contents that the API does not show."""
    endpoint = endpoint_of(cluster)
    page = cluster.read(f"{_SECRETS_PATH}?limit=1")
    groups = json.loads(endpoint.get("/apis", _DISCOVERY)[1])["items"]
    versions = (
        v for group in groups if group["metadata"]["name"].endswith(_GROUPS) for v in group["versions"]
    )
    shown = (
        len(page["items"]) + page["metadata"].get("remainingItemCount", 0) == SECRETS,
        sum(len(version.get("resources", [])) for version in versions) == CRDS,
        endpoint.get(f"/apis/{_AGGREGATED}/v1")[0] == http.HTTPStatus.SERVICE_UNAVAILABLE,
        b"conversion webhook" in endpoint.get(f"/apis/{_CONVERTED}/v2/namespaces/{_NAMESPACE}/things/one")[1],
    )
    return [content for content, is_shown in zip(CONTENTS, shown, strict=True) if not is_shown]


def _create(cluster: Cluster, path: str, bodies: list[Json]) -> None:
    address, context = cluster.admin

    def post(share: list[Json]) -> None:
        with closing(http.client.HTTPSConnection(address, context=context, timeout=60)) as connection:
            for body in share:
                connection.request("POST", path, json.dumps(body), {"Content-Type": "application/json"})
                response = connection.getresponse()
                answer = response.read()
                assert response.status == http.HTTPStatus.CREATED, answer

    with ThreadPoolExecutor(_CONNECTIONS) as threads:
        list(threads.map(post, (bodies[first::_CONNECTIONS] for first in range(_CONNECTIONS))))


def _crd(group: str, kind: str, versions: tuple[str, ...] = ("v1",), **more: Json) -> Json:
    plural, schema = f"{kind.lower()}s", {"openAPIV3Schema": {"type": "object"}}
    spec = {
        "group": group,
        "scope": "Namespaced",
        "names": {"plural": plural, "kind": kind},
        "versions": [{"name": v, "served": True, "storage": v == "v1", "schema": schema} for v in versions],
    }
    return {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": f"{plural}.{group}"},
        "spec": spec | more,
    }


def _break_conversion(cluster: Cluster) -> None:
    """Store one object as v1, and let the preferred version need a webhook at a closed port."""
    cluster.apply(_crd(_CONVERTED, "Thing"))
    things = f"/apis/{_CONVERTED}/v1/namespaces/{_NAMESPACE}/things"
    wait_for("the CRD to be served", lambda: cluster.read(things))
    _create(
        cluster, things, [{"apiVersion": f"{_CONVERTED}/v1", "kind": "Thing", "metadata": {"name": "one"}}]
    )
    webhook = {"conversionReviewVersions": ["v1"], "clientConfig": {"url": "https://127.0.0.1:1/convert"}}
    conversion = {"strategy": "Webhook", "webhook": webhook}
    cluster.apply(_crd(_CONVERTED, "Thing", ("v1", "v2"), conversion=conversion))


def _break_aggregation(cluster: Cluster) -> None:
    """Register an API whose Service has no endpoints, as when its pods are gone."""
    service = {"namespace": _NAMESPACE, "name": "dead"}
    spec = {
        "group": _AGGREGATED,
        "version": "v1",
        "service": service,
        "insecureSkipTLSVerify": True,
        "groupPriorityMinimum": 100,
        "versionPriority": 100,
    }
    cluster.apply(
        {"apiVersion": "v1", "kind": "Service", "metadata": service, "spec": {"ports": [{"port": 443}]}},
        {
            "apiVersion": "apiregistration.k8s.io/v1",
            "kind": "APIService",
            "metadata": {"name": f"v1.{_AGGREGATED}"},
            "spec": spec,
        },
    )
