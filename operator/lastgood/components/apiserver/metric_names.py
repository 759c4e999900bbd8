"""The names of the server's counters that several checks read."""

CALLS = "rest_client_requests_total"
DECISIONS = "apiserver_authorization_decisions_total"
LOGINS = "apiserver_authentication_jwt_authenticator_latency_seconds_count"
REQUESTS = "apiserver_request_total"
