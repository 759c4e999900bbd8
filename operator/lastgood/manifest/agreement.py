"""Refuses a change that another component must precede. Pure.

The API servers offer, and the other two rely on it: a feature gate, a token key, a CA, a range. So something
new goes to every server first, and something old leaves the servers last. The root CA is the other way round,
since the controller manager hands it to the pods that verify the servers.

Only what changes is judged, so settings that already disagree refuse nothing.
"""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

from lastgood.api.components import API_SERVER, CONTROLLER_MANAGER
from lastgood.api.node import SharedSettings
from lastgood.common.text import few, some
from lastgood.manifest.effective_config import EffectiveConfig
from lastgood.manifest.risk import Risk, RiskKind

Others = Mapping[str, Mapping[str, SharedSettings]]
"""The settings of each other managed component, by its name and then by node."""

# These gates change how one program works inside, and mean nothing to the others.
_PRIVATE_GATE = re.compile(
    r"Scheduler|ControllerManager|CloudController|Component(Flagz|SLIs|Statusz)|ContextualLogging|Logging"
    r"|Clients(Allow|Prefer)CBOR|InOrderInformers|InformerResourceVersion|WatchListClient"
)
# A gate that is not named may be on or off, so it lies between the two.
_LEVELS = {False: 0, None: 1, True: 2}


def feature_gates(config: EffectiveConfig) -> dict[str, bool]:
    """Return the gates that the flags name, and that other components may have a part in."""
    entries = (item.removeprefix("kube:").partition("=") for item in config.items("feature-gates"))
    gates = {name.strip(): value.strip().lower() in ("true", "t", "1") for name, _, value in entries}
    return {name: on for name, on in sorted(gates.items()) if not _PRIVATE_GATE.match(name)}


@dataclass(frozen=True)
class SharedChange:
    running: SharedSettings
    candidate: SharedSettings
    enabled_gates: Mapping[str, bool]
    """The gates as the running instance has them, defaults too, as far as that is known."""
    is_repair: bool = False
    """Whether the running instance is not ready. Only what would do harm is then refused."""

    def moved_gates(self) -> Iterator[tuple[str, int, int]]:
        """Yield each gate that changes, with its old and new level. To name a gate's state is no change."""
        for gate in sorted(self.running.feature_gates.keys() | self.candidate.feature_gates.keys()):
            old, new = (side.feature_gates.get(gate) for side in (self.running, self.candidate))
            if old != new and (new is None or new != self.enabled_gates.get(gate)):
                yield gate, _LEVELS[old], _LEVELS[new]


def disagreements(component: str, change: SharedChange, others: Others) -> list[Risk]:
    """Return a risk for each setting that another component must change first."""
    if component != API_SERVER.name:
        return list(_ahead_of_servers(change, _Other(API_SERVER.name, others.get(API_SERVER.name, {}))))
    clients = [] if change.is_repair else [_Other(name, nodes) for name, nodes in others.items()]
    return [risk for client in clients for risk in _ahead_of_client(change, client)]


@dataclass(frozen=True)
class _Other:
    name: str
    nodes: Mapping[str, SharedSettings]

    def where(self, holds: Callable[[SharedSettings], object]) -> str:
        """Return words for the instances of which this holds, or an empty string if there are none."""
        nodes = sorted(node for node, settings in self.nodes.items() if holds(settings))
        return f"{self.name} on {few(nodes)}" if nodes else ""

    def level_of(self, gate: str) -> list[int]:
        return [_LEVELS[settings.feature_gates.get(gate)] for settings in self.nodes.values()]

    def risk(self, name: str, reason: str, safe_way: str) -> Risk:
        return Risk(name, reason, safe_way, RiskKind.NODE, waits_for=self.name)


def _ahead_of_servers(change: SharedChange, servers: _Other) -> Iterator[Risk]:
    running, candidate = change.running, change.candidate
    raised = ((gate, new) for gate, old, new in change.moved_gates() if new > old and not change.is_repair)
    if gates := [gate for gate, new in raised if any(level < new for level in servers.level_of(gate))]:
        yield servers.risk(
            "feature-gate-order",
            f"it would turn on {some(gates)} before every kube-apiserver has, and may then wait for an API "
            "or write a field that is not there",
            "Set the same in the APIServerConfig's feature-gates; the two specs can be applied together, "
            "unless another gate goes off in the same step",
        )
    keys = set(candidate.token_keys) - set(running.token_keys)
    if where := servers.where(lambda server: server.token_keys and keys - set(server.token_keys)):
        yield servers.risk(
            "token-key-order",
            f"--service-account-private-key-file would sign tokens with a key that {where} does not accept",
            "Add its public key to service-account-key-file in the APIServerConfig",
        )
    signers = set(candidate.client_cas) - set(running.client_cas)
    if where := servers.where(lambda server: server.client_cas and signers - set(server.client_cas)):
        yield servers.risk(
            "signing-ca-order",
            f"it would sign client certificates with a CA that {where} does not trust, and a kubelet that "
            "renews its certificate would be locked out",
            "Add that CA to the bundle of client-ca-file in the APIServerConfig",
        )
    if candidate.server_cas != running.server_cas and (
        where := servers.where(lambda server: _fails_to_verify(candidate, server))
    ):
        yield servers.risk(
            "root-ca",
            f"--root-ca-file would not verify {where}. A leader gives that file to every pod at once, as "
            "kube-root-ca.crt",
            "Name a bundle that holds the CA of the servers' certificates, and any new CA beside it",
        )
    ranges = set(candidate.service_ranges) - set(running.service_ranges)
    if where := servers.where(lambda server: server.service_ranges and ranges - set(server.service_ranges)):
        yield servers.risk(
            "service-range-order",
            f"--service-cluster-ip-range would have {some(sorted(ranges))}, which {where} has not",
            "Give both the same ranges",
        )


def _ahead_of_client(change: SharedChange, client: _Other) -> Iterator[Risk]:
    running, candidate = change.running, change.candidate
    lowered = ((gate, new) for gate, old, new in change.moved_gates() if new < old)
    if gates := [gate for gate, new in lowered if any(level > new for level in client.level_of(gate))]:
        yield client.risk(
            "feature-gate-order",
            f"it would turn off {some(gates)} before {client.name} has, which may still rely on it",
            "Set the same in that component's feature-gates; the specs can be applied together, unless "
            "another gate goes on in the same step",
        )
    if client.name != CONTROLLER_MANAGER.name:
        return
    keys = set(running.token_keys) - set(candidate.token_keys) if candidate.token_keys else set()
    if where := client.where(lambda manager: keys & set(manager.token_keys)):
        yield client.risk(
            "token-key-order",
            f"it would drop the token key that {where} still signs with",
            "Set service-account-private-key-file to the new key in the ControllerManagerConfig",
        )
    signers = set(running.client_cas) - set(candidate.client_cas) if candidate.client_cas else set()
    if where := client.where(lambda manager: signers & set(manager.client_cas)):
        yield client.risk(
            "signing-ca-order",
            f"it would drop the client CA that {where} still signs with",
            "Set cluster-signing-cert-file and its key to the new CA in the ControllerManagerConfig",
        )
    if where := client.where(
        lambda manager: _fails_to_verify(manager, candidate) and not _fails_to_verify(manager, running)
    ):
        yield client.risk(
            "root-ca",
            f"its certificate would be signed by a CA that {where} does not give to the pods",
            "Add that CA to the bundle of root-ca-file in the ControllerManagerConfig",
        )


def _fails_to_verify(manager: SharedSettings, server: SharedSettings) -> bool:
    """Return whether both sides are known, and no root CA is behind the server's certificate."""
    pairs = [
        (root.split("/"), issuer.split("/")) for root in manager.server_cas for issuer in server.server_cas
    ]
    # Each is a name and a key's id. Old certificates have no such id, and then the name must do.
    return bool(pairs) and not any(
        root[0] == issuer[0] and (root[-1] == issuer[-1] or "" in (root[-1], issuer[-1]))
        for root, issuer in pairs
    )
