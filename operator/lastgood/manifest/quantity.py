"""Kubernetes' quantities, in which 1Gi and 1024Mi are the same."""

import re
from collections.abc import Mapping
from decimal import Decimal

_QUANTITY = re.compile(r"(\+?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d{1,2})?)([numkMGTPE]|[KMGTPE]i)?")
_SCALES: dict[str | None, Decimal] = {
    None: Decimal(1),
    **{unit: Decimal(1000) ** power for power, unit in enumerate("num kMGTPE", start=-3)},
    **{f"{unit}i": Decimal(1024) ** power for power, unit in enumerate("KMGTPE", start=1)},
}


def amount(quantity: object) -> Decimal | None:
    """Return the numeric value of a quantity, or None if it is not a valid quantity."""
    match = _QUANTITY.fullmatch(str(quantity))
    return (Decimal(match[1]) * _SCALES[match[2]]).normalize() if match else None


def amounts(quantities: Mapping[str, object] | None) -> dict[str, str]:
    """Return requests or limits with each quantity normalized, so that equal amounts compare as equal."""
    return {name: str(amount(quantity) or quantity) for name, quantity in (quantities or {}).items()}
