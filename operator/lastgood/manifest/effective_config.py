"""A server's configuration as the server itself sees it."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from lastgood.api.args import Flags


@dataclass(frozen=True)
class EffectiveConfig:
    flags: Flags
    # The files that flags name, by their path in the container. One that cannot be read is left out.
    files: Mapping[str, bytes] = field(default_factory=dict)

    def value(self, flag: str, default: str = "") -> str:
        """Return the effective value of a single-valued flag, which is the last one given."""
        return (self.flags.get(flag) or [default])[-1]

    def is_on(self, flag: str, *, default: bool) -> bool:
        return self.value(flag, str(default)).lower() not in ("false", "f", "0")

    def items(self, flag: str) -> list[str]:
        """Return the items of a comma-separated flag. Each repetition of the flag adds to them."""
        return [
            item.strip() for value in self.flags.get(flag, []) for item in value.split(",") if item.strip()
        ]

    def file(self, flag: str) -> bytes | None:
        """Return the content of the file that a flag names, or None if there is none or it is unreadable."""
        return self.files.get(self.value(flag))
