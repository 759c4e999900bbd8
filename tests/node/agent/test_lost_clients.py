"""When a promoted server's counters give a warning."""

import pytest

from lastgood.checks.traffic import Counters, Rates, Stage, Tokens
from lastgood.node.agent.lost_clients import Seen, with_reading
from lastgood.node.store.traffic import TrafficWatch, UsualTraffic

USUAL = UsualTraffic(
    stage=Stage.AUTHENTICATION,
    settings=["--a"],
    served={"LIST pods": 10, "rare": 1},
    refused=5,
    issuers=["sso"],
)
CHECKS = Counters(issuers={"sso": Tokens(0, 20)})


@pytest.mark.parametrize(
    ("pods", "refused", "issuers", "says"),
    [
        pytest.param(10, 5, {}, None, id="as before"),
        pytest.param(10, 500, {"sso": Tokens(1, 5000)}, None, id="a flood"),
        pytest.param(10, 500, {"unused": Tokens(0, 5000)}, None, id="a flood for an unused issuer"),
        pytest.param(0, 8, {}, None, id="a client that has finished"),
        pytest.param(10, 5, {"sso": Tokens(0, 25)}, None, id="what the checks provoked"),
        pytest.param(0, 15, {}, "serves less of LIST pods", id="lost requests"),
        pytest.param(10, 6, {"sso": Tokens(0, 30)}, "every token of an OIDC issuer", id="a lost issuer"),
    ],
)
def test_a_warning_needs_successes_that_are_lost(pods, refused, issuers, says):
    seen = Seen(CHECKS, Counters(issuers=issuers), Rates({"LIST pods": pods}, refused), 10)
    watch = with_reading(TrafficWatch(usual=USUAL, revision=2, change="abc"), seen)
    assert watch.compared
    if says:
        assert (says in watch.lock_out.message, watch.lock_out.risk) == (True, "clients-locked-out:abc")
    else:
        assert watch.lock_out is None
