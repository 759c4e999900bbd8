"""`lastgood import`: print a config that reproduces manual edits of a component. It needs no operator."""

import yaml

from lastgood.api.base import API_VERSION, SINGLETON
from lastgood.api.components import ComponentKinds
from lastgood.cli.cluster.admin import AdminClient
from lastgood.cli.invocation import Invocation
from lastgood.cli.outcome import CommandFailed, Exit
from lastgood.cli.output import Format, note, print_json
from lastgood.components.apiserver import kubeadm as apiserver
from lastgood.components.apiserver.program import KUBE_APISERVER
from lastgood.components.common.importer import RunningPod, import_spec
from lastgood.components.common.kubeadm import ClusterConfiguration
from lastgood.components.controller_manager import kubeadm as controller_manager
from lastgood.components.controller_manager.program import KUBE_CONTROLLER_MANAGER
from lastgood.components.scheduler import kubeadm as scheduler
from lastgood.components.scheduler.program import KUBE_SCHEDULER
from lastgood.components.static_rules import PROGRAMS
from lastgood.kube.client import Client, Json
from lastgood.kube.resources import CONTROL_PLANE_LABEL, NODES, PODS
from lastgood.kube.versions import read_cluster_configuration
from lastgood.manifest import yaml_io
from lastgood.manifest.overlay import REVISION_ANNOTATION
from lastgood.manifest.pod import Manifest, UnsupportedManifest

_HOSTNAME = "kubernetes.io/hostname"
_EXPECTATIONS = {
    KUBE_APISERVER.name: apiserver.expected_pod,
    KUBE_CONTROLLER_MANAGER.name: controller_manager.expected_pod,
    KUBE_SCHEDULER.name: scheduler.expected_pod,
}


async def import_config(invocation: Invocation, admin: AdminClient) -> Exit:
    client, component = admin.client, admin.component
    cluster = await _cluster_configuration(client)
    nodes = await client.list(NODES, labels=CONTROL_PLANE_LABEL, metadata_only=True)
    pods = await client.list(PODS.within("kube-system"), labels=f"component={component.name}")
    mirrors = {pod["spec"].get("nodeName"): pod for pod in pods}
    if not nodes:
        raise CommandFailed(f"no Node has the label {CONTROL_PLANE_LABEL}")
    running = [_running(component, node["metadata"], mirrors) for node in nodes]
    spec, skipped = import_spec(running, cluster, _EXPECTATIONS[component.name])
    config = {"apiVersion": API_VERSION, "kind": admin.kind, "metadata": {"name": SINGLETON}, "spec": spec}
    if invocation.output is Format.JSON:
        print_json(config)
    else:
        print(yaml_io.dump(config).decode(), end="")
    for line in skipped:
        note(f"left out: {line}")
    if skipped:
        note("what is left out stays in the nodes' manifests until kubeadm rewrites them")
    elif not spec:
        note(
            f"every {component.name if component.elects_leader else 'server'} runs as kubeadm would write it"
        )
    return Exit.OK


async def _cluster_configuration(client: Client) -> ClusterConfiguration:
    """Return kubeadm's ClusterConfiguration, which tells what an unedited manifest would hold."""
    try:
        configuration = yaml.safe_load(await read_cluster_configuration(client))
    except yaml.YAMLError:
        configuration = None
    if not isinstance(configuration, dict):
        raise CommandFailed(
            "the ConfigMap kube-system/kubeadm-config holds no ClusterConfiguration, so there is no telling "
            "what kubeadm would write"
        )
    return ClusterConfiguration(configuration)


def _running(component: ComponentKinds, node: Json, mirrors: dict[str, Json]) -> RunningPod:
    """Return the component's pod on a node, as its mirror pod describes it."""
    name = node["name"]
    if name not in mirrors:
        # Skipping this node would give it the other nodes' flags without comparing them with its own.
        raise CommandFailed(
            f"{name} has no mirror pod of {component.name}; wait until its kubelet has made one"
        )
    try:
        manifest = Manifest(mirrors[name], PROGRAMS[component.name])
    except UnsupportedManifest as error:
        raise CommandFailed(f"the manifest on {name} {error}") from None
    if REVISION_ANNOTATION in manifest.annotations:
        resource = component.config.__name__.lower()
        raise CommandFailed(f"{name} already runs a lastgood revision; see `kubectl get {resource} -o yaml`")
    return RunningPod(name, {_HOSTNAME: node["labels"].get(_HOSTNAME, name)}, manifest)
