"""Realistic configurations with known outcomes, for tests on plain processes and on kind alike."""

from pathlib import Path
from typing import Literal

import yaml
from pydantic import BaseModel


class Configuration(BaseModel, extra="forbid"):
    args: dict[str, str | list[str] | None] = {}
    files: dict[str, str] = {}


class Case(Configuration):
    """The head of faults.yaml explains the fields."""

    name: str
    outcome: Literal["exits", "never-ready", "ready-but-harmful", "fine"]
    before: Configuration | None = None
    says: str = ""
    refused: list[str] = []
    strands: list[str] = []
    harm: str = ""
    late: bool = False
    needs: Literal["kubelet"] | None = None
    source: str = ""
    note: str = ""


CASES = {
    entry["name"]: Case.model_validate(entry)
    for name in ("faults.yaml", "cousins.yaml")
    for entry in yaml.safe_load(Path(__file__).with_name(name).read_text())
}
