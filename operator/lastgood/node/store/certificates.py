"""What lastgood remembers about the node's certificates. Losing it breaks nothing."""

from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Generic, TypeVar

from pydantic import Field, ValidationError

from lastgood.api.base import Model
from lastgood.host import disk

M = TypeVar("M", bound=Model)


class Issued(Model):
    """What lastgood has had kubeadm issue."""

    added_names: list[str] = Field(default_factory=list)
    """The names that spec.certSANs put into the serving certificate. They go when it no longer lists them."""
    times: dict[str, datetime] = Field(default_factory=dict)
    """When each certificate was issued, by fingerprint. kubeadm sets `notBefore` to an earlier time."""


class LoadedCertificate(Model):
    """The certificate that a process found in its kubeconfig when it started."""

    process: str
    fingerprint: str = ""
    """Empty if the file had been written again before the agent first saw the process."""
    not_after: datetime | None = None


class Loaded(Model):
    by_component: dict[str, LoadedCertificate] = Field(default_factory=dict)


@dataclass(frozen=True)
class Note(Generic[M]):
    """A small file with one writer."""

    path: Path
    model: type[M]

    def read(self) -> M:
        try:
            return self.model.model_validate_json(self.path.read_bytes())
        except (FileNotFoundError, ValidationError):
            return self.model()

    def write(self, content: M) -> None:
        if content != self.read():
            self.path.parent.mkdir(mode=0o700, exist_ok=True)
            disk.write(self.path, content.model_dump_json(indent=2).encode())


class CertificateNotes:
    def __init__(self, folder: Path) -> None:
        self.issued = Note(folder / "issued.json", Issued)
        self.loaded = Note(folder / "loaded.json", Loaded)
