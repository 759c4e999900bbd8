"""Two facts that the release 41fca6f reported only inside messages, and that are fields now.

Its agents may still run during an upgrade, and its failures stay in the nodes' journals.
"""

import re
from collections.abc import Iterable

_RISK = re.compile(r'To go ahead all the same, add "([^"]+)" to spec\.acceptRisks\.')


def risk_in(errors: Iterable[str]) -> str:
    """Return the entry of acceptRisks that these errors offer, or an empty string."""
    return next((found[1] for error in errors if (found := _RISK.search(error))), "")


def stand_in_was_used(stand_in: str) -> bool:
    return stand_in.startswith("used")
