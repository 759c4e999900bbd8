"""A file or folder that a configuration needs in order to start."""

import posixpath
import re
from collections.abc import Callable
from dataclasses import dataclass

ReadFile = Callable[[str], bytes | None]
"""Returns the content at a path, or None if it cannot be read."""

_PATH = re.compile(r"/[ -~]{1,1024}|[\w./-]{1,100}\.[a-z]{2,10}")


@dataclass(frozen=True)
class FileReference:
    flag: str
    path: str
    """The absolute path in the container."""
    named_in: str = ""
    """The file that names it, if the flag does not."""
    is_folder: bool = False
    quotable: bool = True
    """False if the text may be no path at all, but a key or token that was pasted into the wrong field."""

    def naming(self, text: object, *, beside: bool = False, is_folder: bool = False) -> list["FileReference"]:
        """Return the file that a field of this file names, if it names one.

        With `beside`, a relative path starts at this file's folder, and otherwise at the root.
        """
        if not isinstance(text, str) or not text:
            return []
        path = posixpath.join(posixpath.dirname(self.path) if beside else "/", text)
        return [FileReference(self.flag, path, self.path, is_folder, quotable=bool(_PATH.fullmatch(text)))]
