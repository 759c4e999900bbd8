"""What --runtime-config does to one version of one built-in type. Pure."""

import re
from typing import NamedTuple

from lastgood.manifest.effective_config import EffectiveConfig


class TypeVersion(NamedTuple):
    group: str
    version: str
    plural: str

    def __str__(self) -> str:
        return f"{self.group}/{self.version}/{self.plural}"

    @property
    def stage(self) -> str:
        found = re.search("alpha|beta", self.version)
        return found[0] if found else "ga"


def switches_of(config: EffectiveConfig) -> dict[str, bool]:
    pairs = (item.partition("=") for item in config.items("runtime-config"))
    return {key.strip(): value.strip().lower() not in ("false", "f", "0") for key, _, value in pairs}


def is_turned_off(served: TypeVersion, old: dict[str, bool], new: dict[str, bool]) -> bool:
    """Return whether a version that is served with the old switches is not served with the new ones."""
    if (after := _switch(served, new)) is not None:
        return not after
    return served.stage != "ga" and _switch(served, old) is True  # it goes back to its default


def _switch(served: TypeVersion, switches: dict[str, bool]) -> bool | None:
    """Return the most specific switch that applies."""
    keys = (str(served), f"{served.group}/{served.version}", f"api/{served.stage}", "api/all")
    return next((switches[key] for key in keys if key in switches), None)
