"""The list of checks: what each client of this node needs of the server, and what it must not get."""

import base64
import time
from concurrent.futures import Future
from datetime import datetime

from lastgood.checks.credentials import CheckCredentials, Credential, Identity
from lastgood.checks.http import Connection, Reply
from lastgood.checks.results import Check, CheckResults, RegressionKind
from lastgood.checks.session import ROWS_ONLY, TABLE, Action, CheckSession, Request
from lastgood.common.address import Address
from lastgood.components.apiserver import own_errors, reviews
from lastgood.components.apiserver.admission.run import check_admission
from lastgood.components.apiserver.checks import configured_webhooks
from lastgood.components.apiserver.checks.burst import check_burst
from lastgood.components.apiserver.checks.declared import run_declared
from lastgood.components.apiserver.checks.discovery import Types, check_types
from lastgood.components.apiserver.checks.issuers import check_issuers
from lastgood.components.apiserver.checks.pods import check_mirror_pod, check_pods
from lastgood.components.common.metrics import DEADLINES, read_metrics

_KUBE_SYSTEM = "/api/v1/namespaces/kube-system"
_LEASES = "/apis/coordination.k8s.io/v1/namespaces/kube-system/leases"
_ONE_ROW = f"limit=1&{ROWS_ONLY}"
_METRICS = (*own_errors.METRICS, *configured_webhooks.METRICS)
_TIMED_READS = 3
_NOBODYS_TOKEN = "lastgood-check"
# The controller manager's rights are built in, so it can read even a cluster that is new and empty.
_READERS = (Identity.CONTROLLER_MANAGER, Identity.ADMIN)


def run_checks(
    address: Address, credentials: CheckCredentials, baseline: CheckResults | None = None, slowdown: float = 1
) -> CheckResults:
    """Run every check against the server at this address, and return its answers. This never raises.

    `baseline` holds the old server's answers: what did not pass there is not asked again, and what was slow
    there gets more time. `slowdown` stretches every deadline, for a busy node.
    """
    with CheckSession(address, credentials, baseline, slowdown) as session:
        _probes(session)
        node = _kubelet(session)
        namespaces = _control_plane(session)
        token = _token(session)
        _denials(session)
        check_pods(session)
        _through_to_the_kubelet(session)
        _tls(session)
        # These need an earlier reply. Replies that an admission webhook can delay are awaited last.
        cluster, reader = _cluster(namespaces)
        if reader:
            _secrets(session, reader)
            types = check_types(session, reader)
            _bootstrap_token(session, reader)
        else:
            types = Types()
            session.skipped["listing Secrets, the built-in types and the aggregated APIs"] = (
                "neither kube-controller-manager nor admin.conf could read the namespace kube-system"
            )
        check_mirror_pod(session, _uid(node.result()))
        _fresh_token(session, token.result())
        warnings = check_issuers(session)
        admission, changes_to_pods = check_admission(session)
        # The timed reads and the burst run alone, so that they and the other checks do not slow each other.
        session.settle()
        read_seconds = _read_seconds(session, reader) if reader else None
        check_burst(session)
        metrics = read_metrics(address, credentials, _METRICS, DEADLINES * session.deadline_seconds)
        webhooks = configured_webhooks.check_configured_webhooks(session, metrics)
    return CheckResults(
        answers=session.answers,
        skipped=session.skipped,
        deadline_seconds=session.deadline_seconds,
        read_seconds=read_seconds,
        cluster=cluster,
        served=types.served,
        populated=list(types.populated),
        crds=types.crds,
        warnings=[*warnings, *webhooks.warnings, *changes_to_pods],
        errors=own_errors.counted_errors(metrics.samples) if metrics else None,
        wait_seconds=webhooks.wait_seconds,
        admission=admission,
        declared=run_declared(address, credentials, baseline.declared if baseline else None, slowdown),
    )


def _tls(session: CheckSession) -> None:
    """Check that each client still accepts the serving certificate, with the name and CAs that it expects."""
    trusts = session.credentials.trusts
    if not trusts:
        session.skipped["verifying the serving certificate"] = "the node has no CA that lastgood can read"
    no_handshake = ""
    for index, trust in enumerate(trusts):
        others = sum(other.name == trust.name for other in trusts[:index])
        client = f"a client that expects {trust.name}" + (f" from CA bundle {others + 1}" if others else "")
        check = Check(f"tls/{trust.name}/{others}", client, RegressionKind.TLS)
        if (seconds := session.seconds_for(check)) is None:
            continue
        if not no_handshake:
            began = time.monotonic()
            with Connection(session.address, Credential(), trust.authority, name=trust.name) as connection:
                reply = connection.open(seconds) or Reply(200, b"")
            if reply.ok or reply.tls_failed:
                session.note(check, reply, time.monotonic() - began)
                continue
            # A server that does not answer at all is reported by the probe checks.
            no_handshake = f"the server completed no TLS handshake: {reply}"
        session.skipped[check.description] = no_handshake


def _probes(session: CheckSession) -> None:
    for path in session.credentials.probes:
        session.ask(
            Action(f"probe{path}", f"asking for {path} at {session.address.host}", RegressionKind.PROBES),
            Request(Identity.ANONYMOUS, path),
        )
    if session.credentials.balanced:
        session.ask(
            Action("load-balancer-probe", "asking for /healthz", RegressionKind.LOAD_BALANCER),
            Request(Identity.ANONYMOUS, "/healthz"),
        )


def _kubelet(session: CheckSession) -> Future[Reply]:
    """Start the requests that a kubelet needs to stay Ready and serve logs. Return the future of its Node."""

    def ask(action_id: str, doing: str, path: str, method: str = "GET", body: object = None) -> Future[Reply]:
        return session.ask(
            Action(action_id, doing, RegressionKind.AUTHORIZATION),
            Request(Identity.KUBELET, path, method, body),
        )

    name = session.credentials.node_name
    node = ask("read-own-node", "reading its Node", f"/api/v1/nodes/{name}")
    ask(
        "patch-own-status",
        "reporting its status as a dry run",
        f"/api/v1/nodes/{name}/status?dryRun=All",
        "PATCH",
        {"status": {}},
    )
    pods = f"/api/v1/pods?fieldSelector=spec.nodeName%3D{name}&resourceVersion=0&{_ONE_ROW}"
    session.ask(
        Action("list-own-pods", "listing its pods", RegressionKind.AUTHORIZATION),
        Request(Identity.KUBELET, pods, accept=TABLE),
    )
    ask(
        "review-token",
        "reviewing a token",
        reviews.TOKEN_REVIEWS,
        "POST",
        {"spec": {"token": _NOBODYS_TOKEN}},
    )
    review = {
        "spec": {"user": f"system:node:{name}", "nonResourceAttributes": {"path": "/version", "verb": "get"}}
    }
    ask(
        "review-access",
        "reviewing access",
        reviews.ACCESS_REVIEWS,
        "POST",
        review,
    )
    return node


def _through_to_the_kubelet(session: CheckSession) -> None:
    path = f"/api/v1/nodes/{session.credentials.node_name}/proxy/healthz"
    session.ask(
        Action("proxy-to-kubelet", "calling the kubelet through the server", RegressionKind.KUBELET),
        Request(Identity.ADMIN, path),
    )


def _control_plane(session: CheckSession) -> dict[Identity, Future[Reply]]:
    """Start the control plane's requests. Return each client's future of the namespace kube-system."""
    admins = _read_namespace(session, Identity.ADMIN)
    for who in (Identity.CONTROLLER_MANAGER, Identity.SCHEDULER):
        nodes = Request(who, f"/api/v1/nodes?{_ONE_ROW}", accept=TABLE)
        session.ask(Action("list-nodes", "listing nodes", RegressionKind.AUTHORIZATION), nodes)
        session.ask(
            Action("read-own-lease", "reading its lease", RegressionKind.AUTHORIZATION),
            Request(who, f"{_LEASES}/{who}"),
        )
    return {
        Identity.CONTROLLER_MANAGER: _read_namespace(session, Identity.CONTROLLER_MANAGER),
        Identity.ADMIN: admins,
        Identity.OLD_TOKEN: _read_namespace(session, Identity.OLD_TOKEN),
    }


def _read_namespace(session: CheckSession, who: Identity) -> Future[Reply]:
    return session.ask(
        Action("read-namespace", "reading a namespace", RegressionKind.AUTHORIZATION),
        Request(who, _KUBE_SYSTEM),
    )


def _cluster(namespaces: dict[Identity, Future[Reply]]) -> tuple[str, Identity | None]:
    """Return the UID of kube-system, which identifies the cluster, and a client that may list everything."""
    for who, namespace in namespaces.items():
        if uid := _uid(namespace.result()):
            return uid, who if who in _READERS else None
    return "", None


def _read_seconds(session: CheckSession, reader: Identity) -> float | None:
    """Return the time of the quickest of a few reads.

    A busy node delays only some of the reads, while a slow server delays all of them.
    """
    times = []
    for _ in range(_TIMED_READS):
        began = time.monotonic()
        if not session.request(Request(reader, _KUBE_SYSTEM)).ok:
            return None
        times.append(time.monotonic() - began)
    return round(min(times), 3)


def _uid(reply: Reply) -> str:
    return str(reply.json().get("metadata", {}).get("uid", ""))


def _token(session: CheckSession) -> Future[Reply]:
    """Request a token for lastgood's service account, and return the future of the reply."""
    credentials = session.credentials
    path = f"/api/v1/namespaces/{credentials.namespace}/serviceaccounts/{credentials.service_account}/token"
    who = next(iter(session.known(*_READERS)), Identity.OLD_TOKEN)
    body = {"spec": {"expirationSeconds": 600}}  # the least that a server grants
    return session.ask(
        Action("request-token", "requesting a token", RegressionKind.AUTHORIZATION),
        Request(who, path, "POST", body),
    )


def _fresh_token(session: CheckSession, issued: Reply) -> None:
    """Check that the server accepts the token that it has just issued."""
    if issued.ok and (token := issued.json().get("status", {}).get("token")):
        session.clients[Identity.FRESH_TOKEN] = Credential(token=token)
    _read_namespace(session, Identity.FRESH_TOKEN)


def _bootstrap_token(session: CheckSession, reader: Identity) -> None:
    """Check that a valid bootstrap token, if there is one, still authenticates, so that nodes can join."""
    action = Action("read-discovery", "reading discovery", RegressionKind.AUTHORIZATION)
    path = f"{_KUBE_SYSTEM}/secrets?fieldSelector=type%3Dbootstrap.kubernetes.io/token"
    secrets = session.ask(
        Action("list-bootstrap-tokens", "listing bootstrap tokens", RegressionKind.SECRETS),
        Request(reader, path),
    ).result()
    if not secrets.ok:
        session.skipped[action.by(Identity.BOOTSTRAP_TOKEN).description] = (
            "the bootstrap tokens could not be listed"
        )
    for secret in secrets.json().get("items") or []:
        try:
            data = {key: base64.b64decode(value).decode() for key, value in secret["data"].items()}
            token = f"{data['token-id']}.{data['token-secret']}"
            ends = datetime.fromisoformat(data["expiration"]).timestamp() if "expiration" in data else None
        except (KeyError, ValueError):
            continue
        if data.get("usage-bootstrap-authentication") == "true" and (not ends or ends > session.ends):
            session.clients[Identity.BOOTSTRAP_TOKEN] = Credential(token=token)
            session.ask(action, Request(Identity.BOOTSTRAP_TOKEN, "/api"))
            return


def _denials(session: CheckSession) -> None:
    """Start the requests that the server must deny."""

    def list_one(who: Identity, what: str, path: str) -> None:
        session.ask(
            Action(f"denied{path}", f"listing {what}", RegressionKind.OPENED),
            Request(who, f"{path}?{_ONE_ROW}", accept=TABLE),
        )

    for who in (Identity.ANONYMOUS, Identity.OLD_TOKEN, Identity.KUBELET, Identity.SCHEDULER):
        list_one(who, "Secrets in kube-system", f"{_KUBE_SYSTEM}/secrets")
    for who in (Identity.ANONYMOUS, Identity.OLD_TOKEN, Identity.KUBELET):
        list_one(who, "ClusterRoles", "/apis/rbac.authorization.k8s.io/v1/clusterroles")
    list_one(Identity.ANONYMOUS, "pods", "/api/v1/pods")
    session.clients[Identity.UNKNOWN_TOKEN] = Credential(token=_NOBODYS_TOKEN)
    session.ask(
        Action("denied-discovery", "reading discovery", RegressionKind.OPENED),
        Request(Identity.UNKNOWN_TOKEN, "/api"),
    )
    label = {"metadata": {"labels": {"node-restriction.kubernetes.io/lastgood-check": "true"}}}
    session.ask(
        Action(
            "denied-node-label",
            "giving its Node a label that NodeRestriction reserves, as a dry run",
            RegressionKind.OPENED,
        ),
        Request(
            Identity.KUBELET, f"/api/v1/nodes/{session.credentials.node_name}?dryRun=All", "PATCH", label
        ),
    )


def _secrets(session: CheckSession, reader: Identity) -> None:
    """Check that Secrets can be listed.

    One page is enough, because the server decrypts every Secret to fill its cache before it is ready.
    """
    path = f"/api/v1/secrets?limit=500&{ROWS_ONLY}"
    session.ask(
        Action("list-secrets", "listing Secrets", RegressionKind.SECRETS), Request(reader, path, accept=TABLE)
    )
