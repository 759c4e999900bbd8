"""Declared checks: an admin's own requests to the server on trial. They are not part of a revision."""

from collections.abc import Iterator
from typing import Annotated, Any

from pydantic import Field, WithJsonSchema

from lastgood.api import check_rules as rules
from lastgood.api.base import GROUP, Model
from lastgood.api.constraints import DataKey, ObjectName, schema

SECRET_LABEL = f"{GROUP}/checks"
MAX_CHECKS = 32

_Name = Annotated[str, schema(maxLength=256, **rules.HEADER_VALUE)]
# A map of untyped values would be invisible to the CEL rules, so the schema says only "an object".
_Body = Annotated[
    dict[str, Any], WithJsonSchema({"type": "object", "x-kubernetes-preserve-unknown-fields": True})
]


class SecretKeyRef(Model):
    """One key of a Secret in lastgood's namespace."""

    name: ObjectName
    """The Secret's name. It must have the label `lastgood.dev/checks: "true"`."""
    key: DataKey
    """The key that holds the value."""


class ClientCredentials(Model):
    """An OAuth 2.0 login with the client-credentials grant."""

    token_url: Annotated[str, schema(maxLength=1024, **rules.TOKEN_URL)] = Field(alias="tokenURL")
    """The token endpoint. Its certificate is verified, and no redirect is followed."""
    client_id: _Name = Field(alias="clientID")
    """The client's id."""
    secret_key_ref: SecretKeyRef
    """The client's secret."""


class Impersonation(Model):
    """A user whom the node's admin.conf impersonates."""

    user: _Name
    """The user's name, with any prefix."""
    groups: Annotated[list[_Name], schema(maxItems=32)] = Field(default_factory=list)
    """The user's groups."""


class CheckClient(Model):
    """Who sends a check's request. Set exactly one field."""

    token_secret_key_ref: SecretKeyRef | None = None
    """A bearer token."""
    client_credentials: ClientCredentials | None = None
    """A token from an OAuth 2.0 login with the client-credentials grant."""
    impersonate: Impersonation | None = None
    """A user whom the node's admin.conf impersonates. This tests authorization and admission only."""


class CheckRequest(Model):
    """An HTTP request that changes nothing."""

    method: Annotated[str, schema(maxLength=16, **rules.METHOD)] = "GET"
    """GET, POST, PUT or PATCH. A write is always a dry run."""
    path: Annotated[str, schema(maxLength=1024, **rules.PATH)]
    """The path, with any query. No watch, exec, attach, port-forward or proxy."""
    body: _Body | None = None
    """The object of a POST or PUT, or the JSON merge patch of a PATCH."""

    @property
    def api_service(self) -> str | None:
        """Return the name of the APIService that a valid write goes to, or None for a read."""
        if self.method == "GET":
            return None
        match self.path.split("/"):
            case ["", "apis", group, version, *_]:
                return f"{version}.{group}"
        return "v1."


class Expectation(Model):
    """What the new server must answer."""

    status: int | None = Field(default=None, ge=200, le=599)
    """The HTTP status."""
    user: _Name | None = None
    """The name that the server must know the client by, with any prefix."""


class DeclaredCheck(Model):
    """A request that a new server must answer as expected, or its trial falls back."""

    name: Annotated[str, schema(maxLength=63, **rules.NAME)]
    """Names the check in messages and in acceptRisks."""
    client: Annotated[CheckClient, schema(**rules.CLIENT)] | None = Field(default=None, alias="as")
    """Who sends the request. Set exactly one field. Without this, the request is anonymous."""
    request: Annotated[CheckRequest, schema(**rules.REQUEST)]
    """What to send."""
    expect: Annotated[Expectation, schema(**rules.EXPECTATION)] | None = None
    """What the new server must answer, whatever the old one did. Without this, the same status as before."""

    @property
    def login(self) -> ClientCredentials | None:
        return self.client.client_credentials if self.client else None

    @property
    def impersonation(self) -> Impersonation | None:
        return self.client.impersonate if self.client else None

    @property
    def secret(self) -> SecretKeyRef | None:
        """Return where the token or the client's secret is kept, if the check needs one."""
        if self.login:
            return self.login.secret_key_ref
        return self.client.token_secret_key_ref if self.client else None

    def mistakes(self) -> Iterator[tuple[str, str]]:
        """Yield the field and the message of each rule that this check breaks.

        The API applies the same rules, but may have stored the check under another release's schema.
        """
        for field, applicable, value in self._parts():
            if value is not None:
                as_json = value.wire() if isinstance(value, Model) else value
                yield from ((field, message) for message in rules.broken(applicable, as_json))

    def _parts(self) -> Iterator[tuple[str, rules.Rules, Model | str | None]]:
        yield "", rules.CHECK, self
        yield ".name", rules.NAME, self.name
        yield ".as", rules.CLIENT, self.client
        if login := self.login:
            yield ".as.clientCredentials.tokenURL", rules.TOKEN_URL, login.token_url
            yield ".as.clientCredentials.clientID", rules.HEADER_VALUE, login.client_id
        if impersonation := self.impersonation:
            yield ".as.impersonate.user", rules.HEADER_VALUE, impersonation.user
            for position, group in enumerate(impersonation.groups):
                yield f".as.impersonate.groups[{position}]", rules.HEADER_VALUE, group
        yield ".request.method", rules.METHOD, self.request.method
        yield ".request.path", rules.PATH, self.request.path
        yield ".request", rules.REQUEST, self.request
        yield ".expect", rules.EXPECTATION, self.expect
        yield ".expect.user", rules.HEADER_VALUE, self.expect.user if self.expect else None


DeclaredChecks = Annotated[
    list[Annotated[DeclaredCheck, schema(**rules.CHECK)]], schema(maxItems=MAX_CHECKS, **rules.CHECKS)
]


def described(name: str) -> str:
    """Return how a list of checks names a declared one."""
    return f'the declared check "{name}"'
