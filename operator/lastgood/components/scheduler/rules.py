"""Refuses what kube-scheduler's own error would not explain. Pure."""

from collections.abc import Iterator

from lastgood.checks.lease import Election
from lastgood.components.elected.rules import ElectedRules
from lastgood.components.scheduler import configuration
from lastgood.manifest.effective_config import EffectiveConfig
from lastgood.manifest.risk import Risk


class SchedulerRules(ElectedRules):
    judged_files = ("config",)

    def election(self, config: EffectiveConfig) -> Election | None:
        return configuration.election(config)

    def risks(self, running: EffectiveConfig, candidate: EffectiveConfig) -> Iterator[Risk]:
        yield from super().risks(running, candidate)
        if _lacks_kubeconfig(candidate) and not _lacks_kubeconfig(running):
            usual = candidate.value("kubeconfig", "/etc/kubernetes/scheduler.conf")
            yield Risk(
                "no-kubeconfig",
                "with --config it ignores --kubeconfig, and the file names no other, so it would find no API",
                f"Set clientConnection.kubeconfig to {usual} in the file",
            )


def _lacks_kubeconfig(config: EffectiveConfig) -> bool:
    is_readable = configuration.setting(config, "kind") == "KubeSchedulerConfiguration"
    has_api = configuration.setting(config, "clientConnection", "kubeconfig") or config.value("master")
    return is_readable and not has_api
