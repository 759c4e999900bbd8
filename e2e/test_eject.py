"""Leaving, by the commands of docs/leaving.md: eject, uninstall, delete the folder, upgrade with kubeadm."""

import re

import pytest
import yaml

from e2e.kubeadm import documented, edit_by_hand, example, with_flag
from e2e.terminal import typed
from e2e.test_upgrades import PATIENCE, UNATTENDED, audited
from lastgood.api.components import CONTROLLER_MANAGER, SCHEDULER
from lastgood.manifest.command import parse
from testbed import Shape, condition, wait_for
from testbed.certificates import is_valid_for, maintenance_seconds
from testbed.component import Component
from testbed.node import LIVE_MANIFEST, STORE
from testbed.traffic import traffic
from testbed.upgrade import NEW, OLD, bring_new_version, kubeadm_path, processes, running_versions

pytestmark = [pytest.mark.workflow, pytest.mark.fresh]

EJECTED = "/etc/kubernetes/ejected"
NAME = "api.example.com"


def eject(cluster, more="--yes", code=0):
    command = f"{documented('leaving.md', 'lastgood eject')} {more}"
    return typed(cluster, command, code, maintenance_seconds(cluster))


def kubeadm_config(cluster):
    return cluster.get("configmap/kubeadm-config", "-nkube-system")["data"]["ClusterConfiguration"]


def settings(cluster):
    """Return what each process was started with, and what it finds in its files."""
    nodes, found = {node.name: node for node in cluster.control_planes}, {}
    for (component, name), process in processes(cluster).items():
        assert process, f"{component} does not run on {name}"
        node, proc = nodes[name], f"/proc/{process.pid}"
        manifest = yaml.safe_load(node.read(f"/etc/kubernetes/manifests/{component}.yaml"))
        found[component, name] = {
            "flags": parse(node.read(f"{proc}/cmdline").split("\0")[1:-1]),
            "env": sorted(each for each in node.read(f"{proc}/environ").split("\0") if each.startswith("GO")),
            "files": node.sh(f"cd {proc}/root/etc/lastgood 2>/dev/null && sha256sum *", check=False),
            "resources": manifest["spec"]["containers"][0]["resources"],
        }
    return found


def restart_everything(cluster):
    """Have the kubelets make new pods, one node at a time. A new container alone might keep an old mount."""
    for node in cluster.control_planes:
        old = node.server()
        node.sh("mkdir /root/away; mv /etc/kubernetes/manifests/kube-*.yaml /root/away")
        wait_for("the server to close its port", lambda n=node: not n.server_ready())
        node.kill(old)
        wait_for("all to stop", lambda n=node: not n.processes("[^ ]*kube-(apis|contr|sched)[^ ]* .*"))
        node.sh("mv /root/away/* /etc/kubernetes/manifests")
        wait_for("the server to be ready", node.server_ready, 240)
    wait_for("every component to run", lambda: all(processes(cluster).values()))


def assert_secrets_are_readable(cluster):
    for node in cluster.control_planes:
        server = f"--server=https://{node.address}:{node.port}"
        assert "kept" in cluster.kubectl("get", "secrets", "--all-namespaces", server)
        assert cluster.get("secret", "kept", server)["data"] == {"a": "Yg=="}


@pytest.mark.parametrize(
    "nodes",
    [pytest.param(n, marks=pytest.mark.shape(Shape(control_planes=n, version=OLD[1:]))) for n in (1, 3)],
)
def test_after_an_eject_nothing_needs_lastgood_or_its_folder(cluster, nodes):
    cluster.spoiled, first, last = True, cluster.node, cluster.control_planes[-1]
    manager, scheduler = Component(cluster, CONTROLLER_MANAGER), Component(cluster, SCHEDULER)
    edit_by_hand(last, with_flag("--event-ttl=2h"))
    wait_for("the edited server", last.server_ready, 240)
    wait_for("the API", lambda: cluster.get("node", last.name))
    cluster.install(PATIENCE)
    only_first = {"nodeSelector": {"kubernetes.io/hostname": first.name}, "args": {"v": 1}}
    more = {"certSANs": [NAME], "env": {"GOGC": 90}, "resources": {"requests": {"memory": "256Mi"}}}
    cluster.roll_out(audited() | more | {"nodeOverrides": [only_first]})
    cluster.kubectl("create", "secret", "generic", "kept", "--from-literal=a=b")
    typed(cluster, "lastgood rotate-encryption-key", timeout=900 * nodes)
    scheduler.roll_out(example("control-plane/scheduler-profile.yaml"))
    wait_for("the guards to be lifted", cluster.guards_are_down, 300)
    before, running, stored = settings(cluster), processes(cluster), kubeadm_config(cluster)

    plan = eject(cluster, more="", code=1)
    assert "Restart kube-apiserver and kube-scheduler from the copies" in plan
    assert re.search(r"\+ +- name: encryption-provider-config", plan)
    last.run("mv", kubeadm := kubeadm_path(last), "/root/kubeadm")
    assert "Install kubeadm" in eject(cluster, code=3)
    last.run("mv", "/root/kubeadm", kubeadm)
    assert (processes(cluster), kubeadm_config(cluster)) == (running, stored)

    managers = manager.processes()
    with traffic(cluster) as clients:
        said = eject(cluster).splitlines()[-1]
    assert clients.record.problems() == []
    assert f"{STORE} can be deleted" in said
    assert (settings(cluster), manager.processes()) == (before, managers)

    running = processes(cluster)
    scheduler.configure(example("control-plane/scheduler-profile.yaml") | {"forceRedeploymentReason": "late"})
    wait_for("the pause", lambda: "lastgood eject" in condition(scheduler.config().status, "Ready").message)
    assert "handed the control plane back" in typed(cluster, "lastgood restart", 1)
    assert "can be deleted" in eject(cluster)
    assert processes(cluster) == running

    cluster.uninstall()
    for node in cluster.control_planes:
        keys = node.sh(f"cd {STORE}; sha256sum keys/*/*")
        node.sh(documented("leaving.md", "rm -r"))
        assert (node.exists(STORE), node.sh(f"cd {EJECTED}; sha256sum keys/*/*")) == (False, keys)
        assert node.sh(f"find {EJECTED} -perm /077") == ""
    restart_everything(cluster)
    assert settings(cluster) == before
    assert_secrets_are_readable(cluster)

    (patches,) = re.findall(r"`(--patches \S+)`", said)
    for node in cluster.control_planes:
        bring_new_version(node)
        others = "node" + UNATTENDED.replace(" --yes", "")
        command = f"apply {NEW}{UNATTENDED}" if node == first else others
        node.run("sh", "-c", f"kubeadm upgrade {command} {patches}", timeout=900)
    assert running_versions(cluster) == {(NEW, "")}
    assert settings(cluster) == before
    assert_secrets_are_readable(cluster)
    assert "lastgood.dev" not in first.read(LIVE_MANIFEST)
    first.sh("rm /etc/kubernetes/pki/apiserver.*")
    first.write("/root/cluster.yaml", kubeadm_config(cluster))
    assert is_valid_for(cluster, first, NAME)
    assert NAME in first.run("kubeadm", "init", "phase", "certs", "apiserver", "--config=/root/cluster.yaml")
