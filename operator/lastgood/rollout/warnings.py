"""Merges the nodes' warnings, and adds those that only the whole control plane shows."""

from collections.abc import Iterable, Mapping, Sequence

from lastgood.api.components import API_SERVER
from lastgood.api.config import ConfigWarning
from lastgood.common.text import some
from lastgood.rollout.state import Rollout, shared_settings


def merged(by_node: Mapping[str, Iterable[ConfigWarning]]) -> dict[ConfigWarning, list[str]]:
    """Return each warning once, in a stable order, with the nodes that report it."""
    nodes: dict[ConfigWarning, list[str]] = {}
    for node, warnings in by_node.items():
        for warning in warnings:
            nodes.setdefault(warning, []).append(node)
    return dict(sorted(nodes.items(), key=lambda item: (item[0].reason, item[0].message)))


def lines(by_node: Mapping[str, Iterable[ConfigWarning]]) -> Sequence[str]:
    """Return one line for each warning, as the command line prints it."""
    return [
        f"Warning {warning.reason} on {', '.join(nodes)}: {warning.message}"
        for warning, nodes in merged(by_node).items()
    ]


def missing_gates(rollout: Rollout) -> list[ConfigWarning]:
    """Return a warning about the feature gates that every API server turns on, and this component does not.

    It cannot be a refusal, since that is the state between the two steps of turning a gate on.
    """
    own = shared_settings(rollout.nodes).values()
    servers = [
        settings
        for neighbour in rollout.neighbours
        if neighbour.name == API_SERVER.name
        for settings in shared_settings(neighbour.nodes).values()
    ]
    if not servers:
        return []
    on = (gate for gate in servers[0].feature_gates if all(each.feature_gates.get(gate) for each in servers))
    if not (missing := sorted(gate for gate in on if any(gate not in each.feature_gates for each in own))):
        return []
    message = (
        f"kube-apiserver turns on {some(missing)}, and {rollout.component.name} does not. The API may accept "
        "objects and fields that nothing acts on. Name the same in feature-gates here, as true or as false"
    )
    return [ConfigWarning(reason="FeatureGateMissing", message=message)]
