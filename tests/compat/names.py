"""The names that users' scripts, dashboards and other releases' programs rely on."""

import ast
import importlib
import pkgutil
from pathlib import Path

import typer.main

import lastgood.api
from lastgood.api.coverage import CoverageStatus
from lastgood.api.inquiry import CHECK_POD
from lastgood.cli.cluster import agents
from lastgood.cli.main import app
from lastgood.cli.outcome import Exit
from lastgood.cli.output import Format
from lastgood.cli.plans import rotation
from lastgood.common import address
from lastgood.components.apiserver.program import KUBE_APISERVER
from lastgood.controllers.operator.metrics import Metrics
from lastgood.coverage.guards import RESTARTED_ANNOTATION
from lastgood.kube import guards, revisions
from lastgood.manifest import overlay, patches, trial_pods, versions
from lastgood.node.handover import gate, nft_steering
from lastgood.node.layout import NodeLayout
from tests.compat import resources
from tests.rollout.world import World


def _defined(body: list[ast.stmt]) -> list[str]:
    targets = [t for node in body for t in getattr(node, "targets", [getattr(node, "target", node)])]
    names = (getattr(target, "id", None) or getattr(target, "name", "_") for target in targets)
    return [name for name in names if not name.startswith("_")]


def api_names() -> dict[str, list[str]]:
    """Return the public names that each module of `lastgood.api` defines, with the members of its classes."""
    found = {}
    for entry in pkgutil.iter_modules(lastgood.api.__path__, "lastgood.api."):
        body = ast.parse(Path(importlib.import_module(entry.name).__file__).read_text()).body
        classes = [node for node in body if isinstance(node, ast.ClassDef) and node.name in _defined(body)]
        found[entry.name] = _defined(body) + [
            f"{c.name}.{name}" for c in classes for name in _defined(c.body)
        ]
    return found


def has_name(module: str, dotted: str) -> bool:
    """Return whether a name can be imported from a module, wherever it is defined."""
    name, _, member = dotted.partition(".")
    if not hasattr(found := importlib.import_module(module), name):
        return False
    owner = getattr(found, name)
    fields = getattr(owner, "model_fields", None) or getattr(owner, "__annotations__", {})
    return not member or member in fields or hasattr(owner, member)


def command_line() -> dict[str, str]:
    """Return each command, option and argument, in the form of `wire.fields`."""
    root, found = typer.main.get_command(app), {}
    for name, command in {"": root, **root.commands}.items():
        path, position = f"lastgood {name}".strip(), 0
        found[path] = ""
        for parameter in command.params:
            words = [*parameter.opts, *parameter.secondary_opts]
            if parameter.param_type_name == "argument":
                words = [f"argument {(position := position + 1)}"]
            kind = "flag" if getattr(parameter, "is_flag", False) else "value"
            for word in words:
                found[f"{path}/{word}"] = f"required {kind}" if parameter.required else kind
    return found


def metrics(coverage: dict) -> dict[str, str]:
    """Return the type and the labels of each series that the operator exports, given a DiscoveryCoverage."""
    world, exported = World(size=1), Metrics()
    exported.observe(world.rollout, world.config.status)
    exported._coverage = CoverageStatus.model_validate(coverage["status"])
    return {
        sample.name: f"{family.type} {{{', '.join(sorted(sample.labels))}}}"
        for family in exported.registry.collect()
        for sample in family.samples
        if sample.name.startswith("lastgood_")
    }


def constants() -> dict[str, object]:
    """Return the names that one release leaves in the cluster or on a node, and another must find there."""
    layout = NodeLayout(node_name="cp", manifest=Path("/srv/manifests/api.yaml"))
    patch = patches.patch_names(KUBE_APISERVER)
    return {
        "annotations": {
            "revision": overlay.REVISION_ANNOTATION,
            "force": overlay.FORCE_ANNOTATION,
            "write": overlay.WRITE_ANNOTATION,
            "rotation": rotation.ANNOTATION,
            "restarted": RESTARTED_ANNOTATION,
            "emulation": versions.EMULATION_ANNOTATION,
            "upgraded from": versions.UPGRADED_FROM_ANNOTATION,
        },
        "labels": {"trial": trial_pods.TRIAL_LABEL, "digest": revisions.DIGEST_LABEL},
        "guards": [guards.NAMESPACE_GUARD, guards.COLLECTOR_GUARD],
        "static pods": {kind.name: kind.value for kind in trial_pods.TrialPod} | {"CHECK": CHECK_POD},
        "volumes": overlay.VOLUME_PREFIX,
        "patches": [patch.merge, patch.flags, patches.JOIN_PREFIX],
        "emulation's patches": [patch.emulation_mark, patch.emulation_flag],
        "nft": {"steering": nft_steering.TABLE.name, "gate": gate.TABLE.name, "mark": address.DIRECT_MARK},
        "monitor's variables": layout.environment(),
        "inquiry": list(agents.COMMAND),
        "exit statuses": {code.name: code.value for code in Exit},
        "output formats": {form.name: form.value for form in Format},
    }


def coverage_among(objects: dict[str, dict]) -> dict:
    return next(found for found in objects.values() if found["kind"] == "DiscoveryCoverage")


def record():
    return {
        "api": api_names(),
        "command line": command_line(),
        "metrics": metrics(coverage_among(resources.record())),
        "constants": constants(),
    }
