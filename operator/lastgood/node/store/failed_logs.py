"""The logs of servers that failed. The kubelet deletes its own copy with the pod.

A log is stored unredacted, since redacting it would delay a fallback. The secrets that it may quote are
stored beside it, because the node's files may have changed by the time that someone reads the log.
"""

from collections.abc import Iterable
from pathlib import Path

from lastgood.host import disk


class FailedLogs:
    def __init__(self, path: Path) -> None:
        self.path = path

    def keep(self, name: str, lines: Iterable[str], secrets: Iterable[bytes]) -> None:
        self.path.mkdir(mode=0o700, exist_ok=True)
        disk.write(self._secrets(name), " ".join(secret.hex() for secret in secrets).encode())
        disk.write(self._log(name), "".join(f"{line}\n" for line in lines).encode(errors="replace"))

    def has(self, name: str) -> bool:
        return self._log(name).exists()

    def lines(self, name: str) -> list[str]:
        return self._log(name).read_text(errors="replace").splitlines()

    def secrets(self, name: str) -> list[bytes]:
        path = self._secrets(name)
        return [bytes.fromhex(word) for word in path.read_text().split()] if path.exists() else []

    def remove(self, name: str) -> None:
        self._log(name).unlink(missing_ok=True)
        self._secrets(name).unlink(missing_ok=True)

    def _log(self, name: str) -> Path:
        return self.path / f"{name}.log"

    def _secrets(self, name: str) -> Path:
        return self.path / f"{name}.secrets"
