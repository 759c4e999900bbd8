"""The rules that hold for both components. Pure."""

import ipaddress
from collections.abc import Iterator, Mapping, Sequence

from lastgood.api.config import ConfigWarning
from lastgood.api.node import KeyRecord, Keys, SharedSettings
from lastgood.checks.lease import Election
from lastgood.components.elected.election import election_risks
from lastgood.manifest.agreement import feature_gates
from lastgood.manifest.effective_config import EffectiveConfig
from lastgood.manifest.placement import Placement
from lastgood.manifest.risk import Risk, RuleRefusal


class ElectedRules:
    """`Rules` in `components/base.py` describes the methods. A component adds its own in `risks`."""

    def election(self, config: EffectiveConfig) -> Election | None:
        raise NotImplementedError

    def risks(self, running: EffectiveConfig, candidate: EffectiveConfig) -> Iterator[Risk]:
        yield from election_risks(self.election(running), self.election(candidate))
        if _misses_loopback(candidate) and not _misses_loopback(running):
            yield Risk(
                "bind-address",
                "--bind-address would not include 127.0.0.1, where kubeadm has the kubelet probe it",
                "Use 0.0.0.0 to let Prometheus reach it",
            )

    def refusals(
        self,
        running: EffectiveConfig,
        candidate: EffectiveConfig,
        fleet: Mapping[str, KeyRecord],
        change: str,
    ) -> list[RuleRefusal]:
        return [risk.refusal(change) for risk in self.risks(running, candidate)]

    def shared_settings(self, config: EffectiveConfig, /) -> SharedSettings:
        return SharedSettings(feature_gates=feature_gates(config))

    def warnings(self, server: Placement) -> list[ConfigWarning]:
        if not _is_loopback(server.base.bind_address) or _is_loopback(server.manifest.bind_address):
            return []
        message = (
            f"--bind-address={server.manifest.bind_address} opens port {server.manifest.secure_port} to the "
            "network, which the CIS benchmark counts against it. Its metrics still need a login"
        )
        return [ConfigWarning(reason="PortOpenToNetwork", message=message)]

    # Neither component encrypts or stores anything that a fallback could no longer read.

    def keys_of(self, config: EffectiveConfig, /) -> Keys:
        return Keys()

    def is_safe_to_fall_back(self, running: Keys, fallback: Keys, ledger: Sequence[str]) -> bool:
        return True


def _is_loopback(address: str) -> bool:
    return address in ("127.0.0.1", "::1")


def _misses_loopback(config: EffectiveConfig) -> bool:
    try:
        address = ipaddress.ip_address(config.value("bind-address", "0.0.0.0"))
    except ValueError:
        return False  # the pre-flight reports it
    return not (address.is_loopback or address.is_unspecified)
