"""How the pre-flight does without kube-apiserver's peer proxy, which is on by default from 1.36.

With the proxy on, a server waits for etcd before it sets up admission, so a pre-flight would miss every
error there. With it off, nothing is lost: the proxy reads its CA file only after that wait.
"""

import re

from lastgood.api.args import Flags
from lastgood.manifest.effective_config import EffectiveConfig
from lastgood.manifest.pod import Manifest

GATE = "UnknownVersionInteroperabilityProxy"

_FLAGS = ("peer-ca-file", "peer-advertise-ip", "peer-advertise-port")  # each is refused without the gate
_STANDS_ALONE_FROM = (1, 33)  # in earlier versions, this feature gate depends on another
_DEFAULT_FROM = (1, 36)


def turned_off(manifest: Manifest) -> Flags:
    """Return the flag changes that turn the proxy off.

    There are none if turning it off could hide that the server refuses the candidate's own proxy settings.
    """
    server = EffectiveConfig(manifest.flags)
    version = _version(server, manifest.image)
    if version and version < _STANDS_ALONE_FROM:
        return {}
    if any(server.value(flag) for flag in _FLAGS) and not _is_surely_on(server, version):
        return {}
    # A server refuses a mix of gates with and without the prefix.
    prefix = "kube:" if any(gate.startswith("kube:") for gate in server.items("feature-gates")) else ""
    gates = [*manifest.written_flags.get("feature-gates", []), f"{prefix}{GATE}=false"]  # the last one wins
    return {"feature-gates": gates} | {flag: [] for flag in _FLAGS}


def _is_surely_on(server: EffectiveConfig, version: tuple[int, int] | None) -> bool:
    pairs = (gate.removeprefix("kube:").partition("=") for gate in server.items("feature-gates"))
    gates = {name.strip(): value.strip().lower() in ("true", "t", "1") for name, _, value in pairs}
    by_default = version is not None and version >= _DEFAULT_FROM and gates.get("AllBeta", True)
    return gates.get(GATE, by_default)


def _version(server: EffectiveConfig, image: str) -> tuple[int, int] | None:
    """Return the server's effective version from --emulated-version or the image's tag, or None."""
    emulated = [version.removeprefix("kube=") for version in server.items("emulated-version")]
    tag = image.rpartition("/")[2].partition("@")[0].partition(":")[2]
    for text in (*emulated, tag):
        if found := re.match(r"v?(1)\.(\d{1,4})\b", text):
            return int(found[1]), int(found[2])
    return None
