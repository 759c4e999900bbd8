"""A KMS plugin that is down.

The running server then reports that it is not ready, but still reads and writes with the keys in its memory.
It must not be taken for a broken server, which may be replaced at once: a new one could decrypt nothing.
"""

import re
from collections.abc import Iterator

from lastgood.checks.credentials import Identity
from lastgood.checks.session import CheckSession
from lastgood.common.result import OK, Result, failed
from lastgood.components.common.documents import field_of, parse_file
from lastgood.manifest.change import Change
from lastgood.manifest.effective_config import EffectiveConfig
from lastgood.manifest.pod import Manifest
from lastgood.manifest.risk import Risk, RiskKind

_FAILING = re.compile(r"^\[-\](\S+) failed", re.MULTILINE)
_DEADLINES = 3  # the server waits for each plugin's own timeout
_PLUGIN_IS_DOWN = (
    "a KMS plugin of --encryption-provider-config is down. The running server has its keys in memory, but a "
    "new one could not decrypt the cluster's data"
)


def outage(change: Change, session: CheckSession) -> Iterator[Risk]:
    """Yield a risk if a plugin is down, unless the change touches the plugins."""
    old, new = _plugins(change.running), _plugins(change.candidate)
    if (
        not old
        or old != new
        or _places(old, change.running_manifest) != _places(new, change.candidate_manifest)
    ):
        return
    if not check_plugins(session).ok:
        yield Risk("kms-down", _PLUGIN_IS_DOWN, "Bring the plugin back first", RiskKind.NODE)


def check_plugins(session: CheckSession) -> Result:
    """Return a failure if KMS plugins are the only reason why the server is not ready."""
    for who in session.known(Identity.KUBELET, Identity.ADMIN, Identity.ANONYMOUS):
        with session.connect(who) as connection:
            reply = connection.request("/readyz", _DEADLINES * session.deadline_seconds)
        if failing := _FAILING.findall(reply.text):
            return failed(_PLUGIN_IS_DOWN) if all(each.startswith("kms-provider") for each in failing) else OK
        if reply.ok or not reply.status:
            break
    return OK


def _plugins(config: EffectiveConfig) -> list[object]:
    """Return the settings of each KMS provider."""
    resources = field_of(parse_file(config.file("encryption-provider-config")), "resources")
    providers = (each for resource in _list(resources) for each in _list(field_of(resource, "providers")))
    return [plugin for provider in providers if (plugin := field_of(provider, "kms"))]


def _places(plugins: list[object], manifest: Manifest) -> object:
    """Return where the plugins' sockets are on the node, and the sidecars that may serve them."""
    sockets = (re.sub(r"^unix:/*", "/", str(field_of(each, "endpoint"))) for each in plugins)
    containers = [*manifest.spec["containers"], *(manifest.spec.get("initContainers") or [])]
    sidecars = [each for each in containers if each is not manifest.container]
    return [manifest.node_path(each) for each in sockets], sidecars


def _list(value: object) -> list[object]:
    return value if isinstance(value, list) else []
