"""The work that a leading kube-controller-manager must do."""

import base64
from urllib.parse import quote

from lastgood.checks.credentials import Credential, pem_text
from lastgood.checks.http import Connection
from lastgood.common.result import OK, Result, failed
from lastgood.components.elected.work import PODS, Blocked, Objects, WorkCheck

CHECK_USER = "lastgood:check"
"""The name in the certificate that is requested. It is in no group, and no role is bound to it."""

_DEPLOYMENTS = "/apis/apps/v1/namespaces/{namespace}/deployments"
_REPLICA_SETS = "/apis/apps/v1/namespaces/{namespace}/replicasets"
_SECRETS = "/api/v1/namespaces/{namespace}/secrets"
_SERVICE_ACCOUNTS = "/api/v1/namespaces/{namespace}/serviceaccounts"
_REQUESTS = "/apis/certificates.k8s.io/v1/certificatesigningrequests"
_AUTHENTICATION = "/apis/authentication.k8s.io/v1"
_SHORTEST_CERTIFICATE_SECONDS = 600

COLLECTIONS = (_DEPLOYMENTS, _REPLICA_SETS, PODS, _SECRETS, _SERVICE_ACCOUNTS, _REQUESTS)


def _create_deployment(objects: Objects) -> None:
    # The gate keeps the scheduler out of this check.
    pod = objects.idle_pod() | {"schedulingGates": [{"name": "lastgood.dev/check"}]}
    template = {"metadata": {"labels": objects.labels}, "spec": pod}
    spec = {"selector": {"matchLabels": objects.labels}, "template": template}
    # If admission refuses such a pod, the controllers are not to blame for its absence.
    objects.ask(f"{objects.path(PODS)}?dryRun=All", "POST", template | {"metadata": {"name": objects.name}})
    objects.create(_DEPLOYMENTS, {"spec": spec})


def _has_pod(objects: Objects) -> Result:
    selector = quote(",".join(f"{key}={value}" for key, value in objects.labels.items()))
    if objects.ask(f"{objects.path(PODS)}?labelSelector={selector}").get("items"):
        return OK
    conditions = objects.get(_DEPLOYMENTS).get("status", {}).get("conditions") or []
    failure = next((each["message"] for each in conditions if each["type"] == "ReplicaFailure"), "")
    return failed(failure or ("its ReplicaSet has no pod" if conditions else "it has no ReplicaSet"))


def _create_token_secret(objects: Objects) -> None:
    objects.create(_SERVICE_ACCOUNTS, {"automountServiceAccountToken": False})
    annotations = {"kubernetes.io/service-account.name": objects.name}
    objects.create(_SECRETS, {"type": "kubernetes.io/service-account-token"}, annotations)


def _filled_in(objects: Objects, key: str) -> str:
    return pem_text(base64.b64decode((objects.get(_SECRETS).get("data") or {}).get(key, "")))


def _token_is_accepted(objects: Objects) -> Result:
    if not (token := _filled_in(objects, "token")):
        return failed("it put no token into the Secret")
    review = objects.ask(f"{_AUTHENTICATION}/tokenreviews", "POST", {"spec": {"token": token}})
    status = review.get("status", {})
    return OK if status.get("authenticated") else failed(f"the server refuses it: {status.get('error', '')}")


def _root_ca_verifies(objects: Objects) -> Result:
    # A new token Secret gets the same bundle as kube-root-ca.crt, and surely gets it from this leader.
    bundle, address = _filled_in(objects, "ca.crt"), objects.api.credentials.api
    if not (bundle and address):
        return failed("it put no ca.crt into a token Secret")
    with Connection(address, Credential(), bundle, direct=False) as connection:
        if not (failure := connection.open(objects.api.seconds)):
            return OK
    if not failure.tls_failed:
        raise Blocked(str(failure))
    return failed(str(failure))


def _request_certificate(objects: Objects) -> None:
    spec = {
        "request": base64.b64encode(objects.api.credentials.certificate_request.encode()).decode(),
        "signerName": "kubernetes.io/kube-apiserver-client",
        "usages": ["client auth", "digital signature"],
        "expirationSeconds": _SHORTEST_CERTIFICATE_SECONDS,
    }
    approval = {"type": "Approved", "status": "True", "reason": "LastgoodCheck"}
    approved = objects.create(_REQUESTS, {"spec": spec}) | {"status": {"conditions": [approval]}}
    objects.ask(f"{_REQUESTS}/{objects.name}/approval", "PUT", approved)


def _certificate_is_accepted(objects: Objects) -> Result:
    if not (issued := objects.get(_REQUESTS).get("status", {}).get("certificate")):
        return failed("an approved request got no certificate")
    pair = f"{pem_text(base64.b64decode(issued))}\n{objects.api.credentials.certificate_key}"
    path = f"{_AUTHENTICATION}/selfsubjectreviews"
    reply = objects.api.request_as(Credential(certificate=pair), path, "POST", {"kind": "SelfSubjectReview"})
    if reply.ok and reply.json()["status"]["userInfo"].get("username") == CHECK_USER:
        return OK
    return failed(f"a client with that certificate got {reply}")


CHECKS = (
    WorkCheck("a Deployment yields a pod", "deployment-stuck", _create_deployment, _has_pod),
    WorkCheck(
        "a token that it signs is accepted", "token-rejected", _create_token_secret, _token_is_accepted
    ),
    WorkCheck("its root CA verifies the server", "root-ca", _create_token_secret, _root_ca_verifies),
    WorkCheck(
        "a certificate that it signs is accepted",
        "csr-unsigned",
        _request_certificate,
        _certificate_is_accepted,
    ),
)
