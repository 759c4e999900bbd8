"""Merges the nodes' warnings."""

from collections.abc import Iterable, Mapping, Sequence

from lastgood.api.config import ConfigWarning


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
