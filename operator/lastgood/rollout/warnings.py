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
    """Return warnings about the feature gates that only the API servers, or only this component, turn on.

    The first is the state between the two steps of turning a gate on, so it cannot be a refusal. The second
    comes about when the API servers are taken back, which nothing may hold up.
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
    name, messages = rollout.component.name, []
    on = (gate for gate in servers[0].feature_gates if all(each.feature_gates.get(gate) for each in servers))
    if missing := sorted(gate for gate in on if any(gate not in each.feature_gates for each in own)):
        messages.append(
            f"kube-apiserver turns on {some(missing)}, and {name} does not. The API may accept objects and "
            "fields that nothing acts on. Name the same in feature-gates here, as true or as false"
        )
    used = {gate for each in own for gate, is_on in each.feature_gates.items() if is_on}
    if missing := sorted(gate for gate in used if not all(each.feature_gates.get(gate) for each in servers)):
        messages.append(
            f"{name} turns on {some(missing)}, and not every kube-apiserver does. After its next restart it "
            "may wait for an API that is not there. Turn the same on in the APIServerConfig, or off here"
        )
    return [ConfigWarning(reason="FeatureGateMissing", message=message) for message in messages]
