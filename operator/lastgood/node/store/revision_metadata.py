"""What revision.json says about a revision folder, and what the folder's name says."""

from pydantic import Field

from lastgood.api.base import Model
from lastgood.api.node import Keys, RevisionRef
from lastgood.manifest.overlay import Overlay


def number_of(folder_name: str) -> int:
    return int(folder_name.partition("-")[0])


class RevisionMetadata(Model):
    revision: RevisionRef
    overlay: Overlay = Overlay()
    secret_files: list[str] = Field(default_factory=list)
    cert_sans: list[str] | None = None
    """Unset if there are none, so that the names of folders stay as they were in earlier releases."""
    keys: Keys = Keys()
    """The keys when the folder was made. A key file outside this folder can change under a running server."""
    overlay_missing: bool = False
    """True if someone else wrote the manifest and left the overlay out. The folder holds it as it ran."""
