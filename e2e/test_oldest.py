"""One short story on the oldest Kubernetes that lastgood supports. `make e2e-oldest` runs more."""

import pytest

from e2e.risks import why_stalled
from e2e.trials import assert_nothing_is_left, bad, good
from testbed import Shape
from testbed.traffic import traffic
from tools.binaries import OLDEST

pytestmark = [pytest.mark.core, pytest.mark.rollouts, pytest.mark.shape(Shape(version=OLDEST))]


def test_a_good_change_is_promoted_and_a_bad_one_falls_back_and_no_client_notices(cluster):
    assert cluster.read("/version")["gitVersion"] == f"v{OLDEST}"

    with traffic(cluster, pods=False) as clients:
        cluster.roll_out(good(61))
        reason, message = why_stalled(cluster.stall(bad()))

    assert reason == "OperandFailedFallback", message
    assert "unknown flag: --foo" in message
    assert "--event-ttl=61m" in cluster.node.server_args()
    assert clients.record.problems() == []
    assert_nothing_is_left(cluster)
