"""The rules that hold for both components. Pure."""

from collections.abc import Iterator, Mapping, Sequence
from ipaddress import ip_address

from lastgood.api.config import ConfigWarning
from lastgood.api.node import KeyRecord, Keys, SharedSettings
from lastgood.checks.lease import Election
from lastgood.common.text import some
from lastgood.components.elected.election import election_risks
from lastgood.manifest.agreement import feature_gates
from lastgood.manifest.effective_config import EffectiveConfig
from lastgood.manifest.placement import Placement
from lastgood.manifest.risk import Risk, RuleRefusal


class ElectedRules:
    """`Rules` in `components/base.py` describes the methods. A component adds its own in `risks`."""

    judged_files: Sequence[str] = ()
    """The flags that name files whose content the rules must see."""

    def election(self, config: EffectiveConfig) -> Election | None:
        raise NotImplementedError

    def risks(self, running: EffectiveConfig, candidate: EffectiveConfig) -> Iterator[Risk]:
        yield from election_risks(self.election(running), self.election(candidate))
        yield from _unreachable_probes(running, candidate)
        yield from _unreadable_files(running, candidate, self.judged_files)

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


def _unreachable_probes(running: EffectiveConfig, candidate: EffectiveConfig) -> Iterator[Risk]:
    """Yield a risk if the candidate would not listen where the kubelet probes the running instance."""
    try:
        old, new = (ip_address(side.value("bind-address", "0.0.0.0")) for side in (running, candidate))
    except ValueError:
        return  # the pre-flight reports it
    # If it listens everywhere now, the flags do not tell which loopback address the probes have.
    is_probed = _is_loopback(str(new)) if old.is_unspecified else new == old
    if not (is_probed or new.is_unspecified):
        probed = "127.0.0.1" if old.is_unspecified else old
        yield Risk(
            "bind-address",
            f"--bind-address would not include {probed}, where kubeadm has the kubelet probe it",
            "Use 0.0.0.0 to let Prometheus reach it",
        )


def _unreadable_files(
    running: EffectiveConfig, candidate: EffectiveConfig, flags: Sequence[str]
) -> Iterator[Risk]:
    changed = (flag for flag in flags if candidate.value(flag) not in ("", running.value(flag)))
    if named := [f"--{flag}={candidate.value(flag)}" for flag in changed if candidate.file(flag) is None]:
        yield Risk(
            "unreadable-file",
            f"there is no such file in the container, or the agent cannot read it: {some(named)}. A leader "
            "would exit over it, or use it unchecked",
            "Bring it in through spec.files or spec.hostMounts, within the chart's agent.readableHostPaths",
        )
