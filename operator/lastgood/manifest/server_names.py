"""The names and addresses in kube-apiserver's serving certificate, and how spec.certSANs changes them."""

import ipaddress
import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass

from lastgood.manifest.risk import Risk

_LABEL = r"[a-z0-9](?:[a-z0-9-]{0,61}[a-z0-9])?"
_HOST_NAME = re.compile(rf"(?:\*\.)?(?:{_LABEL}\.)*{_LABEL}")
_MISTYPED_ADDRESS = re.compile(r"[0-9.]+")


def normal(typed: str) -> str:
    """Return a name or an address as a certificate spells it."""
    name = typed.strip().removesuffix(".")
    try:
        address = ipaddress.ip_address(name.removeprefix("[").removesuffix("]"))
    except ValueError:
        return name.lower() if name.isascii() else name
    return str(getattr(address, "ipv4_mapped", None) or address)


def is_address(name: str) -> bool:
    try:
        return bool(ipaddress.ip_address(name)) and "%" not in name
    except ValueError:
        return False


def is_valid(name: str) -> bool:
    """Return whether kubeadm takes this normal name. It leaves any other out, with only a warning."""
    is_host_name = len(name) <= 253 and _HOST_NAME.fullmatch(name) and not _MISTYPED_ADDRESS.fullmatch(name)
    return bool(is_host_name) or is_address(name)


def covering(names: Iterable[str], host: str) -> set[str]:
    """Return the names by which a client that dials this host accepts the certificate."""
    wildcard = "" if is_address(host) else f"*.{host.partition('.')[2]}"
    return {name for name in names if name in (host, wildcard)}


@dataclass(frozen=True)
class NameChange:
    """What a list of certSANs means for one node's certificate."""

    present: frozenset[str]
    added_before: frozenset[str]
    """The names that lastgood has put there. It never drops another."""
    listed: frozenset[str]

    @property
    def added(self) -> frozenset[str]:
        return self.listed - self.present

    @property
    def dropped(self) -> frozenset[str]:
        return (self.present & self.added_before) - self.listed

    @property
    def wanted(self) -> frozenset[str]:
        return (self.present | self.added) - self.dropped

    def __bool__(self) -> bool:
        return self.wanted != self.present

    def lost(self, dialled: Collection[str]) -> list[str]:
        """Return the hosts among these that the certificate is valid for now, and would no longer be."""
        return sorted(h for h in dialled if covering(self.present, h) and not covering(self.wanted, h))

    def keeping(self, dialled: Collection[str]) -> "NameChange":
        """Return the change without dropping a name that one of these hosts needs."""
        needed = {name for host in self.lost(dialled) for name in covering(self.dropped, host)}
        return NameChange(self.present, self.added_before, self.listed | needed)

    def risks(self, clients: Mapping[str, str]) -> list[Risk]:
        """Return the risk of dropping names. `clients` says who dials each host."""
        if not (lost := self.lost(clients)):
            return []
        uses = ", and ".join(f"{host}, which {clients[host]} uses" for host in lost)
        reason = f"the serving certificate would no longer be valid for {uses}"
        return [
            Risk(
                "cert-san-in-use", reason, "Keep it in spec.certSANs, or point those clients elsewhere first"
            )
        ]
