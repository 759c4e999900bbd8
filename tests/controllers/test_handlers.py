"""Which types each program watches, and which controllers their events wake."""

from types import SimpleNamespace
from unittest.mock import Mock

import pytest

from lastgood.controllers.agent import handlers as agent
from lastgood.controllers.operator import handlers as operator

COMPONENTS = {"apiserver": "apiserver", "controllermanager": "controller_manager", "scheduler": "scheduler"}
OWN_INPUTS = [f"{prefix}{kind}" for prefix in COMPONENTS for kind in ("configs", "revisions")]
ROLLOUT_INPUTS = (*OWN_INPUTS, "nodes", "configmaps", "secrets")
COVERAGE = {"namespaces": {"namespaces"}}
OTHER_WORK = "wake_other_work"
FULL = {plural: {"rollouts.wake_all"} for plural in ROLLOUT_INPUTS} | {
    "apiservernodes": {"rollouts.apiserver", "server_addresses", OTHER_WORK},
    "controllermanagernodes": {"rollouts.controller_manager", OTHER_WORK},
    "schedulernodes": {"rollouts.scheduler", OTHER_WORK},
    "controlplanemaintenances": {"rollouts.wake_all", "upgrade.wake_if_active", "maintenance.controller"},
    "controlplaneversions": {"rollouts.wake_all", "upgrade.controller"},
    **{f"{prefix}configs": {"rollouts.wake_all", OTHER_WORK} for prefix in COMPONENTS},
}


@pytest.mark.parametrize(
    ("registry", "expected"),
    [
        (operator.FULL, FULL | COVERAGE),
        (operator.COVERAGE_ONLY, COVERAGE),
        (agent.REGISTRY, {f"{prefix}nodes": {name} for prefix, name in COMPONENTS.items()}),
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
