"""Takes the responses of other services out of a server's errors. They may echo a token or an object."""

import re

_WEBHOOKS_BODY = re.compile(r'(an error on the server) \(\\*"(?:.*"\)|.*)', re.DOTALL)
_ISSUERS_BODY = re.compile(
    r"(get keys failed: \d+|failed to decode (?:keys|provider discovery object)|\A\d{3} [A-Za-z ]+(?=:)).*",
    re.DOTALL,
)


def without_webhooks_body(error: str) -> str:
    return _WEBHOOKS_BODY.sub(r"\1", error)


def without_issuers_body(error: str) -> str:
    return _ISSUERS_BODY.sub(r"\1", without_webhooks_body(error))
