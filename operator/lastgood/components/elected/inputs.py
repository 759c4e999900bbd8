"""Lists the files that either component needs. See `Inputs` in `base.py`."""

import posixpath
from collections.abc import Iterable, Iterator

from lastgood.components.common.kubeconfig import named_in_kubeconfig
from lastgood.manifest.effective_config import EffectiveConfig
from lastgood.manifest.file_reference import FileReference, ReadFile

_SERVING_FILES = ("client-ca-file", "requestheader-client-ca-file", "tls-cert-file", "tls-private-key-file")
_SERVING_KUBECONFIGS = ("authentication-kubeconfig", "authorization-kubeconfig")


class ElectedInputs:
    """The files of the port that both serve. A component adds its own."""

    def kubeconfig(self, config: EffectiveConfig, read: ReadFile) -> FileReference | None:
        """Return the kubeconfig with which it does its work."""
        return next(named_by_flags(config, ["kubeconfig"]), None)

    def references(self, config: EffectiveConfig, read: ReadFile) -> Iterator[FileReference]:
        yield from named_by_flags(config, _SERVING_FILES)
        for pair in config.flags.get("tls-sni-cert-key", []):  # certificate,key:names
            for path in pair.partition(":")[0].split(","):
                yield FileReference("tls-sni-cert-key", posixpath.join("/", path.strip()))
        for file in filter(
            None, (self.kubeconfig(config, read), *named_by_flags(config, _SERVING_KUBECONFIGS))
        ):
            yield file
            yield from named_in_kubeconfig(file, read)

    def sockets(self, config: EffectiveConfig, read: ReadFile) -> list[str]:
        return []


def named_by_flags(config: EffectiveConfig, flags: Iterable[str]) -> Iterator[FileReference]:
    # The working directory is the root.
    return (FileReference(flag, posixpath.join("/", path)) for flag in flags if (path := config.value(flag)))
