"""Services that would not fit the new range of node ports, or the new admission plugins."""

import re
from collections.abc import Iterator

from lastgood.api.config import ConfigWarning
from lastgood.common.text import few
from lastgood.components.apiserver.reader import ServerReader, name_of
from lastgood.manifest.change import Change
from lastgood.manifest.effective_config import EffectiveConfig
from lastgood.manifest.pod import Json
from lastgood.manifest.risk import Risk

_SERVICES = "/api/v1/services"
_OWN_SERVICE = "default/kubernetes"
_RANGE, _OWN_PORT = "service-node-port-range", "kubernetes-service-node-port"


def node_ports(change: Change, server: ServerReader) -> Iterator[Risk]:
    """Yield a risk if Services have node ports that leave the range."""
    old, new = port_range(change.running), port_range(change.candidate)
    if not old or not new or (old[0] in new and old[-1] in new):
        return
    stranded = [
        f"{name_of(service)} ({few(outside)})"
        for service in server.items(_SERVICES)
        if name_of(service) != _OWN_SERVICE  # its port follows a flag, which the server validates
        and (outside := [str(port) for port in _ports_of(service) if port in old and port not in new])
    ]
    if stranded:
        yield Risk(
            "node-port-range",
            f"--{_RANGE} would be {new[0]}-{new[-1]}, which leaves out the node ports of the Services "
            f"{few(stranded)}. They keep their ports, but could not be created again with them, as by a "
            "reinstall or a restore",
            "Move those Services to ports within the new range first, or choose a range that holds them",
        )


def own_node_port(change: Change, server: ServerReader) -> Iterator[ConfigWarning]:
    """Yield a warning if the Service `kubernetes` would need a node port that another one has."""
    old, new = (config.value(_OWN_PORT, "0") for config in (change.running, change.candidate))
    if new in (old, "0"):
        return
    for service in server.items(_SERVICES):
        if name_of(service) != _OWN_SERVICE and new in map(str, _ports_of(service)):
            yield ConfigWarning(
                reason="NodePortTaken",
                message=f"--{_OWN_PORT} is {new}, which the Service {name_of(service)} has already, so the "
                "Service kubernetes does not get it. Choose a free port",
            )


def external_ips(change: Change, server: ServerReader) -> Iterator[ConfigWarning]:
    """Yield a warning if Services have external IPs, which would be denied from now on."""
    if _denies_external_ips(change.running) or not _denies_external_ips(change.candidate):
        return
    if users := [name_of(each) for each in server.items(_SERVICES) if each["spec"].get("externalIPs")]:
        yield ConfigWarning(
            reason="ExternalIPsInUse",
            message=f"with the admission plugin DenyServiceExternalIPs, the Services {few(users)} keep their "
            "externalIPs, but cannot get others or be created again. Move them to the type LoadBalancer",
        )


def port_range(config: EffectiveConfig) -> range | None:
    """Return the range of node ports, or None if the flag has a value that the server rejects."""
    found = re.fullmatch(r"(\d{1,5})(?:([-+])(\d{1,5}))?", config.value(_RANGE).strip() or "30000-32767")
    if not found:
        return None
    first, second = int(found[1]), int(found[3] or found[1])
    return range(first, (first + second if found[2] == "+" else second) + 1)


def _ports_of(service: Json) -> list[int]:
    spec = service["spec"]
    ports = {spec.get("healthCheckNodePort"), *(each.get("nodePort") for each in spec.get("ports") or [])}
    return sorted(filter(None, ports))


def _denies_external_ips(config: EffectiveConfig) -> bool:
    return "DenyServiceExternalIPs" in config.items("enable-admission-plugins") + config.items(
        "admission-control"
    )
