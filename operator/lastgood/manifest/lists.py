"""Flags whose value is a list."""

from lastgood.manifest.effective_config import EffectiveConfig


def items(server: EffectiveConfig, flag: str) -> list[str]:
    """The items of a comma-separated flag, to which each repetition adds."""
    return [item.strip() for value in server.flags.get(flag, []) for item in value.split(",") if item.strip()]
