import json

import pytest

from lastgood.checks.http import Reply
from lastgood.checks.quotes import without_issuers_body


def test_a_webhooks_body_is_taken_out_of_a_reply():
    error = 'failed calling webhook: an error on the server ("{\\"key\\": \\"hunter2\\"}") has prevented it'
    reply = Reply(500, json.dumps({"message": error}).encode())
    assert str(reply) == "500 failed calling webhook: an error on the server has prevented it"


@pytest.mark.parametrize(
    ("error", "left"),
    [
        ("404 Not Found: <html>\nhunter2", "404 Not Found"),
        ("oidc: get keys failed: 503 Service Unavailable hunter2", "oidc: get keys failed: 503"),
        ('an error on the server ("hunter2 [...]', "an error on the server"),
        ("dial tcp 127.0.0.1:9: connection refused", "dial tcp 127.0.0.1:9: connection refused"),
    ],
)
def test_an_issuers_body_is_taken_out_of_an_error(error, left):
    assert without_issuers_body(error) == left
