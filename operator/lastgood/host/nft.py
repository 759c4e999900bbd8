"""An nftables table whose rules expire unless a process keeps renewing them.

A rule that outlives its program is an outage. So every rule here hangs on a switch: a chain whose one
rule matches only for a span of the wall clock. Tables go to nft as JSON, each change as one transaction,
and the only values in them are parsed addresses and integers.

No table may hold a set, named or anonymous. nft 1.1.1 and older crash on a set that a newer nft wrote,
in any table, and kube-proxy, Calico and the host's firewall may all run such an nft.
"""

import errno
import json
import logging
import os
import signal
import subprocess
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, NamedTuple

from lastgood.common.address import DIRECT_MARK
from lastgood.host.sockets import IP

log = logging.getLogger(__name__)

Json = dict[str, Any]
Rule = list[Json]

RETURN: Json = {"return": None}
COUNT: Json = {"counter": None}
NFT_TIMEOUT_SECONDS = 5
RENEW_SECONDS = 2


class NftFailed(Exception):
    """nft is missing, or it or the kernel refused a change. Nothing of that change was made."""


class Missing(NftFailed):
    """The table, or the part of it that was to be changed, does not exist."""


class _Crashed(NftFailed):
    """nft died of a segmentation fault."""


def match(left: Json, right: object, op: str = "==") -> Json:
    return {"match": {"op": op, "left": left, "right": right}}


def meta(key: str) -> Json:
    return {"meta": {"key": key}}


def jump(chain: str) -> Json:
    return {"jump": {"target": chain}}


def goto(chain: str) -> Json:
    return {"goto": {"target": chain}}


def family(address: IP) -> str:
    return "ip6" if address.version == 6 else "ip"


def _field(protocol: str, name: str) -> Json:
    return {"payload": {"protocol": protocol, "field": name}}


def to_port(port: int) -> Json:
    return match(_field("tcp", "dport"), port)


def set_port(port: int) -> Json:
    return {"mangle": {"key": _field("tcp", "dport"), "value": port}}


def set_source_port(port: int) -> Json:
    return {"mangle": {"key": _field("tcp", "sport"), "value": port}}


def from_host(address: IP) -> Json:
    return match(_field(family(address), "saddr"), str(address))


def to_host(address: IP) -> Json:
    return match(_field(family(address), "daddr"), str(address))


def to_network(first: IP, length: int) -> Json:
    return match(_field(family(first), "daddr"), {"prefix": {"addr": str(first), "len": length}})


def to_itself(address: IP) -> Rule:
    """Return the matches for packets that a local program sends to this address of the node."""
    return [from_host(address), to_host(address)]


TO_THIS_NODE = match({"fib": {"result": "type", "flags": ["daddr"]}}, "local")
OPENS_CONNECTION = match({"&": [_field("tcp", "flags"), {"|": ["syn", "ack"]}]}, "syn")


def new_clients(switch: str) -> list[Rule]:
    """Return rules that jump to a switch for each new connection, except lastgood's own direct ones."""
    # Cilium and Calico add bits of their own to the same packet.
    not_direct = match({"&": [meta("mark"), DIRECT_MARK]}, DIRECT_MARK, "!=")
    # Where nothing tracked connections before, the kernel takes an old one's next packet for new.
    return [[OPENS_CONNECTION, not_direct, jump(switch)]]


def is_due(renewed: float, now: float) -> bool:
    """Return whether the switches need renewing, given two wall-clock times.

    A step of the clock counts too.
    """
    return not 0 <= now - renewed < RENEW_SECONDS


class Hook(NamedTuple):
    type: str
    name: str
    priority: int


class Chain(NamedTuple):
    name: str
    rules: list[Rule]
    hook: Hook | None = None


class Listing(NamedTuple):
    """A table as the kernel holds it."""

    items: list[Json]

    def all(self, kind: str) -> list[Json]:
        return [item[kind] for item in self.items if kind in item]

    def statements(self, chain: str) -> list[Json]:
        return [each for rule in self.all("rule") if rule["chain"] == chain for each in rule["expr"]]

    def packets(self, chain: str) -> int:
        """Return the sum of a chain's counters."""
        return sum(each["counter"]["packets"] for each in self.statements(chain) if "counter" in each)

    def is_on(self, switch: str, now: float) -> bool:
        """Return whether a switch's time span includes `now`."""
        for statement in self.statements(switch):
            if "match" in statement:
                start, end = map(_seconds, statement["match"]["right"]["range"])
                return start <= now <= end
        return False


def _seconds(date: str) -> float:
    return datetime.fromisoformat(date).replace(tzinfo=UTC).timestamp()


@dataclass
class Table:
    name: str
    switches: Mapping[str, str]
    """The chain that each switch leads to while it is on."""
    timeout_seconds: int
    _filtered: bool = False

    def install(self, chains: Sequence[Chain], on: Iterable[str], now: float) -> None:
        """Replace the table's rules with these chains, and turn on the switches in `on`."""
        found = self.read()
        # Only a table of a release that used sets is deleted: a packet can slip between two sets of hooks.
        commands = self._deletion() if found and found.all("set") else []
        commands += [{"add": self._table()}, {"flush": self._table()}]
        commands += [self._add("chain", name=name) for name in self.switches]
        for name, _, hook in chains:
            where = {"type": hook.type, "hook": hook.name, "prio": hook.priority} if hook else {}
            commands.append(self._add("chain", name=name, **where))
        self._change(commands + self._filling(chains) + self._switching(on, now))

    def renew(self, on: Iterable[str], now: float) -> None:
        """Turn these switches on for another timeout, and the others off. Raises Missing after `end`."""
        self._change(self._switching(on, now))

    def end(self, switch: str, refill: Sequence[Chain]) -> None:
        """Delete a switch, so that no process can turn it on again. `refill` must drop every jump to it."""
        chain = self._part("chain", name=switch)
        flushes = [{"flush": self._part("chain", name=name)} for name, _, _ in refill]
        deletion = [{"add": chain}, {"flush": chain}, {"delete": chain}]  # it may be gone already
        self._change(flushes + self._filling(refill) + deletion)

    def read(self) -> Listing | None:
        """Return the table's content, or None if there is no table."""
        try:
            return Listing(json.loads(_run([{"list": self._table()}]))["nftables"])
        except Missing:
            return None
        except ValueError as error:
            raise NftFailed(f"nft's listing of {self.name} is not JSON: {error}") from error

    def remove(self) -> None:
        """Delete the table if there is one. A failure is only logged, as its rules expire."""
        try:
            if not self._filtered:
                try:
                    _run(self._deletion())
                    return
                except _Crashed:
                    self._filtered = True
            # See `_change`. Only a table that is deleted by its handle can be listed afterwards.
            if found := self.read():
                handle = found.all("table")[0]["handle"]
                _run([{"delete": {"table": {"family": "inet", "handle": handle}}}, {"list": self._table()}])
        except NftFailed as error:
            if not isinstance(error, Missing) and not isinstance(error.__cause__, FileNotFoundError):
                log.warning("table %s was left as it is: %s", self.name, error)

    def _change(self, commands: list[Json]) -> None:
        if not self._filtered:
            try:
                _run(commands)
                return
            except _Crashed:
                self._filtered = True
        # An old nft crashes as it reads a neighbour's newer sets. If its last command lists a chain, it reads
        # no other table. The chain is an empty one, because listing a rule that is being added crashes too.
        empty = self._part("chain", name="empty")
        _run([*commands, {"add": empty}, {"list": empty}])

    def _table(self) -> Json:
        return {"table": {"family": "inet", "name": self.name}}

    def _deletion(self) -> list[Json]:
        # Deleting a missing table is an error, and `destroy` needs Linux 6.3.
        return [{"add": self._table()}, {"delete": self._table()}]

    def _part(self, kind: str, **fields: object) -> Json:
        return {kind: {"family": "inet", "table": self.name, **fields}}

    def _add(self, kind: str, **fields: object) -> Json:
        return {"add": self._part(kind, **fields)}

    def _filling(self, chains: Iterable[Chain]) -> list[Json]:
        return [self._add("rule", chain=chain.name, expr=rule) for chain in chains for rule in chain.rules]

    def _switching(self, on: Iterable[str], now: float) -> list[Json]:
        # The span has a start, so that a clock that steps back cannot keep a dead program's rules alive.
        span = {"range": [int(now) - self.timeout_seconds, int(now) + self.timeout_seconds]}
        rules = [Chain(name, [[match(meta("time"), span), jump(self.switches[name])]]) for name in on]
        return [{"flush": self._part("chain", name=name)} for name in self.switches] + self._filling(rules)


def _run(commands: list[Json]) -> str:
    try:
        done = subprocess.run(
            ["nft", "--json", "--file", "-"],
            input=json.dumps({"nftables": commands}),
            capture_output=True,
            text=True,
            timeout=NFT_TIMEOUT_SECONDS,
            env=os.environ | {"TZ": "UTC", "LC_ALL": "C"},
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise NftFailed(f"nft could not be run: {error}") from error
    if done.returncode == -signal.SIGSEGV:
        raise _Crashed("nft crashed")
    if done.returncode:
        first_line = done.stderr.strip().partition("\n")[0]
        kind = Missing if os.strerror(errno.ENOENT) in first_line else NftFailed
        raise kind(f"nft failed: {first_line or f'exit status {done.returncode}'}")
    return done.stdout
