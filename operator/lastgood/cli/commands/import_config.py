"""`lastgood import`: print an APIServerConfig that reproduces manual edits. It needs no operator."""

import yaml

from lastgood.api.base import API_VERSION, SINGLETON
from lastgood.cli.invocation import Invocation
from lastgood.cli.outcome import CommandFailed, Exit
from lastgood.cli.output import Format, note, print_json
from lastgood.components.apiserver.importer import RunningServer, import_spec
from lastgood.components.apiserver.kubeadm import Kubeadm
from lastgood.components.apiserver.program import KUBE_APISERVER
from lastgood.kube.client import Client, Json
from lastgood.kube.resources import CONFIG_MAPS, CONFIGS, CONTROL_PLANE_LABEL, NODES, PODS
from lastgood.manifest import yaml_io
from lastgood.manifest.overlay import REVISION_ANNOTATION
from lastgood.manifest.pod import Manifest, UnsupportedManifest

_HOSTNAME = "kubernetes.io/hostname"


async def import_config(invocation: Invocation, client: Client) -> Exit:
    kubeadm = await _kubeadm(client)
    nodes = await client.list(NODES, labels=CONTROL_PLANE_LABEL, metadata_only=True)
    pods = await client.list(PODS.within("kube-system"), labels="component=kube-apiserver")
    mirrors = {pod["spec"].get("nodeName"): pod for pod in pods}
    if not nodes:
        raise CommandFailed(f"no Node has the label {CONTROL_PLANE_LABEL}")
    spec, skipped = import_spec([_running(node["metadata"], mirrors) for node in nodes], kubeadm)
    config = {"apiVersion": API_VERSION, "kind": CONFIGS.kind, "metadata": {"name": SINGLETON}, "spec": spec}
    if invocation.output is Format.JSON:
        print_json(config)
    else:
        print(yaml_io.dump(config).decode(), end="")
    for line in skipped:
        note(f"left out: {line}")
    if skipped:
        note("what is left out stays in the nodes' manifests until kubeadm rewrites them")
    elif not spec:
        note("every server runs as kubeadm would write it")
    return Exit.OK


async def _kubeadm(client: Client) -> Kubeadm:
    """Return kubeadm's ClusterConfiguration, which tells what an unedited manifest would hold."""
    found = await client.get(CONFIG_MAPS.within("kube-system"), "kubeadm-config") or {}
    try:
        configuration = yaml.safe_load(found["data"]["ClusterConfiguration"])
    except (KeyError, yaml.YAMLError):
        configuration = None
    if not isinstance(configuration, dict):
        raise CommandFailed(
            "the ConfigMap kube-system/kubeadm-config holds no ClusterConfiguration, so there is no telling "
            "what kubeadm would write"
        )
    return Kubeadm(configuration)


def _running(node: Json, mirrors: dict[str, Json]) -> RunningServer:
    """Return the server that runs on a node, as its mirror pod describes it."""
    name = node["name"]
    if name not in mirrors:
        # Skipping this node would give it the other nodes' flags without comparing them with its own.
        raise CommandFailed(
            f"{name} has no mirror pod of kube-apiserver; wait until its kubelet has made one"
        )
    try:
        manifest = Manifest(mirrors[name], KUBE_APISERVER)
    except UnsupportedManifest as error:
        raise CommandFailed(f"the manifest on {name} {error}") from None
    if REVISION_ANNOTATION in manifest.annotations:
        raise CommandFailed(
            f"{name} already runs a lastgood revision; see `kubectl get apiserverconfig -o yaml`"
        )
    return RunningServer(name, {_HOSTNAME: node["labels"].get(_HOSTNAME, name)}, manifest)
