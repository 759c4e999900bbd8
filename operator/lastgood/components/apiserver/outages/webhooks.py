"""An authentication or authorization webhook that is down, while clients live on its cached answers.

Nothing is cached from a webhook that has never answered, or once its answers have expired. A restart then
makes nothing worse, so the wait lasts only as long as the cache.
"""

import re
import socket
from collections.abc import Iterator, Mapping
from http import HTTPStatus
from typing import NamedTuple
from urllib.parse import urlsplit

from lastgood.checks.credentials import Identity, WebhookRole
from lastgood.checks.http import Reply
from lastgood.components.apiserver import reviews
from lastgood.components.apiserver.metric_names import CALLS, DECISIONS
from lastgood.components.apiserver.network import has_network_of_node, network_settings
from lastgood.components.apiserver.outages.configured import Webhook, webhooks_of
from lastgood.components.apiserver.reader import ServerReader
from lastgood.manifest.change import Change
from lastgood.manifest.risk import Risk, RiskKind

_EGRESS = "egress-selector-config-file"
# The server's words for a 5xx or a timeout. Some webhooks that work answer an unknown token with 401 or 403.
_FAILED_CALL = re.compile("an error on the server|server (is currently|was) unable to|deadline exceeded")
_SAME_OUTAGE_SECONDS = 1800  # beyond its cache; longer than the operator pauses between two attempts


class Outage(NamedTuple):
    webhook: str
    answers: int | None
    """How often it has answered this server."""
    cache_seconds: float
    risk: Risk

    @property
    def id(self) -> str:
        return f"{self.webhook} {self.answers}"

    def first_seen(self, earlier: Mapping[str, float], now: float) -> float:
        """Return when an inspection first saw it.

        If the webhook has answered since, this is another outage, unless the earlier one is recent. So a
        webhook that fails only some requests cannot hold a change up for good.
        """
        for key, since in earlier.items():
            is_recent = now - since < self.cache_seconds + _SAME_OUTAGE_SECONDS
            if key == self.id or (is_recent and key.rpartition(" ")[0] == self.webhook):
                return since
        return now


def outages(change: Change, server: ServerReader) -> Iterator[Outage]:
    """Yield the outage of each webhook that the change leaves as it is."""
    if _is_rerouted(change):  # the change may be the fix
        return
    kept = list(webhooks_of(change.candidate, change.read_candidate))
    for webhook in webhooks_of(change.running, change.read_running):
        if webhook not in kept or not webhook.cache_seconds:
            continue
        if not webhook.host:
            server.gaps.append(f"the webhook of --{webhook.flag} (the agent cannot read its kubeconfig)")
        elif _is_down(change, server, webhook) and (answers := _answers_in_use(server, webhook)) != 0:
            yield Outage(f"{webhook.role}/{webhook.name}", answers, webhook.cache_seconds, _risk(webhook))


def _risk(webhook: Webhook) -> Risk:
    named = f' "{webhook.name}"' if webhook.flag == "authorization-config" else ""
    return Risk(
        "webhook-down",
        f"the {webhook.role} webhook{named} of --{webhook.flag} is down. The running server keeps its "
        f"answers for up to {webhook.cache_seconds:.0f} s, but a new one would turn its users away at once",
        "Bring the webhook back first; the server's log has its error. The wait ends once those answers "
        "have expired",
        RiskKind.NODE,
    )


def _is_rerouted(change: Change) -> bool:
    if change.running.file(_EGRESS) != change.candidate.file(_EGRESS):
        return True
    return network_settings(change.running_manifest) != network_settings(change.candidate_manifest)


def _is_down(change: Change, server: ServerReader, webhook: Webhook) -> bool:
    reply = _review(server, webhook.role)
    if reply is None:
        server.gaps.append(f"the webhook of --{webhook.flag} (the server did not review for lastgood)")
        return False
    # A webhook that hangs holds the review up too, and the server names one that it cannot connect to.
    if not reply.status or f"//{webhook.host}" in reply.text:
        return True
    if _FAILED_CALL.search(reply.text):  # it may be another webhook's
        calls = server.counters(CALLS, host=webhook.host, method="POST")
        if calls is None or any(each.labels["code"].startswith(("5", "<error>")) for each in calls):
            return True
    # Its conditions may have kept the review from it.
    is_direct = has_network_of_node(change.running_manifest) and not change.running.value(_EGRESS)
    if webhook.has_conditions and is_direct and not webhook.has_proxy:
        return not _accepts_connections(webhook.host, server.session.deadline_seconds)
    return False


def _review(server: ServerReader, role: WebhookRole) -> Reply | None:
    """Return the review of a token or a user that no cache holds, or None if none could be asked for."""
    review = reviews.of_unknown_user if role is WebhookRole.AUTHORIZATION else reviews.of_unknown_token
    for who in [] if server.is_out_of_time else server.session.known(Identity.KUBELET, Identity.ADMIN):
        reply = server.session.request(review(who))
        # A webhook that comes first and denies on failure makes the request for the review itself fail.
        if reply.ok or reply.status in (0, HTTPStatus.INTERNAL_SERVER_ERROR):
            return reply
    return None


def _answers_in_use(server: ServerReader, webhook: Webhook) -> int | None:
    """Return how often the webhook has answered, 0 if no answer has mattered, and None if that is unknown."""
    if (calls := server.counters(CALLS, host=webhook.host, method="POST")) is None:
        return None
    has_say = webhook.role is WebhookRole.AUTHENTICATION or webhook.denies_on_failure
    if not has_say and not server.counters(DECISIONS, type="Webhook", name=webhook.name):
        return 0
    return int(sum(each.value for each in calls if each.labels["code"].startswith("2")))


def _accepts_connections(host: str, seconds: float) -> bool:
    try:
        address = urlsplit(f"//{host}")
        socket.create_connection((address.hostname, address.port or 443), seconds).close()
    except (OSError, ValueError):
        return False
    return True
