"""The client, the loops and the watches that both controllers stand on."""

import asyncio
import os
import subprocess
import sys
from contextlib import asynccontextmanager
from datetime import timedelta

import kopf
import pytest
import yaml

from lastgood.controllers.runtime import controller as controller_module
from lastgood.controllers.runtime import watch
from lastgood.controllers.runtime.controller import Controller
from lastgood.controllers.runtime.watch import Registry, Watch, Watcher
from lastgood.kube.client import (
    AlreadyExists,
    Conflict,
    Denied,
    NoCredentials,
    NotFound,
    Unreachable,
    connect,
)
from lastgood.kube.resources import CONFIG_MAPS, SERVER_NODES, ResourceType
from tests.support.cluster import NAMESPACE, ROOT
from tests.support.process import free_port
from tests.support.waiting import eventually

MAPS = CONFIG_MAPS.within(NAMESPACE)
CRDS = ResourceType("apiextensions.k8s.io", "v1", "customresourcedefinitions", "CustomResourceDefinition")


@pytest.fixture(scope="module")
def server(module_cluster):
    started = module_cluster.server()
    started.install_crds()
    return started


@pytest.fixture
async def client(server):
    async with connect(str(server.kubeconfig)) as connected:
        yield connected


@asynccontextmanager
async def running(*coroutines):
    async with asyncio.timeout(60), asyncio.TaskGroup() as group:
        tasks = list(map(group.create_task, coroutines))
        yield
        for task in tasks:
            task.cancel()


async def test_a_missing_object_is_none_but_a_missing_type_is_an_error(client):
    assert await client.get(MAPS, "absent") is None
    assert await client.get(SERVER_NODES, "absent") is None
    for unserved in (
        ResourceType("absent.example", "v1", "things", "Thing"),
        ResourceType("", "v1", "things", "Thing"),
    ):
        with pytest.raises(NotFound):
            await client.get(unserved, "absent")


async def test_a_status_write_fails_once_the_spec_has_changed(client):
    version = (await client.create(SERVER_NODES, {"metadata": {"name": "n"}}))["metadata"]["resourceVersion"]
    await client.write_spec(SERVER_NODES, "n", {"revisionHistoryLimit": 2}, resource_version=version)
    with pytest.raises(Conflict):
        await client.write_status(SERVER_NODES, "n", {"hold": "x"}, resource_version=version)
    await client.write_status(SERVER_NODES, "n", {"hold": "x"})
    assert "hold" not in (await client.write_status(SERVER_NODES, "n", {"ready": True}))["status"]
    with pytest.raises(Conflict):
        await client.delete(SERVER_NODES, "n", uid="another")
    await client.delete(SERVER_NODES, "n")
    await client.delete(SERVER_NODES, "n")


async def test_a_taken_name_is_told_from_a_stale_write(client):
    first = await client.create(MAPS, {"metadata": {"name": "taken"}})
    await client.update(MAPS, first | {"data": {"a": "b"}})
    with pytest.raises(AlreadyExists):
        await client.create(MAPS, {"metadata": {"name": "taken"}})
    with pytest.raises(Conflict) as stale:
        await client.update(MAPS, first)
    assert not isinstance(stale.value, AlreadyExists)


@pytest.mark.parametrize("error", [Conflict, AlreadyExists, Unreachable, Denied, NotFound, KeyError])
async def test_pauses_after_failures_grow_with_jitter_up_to_a_limit_and_start_over(error, caplog):
    failing = True

    async def reconcile():
        if failing:
            raise error("the cause")

    controller = Controller("test", reconcile)
    caplog.set_level("INFO")
    pauses = [await controller._attempt() for _ in range(20)]
    failing = False
    await controller._attempt()
    failing = True

    assert max(pauses[0], await controller._attempt()) < min(pauses[10:]) <= max(pauses) <= 10
    assert len(set(pauses)) == len(pauses)
    assert "the cause" in caplog.text


async def test_a_dead_server_and_a_refusal_are_told_apart(client, server, module_cluster):
    dead = client.at(f"127.0.0.1:{free_port()}")
    with pytest.raises(Unreachable):
        await dead.list(MAPS)
    await dead.close()
    async with connect(str(module_cluster.kubeconfig(server, module_cluster.user("nobody")))) as nobody:
        with pytest.raises(Denied):
            await nobody.list(MAPS)


async def test_proxy_variables_are_ignored(server, monkeypatch):
    monkeypatch.setenv("https_proxy", f"http://127.0.0.1:{free_port()}")
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    async with connect(str(server.kubeconfig)) as client:
        assert (await client.request("GET", "/readyz")).body == b"ok"


@pytest.mark.parametrize(
    "text", ["", "token: [hush", "hush", "clusters: []", "{contexts: 1, current-context: a}", "\xff"]
)
async def test_a_bad_kubeconfig_is_named_and_not_quoted(tmp_path, text):
    (tmp_path / "config").write_text(text, "latin-1")
    with pytest.raises(NoCredentials, match="cannot load") as raised:
        async with connect(str(tmp_path / "config")):
            pass
    assert "hush" not in str(raised.value)


async def test_a_wake_during_a_step_is_not_lost_and_no_error_ends_the_loop(monkeypatch):
    monkeypatch.setattr(controller_module, "RESYNC_SECONDS", 3600)
    errors, done = [Unreachable(), Conflict(), KeyError()], asyncio.Event()

    async def reconcile():
        if not errors:
            return done.set()
        controller.wake()
        raise errors.pop()

    controller = Controller("test", reconcile)
    async with running(controller.run()):
        await done.wait()
    assert not controller.hung


async def test_watches_outlast_a_new_login_and_the_loss_of_their_type(client, server, monkeypatch, caplog):
    monkeypatch.setattr(controller_module, "RESYNC_SECONDS", 3600)
    monkeypatch.setattr(watch, "_LOGIN_LIFETIME", timedelta(seconds=2))
    seen = asyncio.Queue()

    async def reconcile():
        if members := await listed():
            seen.put_nowait(members[-1]["metadata"]["name"])

    async def listed():
        try:
            return await client.list(SERVER_NODES)
        except NotFound:
            return []

    async def noticed(name):
        await asyncio.to_thread(eventually, lambda: created(name))
        while await seen.get() != name:
            pass

    def created(name):
        body = {"apiVersion": SERVER_NODES.api_version, "kind": SERVER_NODES.kind, "metadata": {"name": name}}
        return server.api.request("POST", SERVER_NODES.path(), body).status == 201

    crd = yaml.safe_load((ROOT / "crds/apiservernodes.yaml").read_text())
    controller = Controller("test", reconcile)
    registry = Registry(Watch(SERVER_NODES))

    @kopf.on.event(*SERVER_NODES.gvr, registry=registry)
    async def changed(memo, **_):
        memo.controllers.wake_threadsafe()

    async with running(controller.run(), Watcher(client, NAMESPACE, registry, controller).run()):
        await noticed("a")
        await asyncio.sleep(2)  # the login's lifetime
        await noticed("b")
        await client.delete(CRDS, crd["metadata"]["name"])
        await asyncio.to_thread(eventually, lambda: "the watches ended" in caplog.text)
        await client.create(CRDS, crd)
        await noticed("c")


async def test_an_error_in_kopfs_loop_is_logged_but_not_one_from_a_stream_that_it_left_open(client, caplog):
    caplog.set_level("DEBUG", watch.log.name)
    registry = Registry()

    async def stream_that_cannot_close():
        """Stand in for kopf's watch stream, which fails so only if it is stopped at a certain moment."""
        try:
            yield
        finally:
            raise RuntimeError("at the end")

    stream = stream_that_cannot_close()

    @kopf.on.startup(registry=registry)
    async def leave_open(**_):
        await anext(stream)
        asyncio.get_running_loop().call_soon(int, "while it runs")
        await asyncio.Event().wait()

    async with running(Watcher(client, NAMESPACE, registry, None).run()):
        await asyncio.to_thread(eventually, lambda: "while it runs" in caplog.text)
    await asyncio.to_thread(eventually, lambda: "closing of asynchronous generator" in caplog.text)

    assert [record.exc_info[0] for record in caplog.records if record.exc_info] == [ValueError]


@pytest.mark.parametrize(
    ("env", "words"),
    [
        ({"LASTGOOD_HEALTH_PORT": "http"}, "set it to a port"),
        ({"LASTGOOD_ROLLOUT": "no"}, "true or false"),
        ({"LASTGOOD_ROLLOUT": "no", "LASTGOOD_LOG_FORMAT": "json"}, '"level": "CRITICAL"'),
        ({"LASTGOOD_LOG_FORMAT": "xml"}, "text or json"),
    ],
)
def test_a_bad_setting_ends_the_operator_with_one_line(server, env, words):
    good = {"KUBECONFIG": str(server.kubeconfig), "LASTGOOD_NAMESPACE": NAMESPACE}
    env = os.environ | good | {"LASTGOOD_HEALTH_PORT": str(free_port())} | env
    command = [sys.executable, "-m", "lastgood.controllers.operator"]
    ended = subprocess.run(command, env=env, capture_output=True, text=True, timeout=60)
    assert (ended.returncode, len(ended.stderr.splitlines())) == (1, 1)
    assert words in ended.stderr
