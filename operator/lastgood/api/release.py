"""Kubernetes' version numbers."""

import re
from typing import NamedTuple

PATTERN = r"^v?1\.(0|[1-9][0-9]{0,2})\.(0|[1-9][0-9]{0,2})$"


class Release(NamedTuple):
    """A release of Kubernetes 1, such as v1.34.3. Later ones compare as greater."""

    minor: int
    patch: int

    @classmethod
    def parse(cls, text: str) -> "Release | None":
        """Return the release that the text begins with. A vendor's suffix is ignored."""
        found = re.match(r"v?1\.([0-9]{1,3})\.([0-9]{1,3})(?![0-9])", text)
        return cls(int(found[1]), int(found[2])) if found else None

    def __str__(self) -> str:
        return f"v1.{self.minor}.{self.patch}"


def series(minor: int) -> str:
    """Return a minor version as --emulated-version takes it, such as 1.34."""
    return f"1.{minor}"


def minor_of(text: str) -> int | None:
    """Return the 34 of `1.34` or `v1.34.3`, or None if the text is no version."""
    return int(found[1]) if (found := re.match(r"v?1\.([0-9]{1,3})(?![0-9])", text)) else None
