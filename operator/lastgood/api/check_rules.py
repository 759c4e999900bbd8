"""What a declared check may be, as CEL rules with their Python forms.

A path and its query are matched against what is known to be harmless, so each request has one spelling, and
that spelling is the one that the server routes by.
"""

import json
import re
from collections.abc import Iterator
from typing import Any

from lastgood.api.constraints import rule, violations

Rules = dict[str, Any]

_METHODS = ["GET", "POST", "PUT", "PATCH"]
_PARAMETERS = (
    "labelSelector",
    "fieldSelector",
    "limit",
    "resourceVersion",
    "resourceVersionMatch",
    "fieldManager",
    "fieldValidation",
    "timeout",
    "container",
    "tailLines",
    "limitBytes",
    "verbose",
    "exclude",
)
DRY_RUN = "dryRun=All"

_SEGMENT = r"\.?[A-Za-z0-9_:@~+=,-][A-Za-z0-9_:@~+=,.-]*"
_PARAMETER = rf"({DRY_RUN}|({'|'.join(_PARAMETERS)})(=[A-Za-z0-9_.,:=!()/+~%-]*)?)"
_GROUP_VERSION = r"/(api/v1|apis/[a-z0-9.-]+/[a-z0-9]+)"
_ANY_GROUP_VERSION = r"/(api|apis/[^/?]+)/[^/?]+"
# `watch` and `proxy` before a resource are older spellings. A namespace or an object may have such a name.
_STREAM = (
    rf"(?i)^{_ANY_GROUP_VERSION}/(watch|proxy|(namespaces/[^/?]+/)?[^/?]+/[^/?]+/(exec|attach|portforward|proxy))"
    r"([/?]|$)"
)


def _all(*rules: Rules) -> Rules:
    return {"x-kubernetes-validations": [one for each in rules for one in each["x-kubernetes-validations"]]}


def _matching(pattern: str, message: str) -> Rules:
    return rule(
        f"self.matches(r'^({pattern})$')", message, holds=lambda text: bool(re.fullmatch(pattern, text))
    )


def broken(rules: Rules, value: object) -> Iterator[str]:
    """Yield the message of each rule that the value breaks. The value is JSON, as the API would see it."""
    for each in rules["x-kubernetes-validations"]:
        yield from (violation.message for violation in violations(each["rule"], value))


NAME = _matching(
    "[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?",
    "must be up to 63 lower-case letters, digits and dashes, such as sso-login",
)
HEADER_VALUE = _matching(
    r"[^\x00-\x20\x7f]([^\x00-\x1f\x7f]*[^\x00-\x20\x7f])?",
    "must be a name on one line, with no space at either end",
)
TOKEN_URL = _matching(
    r"https://([A-Za-z0-9][A-Za-z0-9.-]*|\[[0-9A-Fa-f:.]+\])(:[0-9]{1,5})?(/[!$-~]*)?",
    'must be an HTTPS address such as https://sso.example/token, with no user, password, space or "#"',
)
METHOD = rule(
    f"self in {json.dumps(_METHODS)}",
    "must be GET, POST, PUT or PATCH, in capitals. A check cannot delete; read or patch the object instead",
    holds=lambda method: method in _METHODS,
)
PATH = _all(
    _matching(
        rf"(/|(/{_SEGMENT})+/?)(\?[^\n]*)?",
        'must be a plain path such as /api/v1/namespaces/shop/pods, with no host, "//", "..", "%" or space',
    ),
    _matching(
        rf"[^?]*(\?{_PARAMETER}(&{_PARAMETER})*)?",
        f"may have only these in its query, with spaces written as %20: {', '.join(_PARAMETERS)} and "
        f"{DRY_RUN}. A check cannot watch or follow; remove the rest",
    ),
    rule(
        f"!self.matches(r'{_STREAM}')",
        "cannot be a watch, exec, attach, port-forward or proxy; get or list the object instead",
        holds=lambda path: not re.search(_STREAM, path),
    ),
)
REQUEST = _all(
    rule(
        "has(self.body) == (has(self.method) && self.method in ['POST', 'PUT', 'PATCH'])",
        "POST, PUT and PATCH need a body, and no other method takes one; add or remove body",
        holds=lambda request: ("body" in request) == (request.get("method") in _METHODS[1:]),
    ),
    # Other paths ignore dryRun: a PUT to /debug/flags/v would really set the log level.
    rule(
        f"!has(self.body) || self.path.matches(r'^{_GROUP_VERSION}/[a-z]')",
        "a write must go to a resource below /api/v1/ or /apis/GROUP/VERSION/; nothing else has a dry run",
        holds=lambda request: (
            "body" not in request or bool(re.match(f"{_GROUP_VERSION}/[a-z]", request.get("path", "")))
        ),
    ),
)
CLIENT = rule(
    "[has(self.tokenSecretKeyRef), has(self.clientCredentials), has(self.impersonate)]"
    ".exists_one(given, given)",
    "give exactly one of tokenSecretKeyRef, clientCredentials and impersonate; to be anonymous, leave out as",
    holds=lambda client: len(client.keys() & {"tokenSecretKeyRef", "clientCredentials", "impersonate"}) == 1,
)
EXPECTATION = rule(
    "has(self.status) || has(self.user)",
    "give status, user or both; to expect the same status as before the change, leave out expect",
    holds=lambda expect: bool(expect.keys() & {"status", "user"}),
)
CHECK = rule(
    "has(self.__as__) || !has(self.expect) || !has(self.expect.user)",
    "an anonymous client cannot ask who it is; add as, or remove expect.user",
    holds=lambda check: "as" in check or "user" not in check.get("expect", {}),
)
CHECKS = rule(
    "self.all(one, self.exists_one(other, other.name == one.name))",
    "two checks have the same name; rename one",
    holds=lambda checks: len({check["name"] for check in checks}) == len(checks),
)
