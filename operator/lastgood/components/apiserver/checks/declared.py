"""Sends the admin's declared checks to one server. `checks/declared.py` judges the answers.

The rules that the API has applied to a check are applied again here, just before it is sent.
"""

import time
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from http import HTTPStatus

from lastgood.api.check_rules import DRY_RUN
from lastgood.api.checks import MAX_CHECKS, CheckRequest, ClientCredentials, DeclaredCheck
from lastgood.checks.concurrency import Lanes
from lastgood.checks.credentials import CheckCredentials, Credential, Identity
from lastgood.checks.declared import DeclaredAnswer, DeclaredRound, PreparedCheck
from lastgood.checks.http import Connection, Reply, connect
from lastgood.checks.login import Login, log_in
from lastgood.checks.results import DEADLINE_SECONDS
from lastgood.checks.session import HEADROOM, expires
from lastgood.common.address import Address
from lastgood.components.apiserver.readiness import check_ready

_API_SERVICES = "/apis/apiregistration.k8s.io/v1/apiservices"
_WHO_AM_I = "/apis/authentication.k8s.io/v1/selfsubjectreviews"
_ENOUGH_BYTES = 256 << 10  # only the status matters, so a long list is not read to its end


class _NotAsked(Exception):
    """The check cannot be asked, for the reason given."""


def run_declared(
    address: Address,
    credentials: CheckCredentials,
    baseline: DeclaredRound | None = None,
    slowdown: float = 1,
) -> DeclaredRound | None:
    """Return the server's answers to the declared checks, or None if there are none. This never raises."""
    if not credentials.declared:
        return None
    was_ready = baseline is None and check_ready(address, credentials).ok
    round_ = _Round(address, credentials, baseline or DeclaredRound(), DEADLINE_SECONDS * slowdown)
    return DeclaredRound(answers=round_.run(), server_was_ready=was_ready, deadline_seconds=round_.seconds)


def target_of(request: CheckRequest) -> str:
    """Return the path and query to send. A write's query always begins with `dryRun=All`."""
    path, _, query = request.path.partition("?")
    parameters = [each for each in query.split("&") if each and each != DRY_RUN]
    if request.method != "GET":
        parameters.insert(0, DRY_RUN)
    return f"{path}?{'&'.join(parameters)}" if parameters else path


@dataclass
class _Round:
    address: Address
    credentials: CheckCredentials
    baseline: DeclaredRound
    seconds: float
    _lanes: Lanes = field(default_factory=Lanes)
    _logins: dict[ClientCredentials, Future[Login]] = field(default_factory=dict)

    def run(self) -> dict[str, DeclaredAnswer]:
        declared, authorities = self.credentials.declared, self.credentials.login_authorities
        with ThreadPoolExecutor(2 * MAX_CHECKS, "declared") as workers:
            # Each round logs in anew. An issuer that has gone down then makes its checks not run, where a
            # token from before would fail on a server that cannot fetch the issuer's keys.
            for each in declared:
                if (client := each.check.login) and client not in self._logins and not _obstacle(each):
                    self._logins[client] = workers.submit(
                        log_in, client, each.secret, authorities, self.seconds
                    )
            answers = workers.map(self._answer, declared)
            return {each.check.name: answer for each, answer in zip(declared, answers, strict=True)}

    def _answer(self, prepared: PreparedCheck) -> DeclaredAnswer:
        check = prepared.check
        then = self.baseline.answers.get(check.name)
        seconds = max(self.seconds, HEADROOM * then.seconds if then and then.status else 0)
        try:
            if obstacle := _obstacle(prepared):
                raise _NotAsked(obstacle)
            credential = self._credential(prepared, seconds)
            with self._lanes.one():
                if api_service := check.request.api_service:
                    self._require_local(api_service)
                return self._ask(check, credential, seconds)
        except _NotAsked as why:
            return DeclaredAnswer(obstacle=str(why))

    def _credential(self, prepared: PreparedCheck, seconds: float) -> Credential:
        check = prepared.check
        if check.impersonation:
            if Identity.ADMIN not in self.credentials.clients:
                raise _NotAsked("the node has no admin.conf to impersonate with")
            return self.credentials.clients[Identity.ADMIN]
        if not check.secret:
            return Credential()
        login = self._logins[check.login].result() if check.login else Login(prepared.secret)
        if login.obstacle:
            raise _NotAsked(login.obstacle)
        if expires(login.token, time.time() + 2 * seconds):
            raise _NotAsked("its token has expired, or is about to")
        if not self.credentials.authority:
            raise _NotAsked("the node has no CA to verify the server with, so no token is sent to it")
        return Credential(token=login.token)

    def _require_local(self, api_service: str) -> None:
        """Raise unless the server handles this API itself. Another server is free to ignore a dry run."""
        for who in (Identity.CONTROLLER_MANAGER, Identity.ADMIN):
            if credential := self.credentials.clients.get(who):
                with connect(self.address, credential, self.credentials) as connection:
                    reply = connection.request(f"{_API_SERVICES}/{api_service}", self.seconds)
                if reply.status == HTTPStatus.NOT_FOUND:
                    return
                if reply.ok and (spec := reply.json().get("spec")):
                    if spec.get("service"):
                        raise _NotAsked(f"{api_service} is an aggregated API, which may ignore a dry run")
                    return
        raise _NotAsked(f"the APIService {api_service} could not be read, so it may be an aggregated API")

    def _ask(self, check: DeclaredCheck, credential: Credential, seconds: float) -> DeclaredAnswer:
        request, user = check.request, check.expect.user if check.expect else None
        authority = self.credentials.authority if credential.token else ""
        with Connection(
            self.address, credential, authority, headers=_headers(check), enough=_ENOUGH_BYTES
        ) as connection:
            began = time.monotonic()
            # Any type is accepted, since logs, metrics and /readyz are not JSON.
            reply = connection.request(
                target_of(request), seconds, method=request.method, body=request.body, accept="*/*"
            )
            took = time.monotonic() - began
            # That refusal is not the impersonated user's, and must not satisfy a check that expects one.
            if check.impersonation and _refuses_impersonation(reply):
                raise _NotAsked(f"the server answered {reply.status} to admin.conf's impersonation itself")
            is_expected_user = _is_known_as(user, connection, seconds) if user and reply.status else None
        return DeclaredAnswer(
            expect=check.expect,
            status=reply.status,
            error="" if reply.status else reply.text,
            seconds=round(took, 3),
            is_expected_user=is_expected_user,
            indirect=reply.status == HTTPStatus.SERVICE_UNAVAILABLE
            or (not reply.ok and b"failed calling webhook" in reply.body),
        )


def _obstacle(prepared: PreparedCheck) -> str:
    mistakes = (
        f"it is invalid: {where.lstrip('.') or 'the check'}: {what}"
        for where, what in prepared.check.mistakes()
    )
    return next(mistakes, prepared.obstacle)


def _headers(check: DeclaredCheck) -> list[tuple[str, str]]:
    if not (who := check.impersonation):
        return []
    return [("Impersonate-User", who.user), *(("Impersonate-Group", group) for group in who.groups)]


def _refuses_impersonation(reply: Reply) -> bool:
    return reply.status == HTTPStatus.UNAUTHORIZED or (not reply.ok and b"cannot impersonate" in reply.body)


def _is_known_as(user: str, connection: Connection, seconds: float) -> bool | None:
    """Return whether the server knows this connection's client as that user, or None if it does not say."""
    review = {"apiVersion": "authentication.k8s.io/v1", "kind": "SelfSubjectReview"}
    reply = connection.request(_WHO_AM_I, seconds, method="POST", body=review)
    if reply.ok:
        return bool(reply.json().get("status", {}).get("userInfo", {}).get("username") == user)
    return False if reply.status == HTTPStatus.UNAUTHORIZED else None
