"""An nftables table whose rules hold only while someone keeps saying so.

A rule that outlives its program is an outage. So every rule here hangs on a switch: a set whose one
element the kernel expires. Tables go to nft as JSON, each change as one transaction, and the only
values in them are parsed addresses and integers.
"""

import errno
import json
import logging
import os
import subprocess
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from lastgood.node.address import DIRECT_MARK
from lastgood.node.sockets import IP

log = logging.getLogger(__name__)

Json = dict[str, Any]
Rule = list[Json]

RETURN: Json = {"return": None}
NFT_TIMEOUT_SECONDS = 5


class NftFailed(Exception):
    """nft is missing, or it or the kernel refused a change. Nothing of that change was made."""


def match(left: Json, right: object, op: str = "==") -> Json:
    return {"match": {"op": op, "left": left, "right": right}}


def family(address: IP) -> str:
    return "ip6" if address.version == 6 else "ip"


def _field(protocol: str, name: str) -> Json:
    return {"payload": {"protocol": protocol, "field": name}}


def to_port(port: int) -> Json:
    return match(_field("tcp", "dport"), port)


def to_host(address: IP) -> Json:
    return match(_field(family(address), "daddr"), str(address))


def to_network(first: IP, length: int) -> Json:
    return match(_field(family(first), "daddr"), {"prefix": {"addr": str(first), "len": length}})


def to_itself(address: IP) -> Rule:
    """What a program on this node sends to one of the node's addresses."""
    return [match(_field(family(address), "saddr"), str(address)), to_host(address)]


def unless(switch: str) -> Json:
    """True while a switch is off."""
    return match({"meta": {"key": "l4proto"}}, f"@{switch}", "!=")


def only_new_clients(switch: str) -> list[Rule]:
    """Leave a chain unless the switch is on and the packet opens an unmarked TCP connection."""
    return [
        [unless(switch), RETURN],
        [match({"meta": {"key": "mark"}}, DIRECT_MARK), RETURN],
        # Where nothing tracked connections before, the kernel takes an old one's next packet for new.
        [match({"&": [_field("tcp", "flags"), {"|": ["syn", "ack"]}]}, "syn", "!="), RETURN],
    ]


@dataclass(frozen=True)
class Chain:
    type: str
    hook: str
    priority: int
    rules: list[Rule]


@dataclass(frozen=True)
class Table:
    name: str
    switches: tuple[str, ...]
    timeout_seconds: int

    def install(self, chains: Iterable[Chain], on: Mapping[str, bool]) -> None:
        """Put these chains in place of whatever the table held."""
        commands = [*self._deletion(), {"add": self._table()}]
        commands += [
            self._add("set", name=name, type="inet_proto", flags=["timeout"]) for name in self.switches
        ]
        for chain in chains:
            commands.append(
                self._add("chain", name=chain.hook, type=chain.type, hook=chain.hook, prio=chain.priority)
            )
            commands += [self._add("rule", chain=chain.hook, expr=rule) for rule in chain.rules]
        _run([*commands, *self._switching(on)])

    def renew(self, chains: Iterable[Chain], on: Mapping[str, bool]) -> None:
        """Set the switches for another timeout."""
        try:
            _run(self._switching(on))
        except NftFailed:
            # Reloading a host's firewall often flushes every table, ours too.
            self.install(chains, on)

    def is_on(self, switch: str) -> bool:
        try:
            listed = json.loads(_run([{"list": self._part("set", name=switch)}]))["nftables"]
        except NftFailed:  # there is no table
            return False
        return any(item.get("set", {}).get("elem") for item in listed)

    def switch_off(self) -> None:
        """End the rules now. A failure is only logged, because the kernel ends them anyway."""
        self._attempt(self._switching({}))

    def remove(self) -> None:
        """Delete the table if there is one. A failure is only logged, as its rules expire."""
        self._attempt(self._deletion())

    def _attempt(self, commands: list[Json]) -> None:
        try:
            _run(commands)
        except NftFailed as error:
            if os.strerror(errno.ENOENT) not in str(error):  # no table, or no nft to have made one
                log.warning("table %s was left as it is: %s", self.name, error)

    def _table(self) -> Json:
        return {"table": {"family": "inet", "name": self.name}}

    def _deletion(self) -> list[Json]:
        # Deleting a missing table is an error, and `destroy` needs Linux 6.3.
        return [{"add": self._table()}, {"delete": self._table()}]

    def _part(self, kind: str, **fields: object) -> Json:
        return {kind: {"family": "inet", "table": self.name, **fields}}

    def _add(self, kind: str, **fields: object) -> Json:
        return {"add": self._part(kind, **fields)}

    def _switching(self, on: Mapping[str, bool]) -> list[Json]:
        # Before Linux 6.12, adding an element again does not extend its life.
        commands = [{"flush": self._part("set", name=name)} for name in self.switches]
        element = {"elem": {"val": "tcp", "timeout": self.timeout_seconds}}
        return commands + [self._add("element", name=name, elem=[element]) for name in on if on[name]]


def _run(commands: list[Json]) -> str:
    try:
        done = subprocess.run(
            ["nft", "--json", "--file", "-"],
            input=json.dumps({"nftables": commands}),
            capture_output=True,
            text=True,
            timeout=NFT_TIMEOUT_SECONDS,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise NftFailed(f"nft could not be run: {error}") from error
    if done.returncode:
        first_line = done.stderr.strip().partition("\n")[0]
        raise NftFailed(f"nft failed: {first_line or f'exit status {done.returncode}'}")
    return done.stdout
