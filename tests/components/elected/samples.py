"""The flags that kubeadm gives both components, and short ways to change them."""

import json

from lastgood.api.args import flags
from lastgood.manifest.effective_config import EffectiveConfig

SCHEDULER = {"bind-address": "127.0.0.1", "kubeconfig": "/scheduler.conf", "leader-elect": True}
CONTROLLER_MANAGER = SCHEDULER | {
    "allocate-node-cidrs": True,
    "cluster-cidr": "10.244.0.0/16",
    "cluster-signing-cert-file": "/ca.crt",
    "cluster-signing-key-file": "/ca.key",
    "controllers": "*,bootstrapsigner,tokencleaner",
    "kubeconfig": "/controller-manager.conf",
    "root-ca-file": "/ca.crt",
    "service-account-private-key-file": "/sa.key",
    "service-cluster-ip-range": "10.96.0.0/16",
}
HEADER = {"apiVersion": "kubescheduler.config.k8s.io/v1", "kind": "KubeSchedulerConfiguration"}


def config(args, files=None) -> EffectiveConfig:
    """An argument that is None is removed, and a list repeats its flag."""
    given = {name: value for name, value in args.items() if value is not None}
    return EffectiveConfig(flags(given), files or {})


def manager(args=None, files=None) -> EffectiveConfig:
    return config(CONTROLLER_MANAGER | (args or {}), files)


def scheduler(args=None, file=None) -> EffectiveConfig:
    """`file` is the content of --config, or the fields to lay over a minimal one."""
    if file is None:
        return config(SCHEDULER | (args or {}))
    if isinstance(file, dict):
        file = json.dumps(HEADER | {"clientConnection": {"kubeconfig": "/scheduler.conf"}} | file).encode()
    return config(SCHEDULER | {"config": "/config.yaml"} | (args or {}), {"/config.yaml": file})


def ids(risks) -> list[str]:
    return [risk.id for risk in risks]


def only(risks, risk_id) -> str:
    """Return the message of the refusal, and fail unless it is the only one."""
    risks = list(risks)
    assert ids(risks) == [risk_id], risks
    return risks[0].refusal("change").message
