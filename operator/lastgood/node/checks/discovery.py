"""Which types a server itself serves, and whether their objects can be read."""

from contextlib import suppress
from typing import NamedTuple

from lastgood.node.address import Address
from lastgood.node.checks.session import ROWS_ONLY, TABLE, Session, rows
from lastgood.node.checks.verdict import Reason
from lastgood.node.https import Reply
from lastgood.node.kit import Kit, Who

_AGGREGATED = "application/json;g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList"
# Without the profile, a server with a peer proxy adds what its peers serve. Older ones lack it.
_OWN_DISCOVERY = f"{_AGGREGATED};profile=nopeer,{_AGGREGATED}"
_CRDS = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions"
# The control plane keeps these for itself while their feature is on, and nobody misses them afterwards.
_BOOKKEEPING = ("storageversions.internal.apiserver.k8s.io", "leasecandidates.coordination.k8s.io")
_NAMED = 10


class Type(NamedTuple):
    group: str
    path: str  # of its preferred version
    stored: bool


class Types(NamedTuple):
    served: list[str] | None = None
    populated: tuple[str, ...] = ()
    aggregated: tuple[str, ...] = ()


class _Unanswered(Exception):
    def __init__(self, reply: Reply) -> None:
        self.reply = reply


def undiscovered(address: Address, kit: Kit) -> list[str]:
    """The first few established CRDs that the server's discovery lacks, though it may call itself ready.

    A server that will not tell gives none: that is for the survey to find, and to name better.
    """
    with Session(address, kit) as session:
        for who in session.known(Who.OLD_TOKEN, Who.CONTROLLER_MANAGER, Who.ADMIN):
            with suppress(_Unanswered):
                # In this order: a CRD made in between is then not missed.
                names = _custom(session, who)
                return _established(session, who, names - _discovered(session, who).keys())
    return []


def survey_types(session: Session, who: Who) -> Types:
    """Read one object of every built-in type."""
    question = f"{who}, reading discovery,"
    try:
        discovered = _discovered(session, who)
    except _Unanswered as failure:
        session.note(Reason.UNREADABLE, question, failure.reply)
        return Types()
    session.note(Reason.UNREADABLE, question, Reply(200, b""))
    try:
        custom = _custom(session, who)
    except _Unanswered:
        return Types(list(discovered))
    aggregated = _aggregated(session, who)
    elsewhere = {name.partition("/")[0] for name in aggregated}
    # No flag turns a single custom type off, and listing one would start a cache of all its objects.
    built_in = {
        name: found.path
        for name, found in discovered.items()
        if found.stored and name not in custom and found.group not in elsewhere
    }
    populated = []
    for name, path in built_in.items():
        table = session.ask(
            Reason.UNREADABLE, who, f"listing one of the {name}", f"{path}?limit=1&{ROWS_ONLY}", accept=TABLE
        )
        if rows(table) and name not in _BOOKKEEPING:
            populated.append(name)
    return Types(list(built_in), tuple(populated), tuple(aggregated))


def _aggregated(session: Session, who: Who) -> list[str]:
    """The group/versions that other servers serve through this one."""
    services = rows(session.table(who, "/apis/apiregistration.k8s.io/v1/apiservices"))
    names = (name.partition(".") for name, service, *_ in services if service != "Local")
    return [f"{group}/{version}" for version, _, group in names]


def _discovered(session: Session, who: Who) -> dict[str, Type]:
    """By `<plural>.<group>`, which is also a CRD's name."""
    types: dict[str, Type] = {}
    for root in ("/api", "/apis"):
        reply = session.request(who, root, accept=_OWN_DISCOVERY)
        document = reply.json()
        if document.get("kind") != "APIGroupDiscoveryList":
            raise _Unanswered(Reply(406, b"no aggregated discovery") if reply.ok else reply)
        for entry in document.get("items") or []:
            group = entry.get("metadata", {}).get("name", "")
            for version in entry.get("versions") or []:
                for resource in version.get("resources") or []:
                    plural = resource["resource"]
                    path = "/".join(filter(None, (root, group, version["version"], plural)))
                    stored = {"list", "watch"} <= set(resource.get("verbs") or [])
                    types.setdefault(f"{plural}.{group}" if group else plural, Type(group, path, stored))
    return types


def _custom(session: Session, who: Who) -> set[str]:
    table = session.table(who, _CRDS)
    if not table.ok:
        raise _Unanswered(table)
    return {cells[0] for cells in rows(table)}


def _established(session: Session, who: Who, names: set[str]) -> list[str]:
    """Those of these CRDs that belong in discovery. Each is read alone, since a schema can be megabytes."""
    found: list[str] = []
    for name in sorted(names):
        reply = session.request(who, f"{_CRDS}?fieldSelector=metadata.name%3D{name}")
        if not reply.ok:
            raise _Unanswered(reply)
        for crd in reply.json().get("items") or []:
            conditions = {c["type"]: c["status"] for c in crd.get("status", {}).get("conditions") or []}
            if conditions.get("Established") == "True" and any(v["served"] for v in crd["spec"]["versions"]):
                found.append(name)
        if len(found) == _NAMED:
            break
    return found
