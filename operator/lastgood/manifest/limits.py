"""The limits of a server's container, and what they leave it."""

from decimal import Decimal
from typing import NamedTuple

from lastgood.api.config import ConfigWarning
from lastgood.manifest.pod import Manifest
from lastgood.manifest.quantity import amount


class Limit(NamedTuple):
    written: str
    amount: Decimal


def limit_of(server: Manifest, resource: str) -> Limit | None:
    """Return the container's limit of a resource, or None if it has none."""
    written = ((server.container.get("resources") or {}).get("limits") or {}).get(resource)
    value = amount(written)
    return Limit(str(written), value) if value else None


def new_limit(candidate: Manifest, running: Manifest, resource: str) -> Limit | None:
    """Return the candidate's limit of a resource, if it is tighter than the running server's."""
    new, old = limit_of(candidate, resource), limit_of(running, resource)
    return new if new and (not old or new.amount < old.amount) else None


def mebibytes(size: int) -> str:
    return f"{size // 2**20}Mi"


def memory_warnings(limit: Limit, used: int) -> list[ConfigWarning]:
    """Return a warning if a new memory limit is below the bytes that the running server uses."""
    if limit.amount >= used:
        return []
    message = (
        f"resources.limits.memory is {limit.written}, and the running server uses {mebibytes(used)}, so "
        "the new one would probably run out of memory. Raise the limit"
    )
    return [ConfigWarning(reason="MemoryLimitBelowUse", message=message)]
