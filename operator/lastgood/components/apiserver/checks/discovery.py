"""Which types a server itself serves, and whether their objects can be read."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from lastgood.checks.credentials import CheckCredentials, Identity
from lastgood.checks.http import Reply
from lastgood.checks.results import RegressionKind
from lastgood.checks.session import ROWS_ONLY, TABLE, Action, CheckSession, Request, rows, whole_table
from lastgood.common.address import Address
from lastgood.common.discovery import ACCEPT_OWN_TYPES, is_aggregated, parse_aggregated

_CRDS = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions"
_API_SERVICES = "/apis/apiregistration.k8s.io/v1/apiservices"
# The control plane's own bookkeeping. Nothing needs these objects once their feature is turned off.
_BOOKKEEPING = ("storageversions.internal.apiserver.k8s.io", "leasecandidates.coordination.k8s.io")
_CRD_READERS = (Identity.CONTROLLER_MANAGER, Identity.ADMIN, Identity.OLD_TOKEN)
_NAMED = 10


class Type(NamedTuple):
    group: str
    path: str  # of its preferred version
    stored: bool


class Types(NamedTuple):
    served: list[str] | None = None
    populated: tuple[str, ...] = ()
    crds: list[str] | None = None


class _Unanswered(Exception):
    def __init__(self, reply: Reply) -> None:
        self.is_refusal = 400 <= reply.status < 500 and reply.status != 429
        """True if the server refused this client. Any other failure may be temporary."""


def served_crds(address: Address, credentials: CheckCredentials, slowdown: float = 1) -> list[str] | None:
    """Return the CRDs in a server's discovery, or None if they cannot be read."""
    with CheckSession(address, credentials, slowdown=slowdown) as session:
        for who in session.known(*_CRD_READERS):
            try:
                custom = _names(session.request(whole_table(who, _CRDS)))
                return sorted(custom & _types("/apis", session.request(_discovery(who, "/apis"))).keys())
            except _Unanswered as failure:
                if not failure.is_refusal:
                    break
    return None


def missing_crds(
    address: Address,
    credentials: CheckCredentials,
    expected: Collection[str] | None = None,
    slowdown: float = 1,
) -> list[str]:
    """Return the first few CRDs that the server's discovery lacks. A server can be ready before it has them.

    `expected` lists the CRDs that the old server had. Only those are waited for, and they count as missing
    while the server does not answer. If it is None, every established CRD that the server lists is expected.
    If the server refuses every client the result is empty, because the client checks report that failure.
    """
    if expected is not None and not expected:
        return []
    with CheckSession(address, credentials, slowdown=slowdown) as session:
        for who in session.known(*_CRD_READERS):
            missing, failure = _look_for_crds(session, who, expected)
            if failure and failure.is_refusal:
                continue
            # An authorizer that is down fails every client, except system:masters, which bypasses it.
            if failure and session.known(Identity.SUPER_ADMIN):
                missing, _ = _look_for_crds(session, Identity.SUPER_ADMIN, expected)
            return missing
    return []


def _look_for_crds(
    session: CheckSession, who: Identity, expected: Collection[str] | None
) -> tuple[list[str], _Unanswered | None]:
    """Return the first few CRDs that this client could not find, and the failure that stopped it, if any."""
    lacking = set(expected or ())
    try:
        # List CRDs before discovery, so that a CRD created in between does not count as missing.
        if expected is None:
            lacking = _names(session.request(whole_table(who, _CRDS)))
        lacking -= _types("/apis", session.request(_discovery(who, "/apis"))).keys()
        return _belonging_in_discovery(session, who, lacking), None
    except _Unanswered as failure:
        return sorted(lacking)[:_NAMED], failure


def check_types(session: CheckSession, who: Identity) -> Types:
    """Read one object of every built-in type and each aggregated API's discovery, and return the types."""
    core = session.ask(
        Action("read-core-discovery", "reading the core group's discovery", RegressionKind.UNREADABLE),
        _discovery(who, "/api"),
    )
    groups = session.ask(
        Action("read-discovery", "reading discovery", RegressionKind.UNREADABLE), _discovery(who, "/apis")
    )
    crds = session.ask(
        Action("list-crds", "listing CRDs", RegressionKind.UNREADABLE), whole_table(who, _CRDS)
    )
    services = session.ask(
        Action("list-apiservices", "listing APIServices", RegressionKind.UNREADABLE),
        whole_table(who, _API_SERVICES),
    )
    aggregated = _aggregated(services.result())
    try:
        discovered = _types("/api", core.result()) | _types("/apis", groups.result())
    except _Unanswered:
        discovered = None
    custom = _names(crds.result()) if crds.result().ok else None
    are_all_known = custom is not None and services.result().ok
    elsewhere = {name.partition("/")[0] for name in aggregated}
    # No flag turns a single custom type off, and listing one would start a cache of all its objects.
    built_in = {
        name: found
        for name, found in (discovered or {}).items()
        if found.stored and name not in (custom or ()) and found.group not in elsewhere
    }
    tables = {
        name: session.ask(
            Action(f"list-type/{name}", f"listing one of the {name}", RegressionKind.UNREADABLE, name),
            Request(who, f"{found.path}?limit=1&{ROWS_ONLY}", accept=TABLE),
        )
        for name, found in built_in.items()
        if are_all_known or _is_kubernetes_group(found.group)
    }
    # Aggregated APIs go last, because any number of them may hang even on a healthy server.
    for api in aggregated:
        session.ask(
            Action(f"read-aggregated/{api}", f"reading {api}", RegressionKind.AGGREGATION),
            Request(who, f"/apis/{api}"),
        )
    if discovered is None:
        return Types()
    populated = (name for name, table in tables.items() if rows(table.result()) and name not in _BOOKKEEPING)
    return Types(
        list(built_in), tuple(populated), None if custom is None else sorted(custom & discovered.keys())
    )


def _is_kubernetes_group(group: str) -> bool:
    """Return whether this group can hold built-in types. It may hold a few CRDs and aggregated APIs too."""
    return "." not in group or group.endswith(".k8s.io")


def _aggregated(services: Reply) -> list[str]:
    """Return the group/versions that other servers serve through this one."""
    names = (name.partition(".") for name, service, *_ in rows(services) if service != "Local")
    return [f"{group}/{version}" for version, _, group in names]


def _discovery(who: Identity, root: str) -> Request:
    return Request(who, root, accept=ACCEPT_OWN_TYPES)


def _types(root: str, reply: Reply) -> dict[str, Type]:
    """Return the types in a discovery document by `<plural>.<group>`, which is also a CRD's name."""
    document = reply.json()
    if not is_aggregated(document):
        raise _Unanswered(Reply(406, b"no aggregated discovery") if reply.ok else reply)
    types: dict[str, Type] = {}
    for version in parse_aggregated(document):
        for resource in version.resources:
            name = f"{resource.plural}.{version.group}" if version.group else resource.plural
            path = f"{root}/{version.group_version}/{resource.plural}"
            types.setdefault(name, Type(version.group, path, {"list", "watch"} <= set(resource.verbs)))
    return types


def _names(table: Reply) -> set[str]:
    if not table.ok:
        raise _Unanswered(table)
    return {cells[0] for cells in rows(table)}


def _belonging_in_discovery(session: CheckSession, who: Identity, names: Collection[str]) -> list[str]:
    """Return the first few of these CRDs that are established and not hidden by an aggregated API."""
    if not names:
        return []
    # An aggregated API hides the CRDs in its group, on every server alike.
    aggregated = _aggregated(session.request(whole_table(who, _API_SERVICES)))
    elsewhere = {api.partition("/")[0] for api in aggregated}
    return _established(session, who, (name for name in names if name.partition(".")[2] not in elsewhere))


def _established(session: CheckSession, who: Identity, names: Iterable[str]) -> list[str]:
    """Return the first few of these CRDs that are established and served.

    They are read one at a time, because a schema can be megabytes long.
    """
    found: list[str] = []
    for name in sorted(names):
        reply = session.request(Request(who, f"{_CRDS}?fieldSelector=metadata.name%3D{name}"))
        if not reply.ok:
            raise _Unanswered(reply)
        for crd in reply.json().get("items") or []:
            conditions = {c["type"]: c["status"] for c in crd.get("status", {}).get("conditions") or []}
            if conditions.get("Established") == "True" and any(v["served"] for v in crd["spec"]["versions"]):
                found.append(name)
        if len(found) == _NAMED:
            break
    return found
