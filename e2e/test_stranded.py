"""Existing objects that a change would strand, on a real node."""

import pytest

from e2e.risks import entries, risks, why_stalled
from e2e.test_cli import config, lastgood
from testbed import QUICK

pytestmark = pytest.mark.faults


def test_a_stranded_node_port_stops_a_change_until_the_admin_accepts_it(one_node):
    service = {"type": "NodePort", "externalIPs": ["192.0.2.7"], "ports": [{"port": 80, "nodePort": 32000}]}
    metadata = {"name": "shop", "namespace": "default"}
    one_node.apply({"apiVersion": "v1", "kind": "Service", "metadata": metadata, "spec": service})
    args = {
        "service-node-port-range": "30000-31000",
        "enable-admission-plugins": "NodeRestriction,DenyServiceExternalIPs",
        "runtime-config": "autoscaling/v1=false",  # no controller uses it, so it may go
    }
    spec, server = {"args": args, "rollout": QUICK}, one_node.node.server()
    try:
        checked = lastgood(one_node, "check", "-f", "-", stdin=config(**spec), exits=3)
        assert "default/shop (32000)" in checked
        assert "Warning ExternalIPsInUse" in checked
        assert "Warning ExternalIPsInUse" in lastgood(
            one_node, "diff", "-f", "-", stdin=config(**spec), exits=4
        )

        status = one_node.stall(spec)
        assert (risks(status), one_node.node.server()) == (["node-port-range"], server)
        assert "default/shop (32000)" in why_stalled(status)[1]

        status = one_node.roll_out(spec | {"acceptRisks": entries(status)})
        assert [warning.reason for warning in status.warnings] == ["ExternalIPsInUse"]
    finally:
        one_node.kubectl("delete", "service", "shop", "--namespace=default")
    assert one_node.roll_out({"rollout": QUICK}).warnings == []
