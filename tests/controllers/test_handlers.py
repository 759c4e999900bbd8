"""Which types each program watches, and which controllers their events wake."""

from types import SimpleNamespace
from unittest.mock import Mock

import pytest

from lastgood.controllers.agent import handlers as agent
from lastgood.controllers.operator import handlers as operator

ROLLOUT_INPUTS = ("apiserverconfigs", "apiserverrevisions", "nodes", "configmaps", "secrets")
COVERAGE = {"namespaces": {"namespaces"}}
FULL = {plural: {"rollout"} for plural in ROLLOUT_INPUTS} | {
    "apiservernodes": {"rollout", "server_addresses"}
}


@pytest.mark.parametrize(
    ("registry", "expected"),
    [
        (operator.FULL, FULL | COVERAGE),
        (operator.COVERAGE_ONLY, COVERAGE),
        (agent.REGISTRY, {"apiservernodes": {"reporting"}}),
    ],
)
async def test_each_watch_has_a_handler_that_wakes_its_controllers(registry, expected):
    woken = {}
    for handler in registry._watching.get_all_handlers():
        controllers = Mock()
        await handler.fn(memo=SimpleNamespace(controllers=controllers))
        names = {name.removesuffix(".wake_threadsafe") for name, *_ in controllers.mock_calls}
        woken[handler.selector.any_name] = names

    assert woken == expected
    assert sorted(watch.resource.plural for watch in registry.watches) == sorted(expected)
