"""Lists the files that kube-controller-manager needs. It opens most of them only once it leads."""

from collections.abc import Iterator

from lastgood.components.controller_manager import signers
from lastgood.components.elected.inputs import ElectedInputs, named_by_flags
from lastgood.manifest.effective_config import EffectiveConfig
from lastgood.manifest.file_reference import FileReference, ReadFile

LEADERS_FILES = (
    "root-ca-file",
    "service-account-private-key-file",
    "pv-recycler-pod-template-filepath-hostpath",
    "pv-recycler-pod-template-filepath-nfs",
    *signers.FILE_FLAGS,
)


class ControllerManagerInputs(ElectedInputs):
    def references(self, config: EffectiveConfig, read: ReadFile) -> Iterator[FileReference]:
        yield from super().references(config, read)
        yield from named_by_flags(config, LEADERS_FILES)
