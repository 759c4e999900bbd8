"""The questions of a survey: what each client of this node needs of the server, and what it must not get."""

import base64
import time
from collections.abc import Sequence
from datetime import datetime

from lastgood.node.address import Address
from lastgood.node.checks.burst import survey_burst
from lastgood.node.checks.discovery import Types, survey_types
from lastgood.node.checks.pods import survey_pods
from lastgood.node.checks.session import REQUEST_SECONDS, ROUND_SECONDS, ROWS_ONLY, TABLE, Session
from lastgood.node.checks.verdict import Answer, Reason, Survey
from lastgood.node.https import Connection, Reply
from lastgood.node.kit import Credential, Kit, Who

_KUBE_SYSTEM = "/api/v1/namespaces/kube-system"
_LEASES = "/apis/coordination.k8s.io/v1/namespaces/kube-system/leases"
_ONE_ROW = f"limit=1&{ROWS_ONLY}"
_NOBODYS_TOKEN = "lastgood-check"


def survey(address: Address, kit: Kit) -> Survey:
    """Put every question to the server at this address. No answer is an answer too: this never raises."""
    with Session(address, kit) as session:
        _tls(session)
        _probes(session)
        node_uid = _kubelet(session)
        _control_plane(session)
        cluster, reader = _cluster(session)
        _tokens(session)
        _denials(session)
        types = Types()
        if reader:
            _secrets(session, reader)
            _bootstrap_token(session, reader)
        survey_pods(session, node_uid)
        survey_burst(session)
        if reader:
            types = survey_types(session, reader)
    answers = session.answers | _through_the_server(address, kit, reader, types.aggregated)
    return Survey(answers=answers, cluster=cluster, served=types.served, populated=list(types.populated))


def _through_the_server(
    address: Address, kit: Kit, reader: Who | None, apis: Sequence[str]
) -> dict[str, Answer]:
    """The kubelet and aggregated APIs may hang through no fault of the server's.

    So they have a round of their own, and one that there is no time left for is not asked at all.
    """
    with Session(address, kit) as session:
        path = f"/api/v1/nodes/{kit.node_name}/proxy/healthz"
        session.ask(Reason.KUBELET, Who.ADMIN, "calling the kubelet through the server", path)
        for api in apis:
            if reader and session.timeout == REQUEST_SECONDS:
                session.ask(Reason.AGGREGATION, reader, f"reading {api}", f"/apis/{api}")
    return session.answers


def _tls(session: Session) -> None:
    for index, trust in enumerate(session.kit.trusts):
        with Connection(session.address, Credential(), trust.authority, name=trust.name) as connection:
            failure = connection.open(session.timeout)
        # A server that is not there at all is the probes' finding.
        if failure is None or b"x509" in failure.body or b"SSL" in failure.body:
            others = sum(other.name == trust.name for other in session.kit.trusts[:index])
            question = f"a client that expects {trust.name}" + (
                f" from CA bundle {others + 1}" if others else ""
            )
            session.note(Reason.TLS, question, failure or Reply(200, b""))


def _probes(session: Session) -> None:
    for path in session.kit.probes:
        session.ask(Reason.PROBES, Who.ANONYMOUS, f"asking for {path} at {session.address.host}", path)
    if session.kit.balanced:
        session.ask(Reason.LOAD_BALANCER, Who.ANONYMOUS, "asking for /healthz", "/healthz")


def _kubelet(session: Session) -> str:
    """What a kubelet needs to keep its node alive and to serve logs. Returns the Node's UID."""

    def ask(doing: str, path: str, method: str = "GET", body: object = None) -> Reply:
        return session.ask(Reason.AUTHORIZATION, Who.NODE, doing, path, method=method, body=body)

    name = session.kit.node_name
    node = ask("reading its Node", f"/api/v1/nodes/{name}")
    ask(
        "reporting its status as a dry run",
        f"/api/v1/nodes/{name}/status?dryRun=All",
        "PATCH",
        {"status": {}},
    )
    pods = f"/api/v1/pods?fieldSelector=spec.nodeName%3D{name}&resourceVersion=0&{_ONE_ROW}"
    session.ask(Reason.AUTHORIZATION, Who.NODE, "listing its pods", pods, accept=TABLE)
    ask(
        "reviewing a token",
        "/apis/authentication.k8s.io/v1/tokenreviews",
        "POST",
        {"spec": {"token": _NOBODYS_TOKEN}},
    )
    review = {
        "spec": {"user": f"system:node:{name}", "nonResourceAttributes": {"path": "/version", "verb": "get"}}
    }
    ask("reviewing access", "/apis/authorization.k8s.io/v1/subjectaccessreviews", "POST", review)
    return str(node.json().get("metadata", {}).get("uid", ""))


def _control_plane(session: Session) -> None:
    session.ask(Reason.AUTHORIZATION, Who.ADMIN, "reading a namespace", _KUBE_SYSTEM)
    for who in (Who.CONTROLLER_MANAGER, Who.SCHEDULER):
        session.ask(Reason.AUTHORIZATION, who, "listing nodes", f"/api/v1/nodes?{_ONE_ROW}", accept=TABLE)
        session.ask(Reason.AUTHORIZATION, who, "reading its lease", f"{_LEASES}/{who}")


def _cluster(session: Session) -> tuple[str, Who | None]:
    """The cluster's identity, and a client that may list everything.

    The controller manager's rights are built in, so it can read even a cluster that is new and empty.
    """
    for who in session.known(Who.CONTROLLER_MANAGER, Who.ADMIN, Who.OLD_TOKEN):
        if uid := session.request(who, _KUBE_SYSTEM).json().get("metadata", {}).get("uid"):
            return str(uid), None if who is Who.OLD_TOKEN else who
    return "", None


def _tokens(session: Session) -> None:
    kit = session.kit
    path = f"/api/v1/namespaces/{kit.namespace}/serviceaccounts/{kit.service_account}/token"
    for who in session.known(Who.CONTROLLER_MANAGER, Who.ADMIN, Who.OLD_TOKEN)[:1]:
        request = {"spec": {"expirationSeconds": 600}}  # the least that a server grants
        issued = session.ask(
            Reason.AUTHORIZATION, who, "requesting a token", path, method="POST", body=request
        )
        if issued.ok and (token := issued.json().get("status", {}).get("token")):
            session.credentials[Who.FRESH_TOKEN] = Credential(token=token)
    for who in (Who.OLD_TOKEN, Who.FRESH_TOKEN):
        session.ask(Reason.AUTHORIZATION, who, "reading a namespace", _KUBE_SYSTEM)


def _bootstrap_token(session: Session, reader: Who) -> None:
    """If a node could join with some token, it must still be able to."""
    path = f"{_KUBE_SYSTEM}/secrets?fieldSelector=type%3Dbootstrap.kubernetes.io/token"
    for secret in session.request(reader, path).json().get("items") or []:
        try:
            data = {key: base64.b64decode(value).decode() for key, value in secret["data"].items()}
            token = f"{data['token-id']}.{data['token-secret']}"
            ends = datetime.fromisoformat(data["expiration"]).timestamp() if "expiration" in data else None
        except (KeyError, ValueError):
            continue
        if data.get("usage-bootstrap-authentication") == "true" and (
            not ends or ends > time.time() + ROUND_SECONDS
        ):
            session.credentials[Who.BOOTSTRAP_TOKEN] = Credential(token=token)
            session.ask(Reason.AUTHORIZATION, Who.BOOTSTRAP_TOKEN, "reading discovery", "/api")
            return


def _denials(session: Session) -> None:
    secrets = f"{_KUBE_SYSTEM}/secrets?{_ONE_ROW}"
    for who in (Who.ANONYMOUS, Who.OLD_TOKEN, Who.NODE, Who.SCHEDULER):
        session.ask(Reason.OPENED, who, "listing Secrets in kube-system", secrets, accept=TABLE)
    for who in (Who.ANONYMOUS, Who.OLD_TOKEN, Who.NODE):
        roles = f"/apis/rbac.authorization.k8s.io/v1/clusterroles?{_ONE_ROW}"
        session.ask(Reason.OPENED, who, "listing ClusterRoles", roles, accept=TABLE)
    session.ask(Reason.OPENED, Who.ANONYMOUS, "listing pods", f"/api/v1/pods?{_ONE_ROW}", accept=TABLE)
    session.credentials[Who.UNKNOWN_TOKEN] = Credential(token=_NOBODYS_TOKEN)
    session.ask(Reason.OPENED, Who.UNKNOWN_TOKEN, "reading discovery", "/api")
    session.ask(
        Reason.OPENED,
        Who.NODE,
        "giving its Node a label that NodeRestriction reserves, as a dry run",
        f"/api/v1/nodes/{session.kit.node_name}?dryRun=All",
        method="PATCH",
        body={"metadata": {"labels": {"node-restriction.kubernetes.io/lastgood-check": "true"}}},
    )


def _secrets(session: Session, reader: Who) -> None:
    """The server decrypts every Secret to fill its cache before it is ready, so one page will do here."""
    path = f"/api/v1/secrets?limit=500&{ROWS_ONLY}"
    session.ask(Reason.SECRETS, reader, "listing Secrets", path, accept=TABLE)
