"""Argo CD's health check, run in the Lua that Argo CD speaks on statuses that the operator derives."""

import yaml
from lupa.lua51 import LuaRuntime

from lastgood.api.node import Outcome
from tests.rollout.world import World
from tests.support.cluster import ROOT


def health(config):
    patch = yaml.safe_load((ROOT / "contrib/argocd-health.yaml").read_text())
    lua = LuaRuntime()
    lua.globals().obj = lua.table_from(config, recursive=True)
    return dict(lua.execute(patch["data"]["resource.customizations.health.lastgood.dev_APIServerConfig"]))


def test_health_follows_a_rollout():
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


def test_a_status_from_before_the_spec_is_not_believed():
    newer = {"metadata": {"generation": 2}}
    assert health(World(1).config.wire() | newer)["status"] == "Progressing"
    assert health(newer)["status"] == "Progressing"
