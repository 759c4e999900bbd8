"""The examples that no other test applies, each as it stands."""

import pytest

from testbed import PROJECT, condition

pytestmark = pytest.mark.rollouts


def test_each_example_goes_from_the_one_before_it_to_ready(one_node):
    for name, flag in (
        ("oidc", "--authentication-config=/etc/lastgood/authentication.yaml"),
        ("structured-authorization", "--authorization-config=/etc/lastgood/authorization.yaml"),
        ("cis-hardening", "--enable-admission-plugins=NodeRestriction,DenyServiceExternalIPs"),
        ("feature-gate", "--feature-gates=MutatingAdmissionPolicy=true"),
    ):
        one_node.kubectl(
            "apply", "--server-side", "--force-conflicts", "-f", PROJECT / f"examples/{name}.yaml"
        )
        status = one_node.settle()
        assert condition(status, "Ready").status == "True", condition(status, "Stalled").message
        assert flag in one_node.node.server_args()
