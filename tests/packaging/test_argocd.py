"""Argo CD's health check, run in the Lua that Argo CD speaks on statuses that the operator derives."""

import pytest
import yaml
from lupa.lua51 import LuaRuntime

from lastgood.api.components import COMPONENT_KINDS
from lastgood.api.node import Outcome
from tests.rollout.world import World
from tests.support.cluster import ROOT


@pytest.fixture(params=[component.config.__name__ for component in COMPONENT_KINDS.values()])
def health(request):
    """Return the health check of each kind of config."""
    patch = yaml.safe_load((ROOT / "contrib/argocd-health.yaml").read_text())
    script = patch["data"][f"resource.customizations.health.lastgood.dev_{request.param}"]

    def run(config):
        lua = LuaRuntime()
        lua.globals().obj = lua.table_from(config, recursive=True)
        return dict(lua.execute(script))

    return run


def test_health_follows_a_rollout(health):
    world = World(1)
    assert health(world.config.wire()) == {"status": "Healthy", "message": "cp1 runs revision 1."}
    world.apply(args={"foo": 1}, rollout={"paused": True})
    assert health(world.config.wire())["status"] == "Suspended"
    world.apply(args={"foo": 1})
    assert health(world.config.wire())["status"] == "Progressing"
    world.finish(Outcome.FAILED)
    assert health(world.config.wire()) == {
        "status": "Degraded",
        "message": world.condition("Stalled").message,
    }


def test_a_status_from_before_the_spec_is_not_believed(health):
    newer = {"metadata": {"generation": 2}}
    assert health(World(1).config.wire() | newer)["status"] == "Progressing"
    assert health(newer)["status"] == "Progressing"
