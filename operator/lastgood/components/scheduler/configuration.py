"""What kube-scheduler's KubeSchedulerConfiguration says, where --config names one. Pure."""

from collections.abc import Iterator

from lastgood.checks.lease import Election
from lastgood.components.common.documents import field_of, parse_file
from lastgood.components.elected.election import election_of
from lastgood.components.elected.inputs import ElectedInputs, named_by_flags
from lastgood.components.scheduler.program import KUBE_SCHEDULER
from lastgood.manifest.effective_config import EffectiveConfig
from lastgood.manifest.file_reference import FileReference, ReadFile

DEFAULT_PROFILE = "default-scheduler"


def setting(config: EffectiveConfig, *names: str) -> object:
    return field_of(parse_file(config.file("config")), *names)


def election(config: EffectiveConfig) -> Election | None:
    return election_of(config, KUBE_SCHEDULER.name, setting(config, "leaderElection"))


def profiles(config: EffectiveConfig) -> list[str]:
    """Return the scheduler names that it serves."""
    given = setting(config, "profiles")
    names = (field_of(each, "schedulerName") for each in (given if isinstance(given, list) else []))
    return [str(name or DEFAULT_PROFILE) for name in names] or [DEFAULT_PROFILE]


class SchedulerInputs(ElectedInputs):
    def kubeconfig(self, config: EffectiveConfig, read: ReadFile) -> FileReference | None:
        for file in named_by_flags(config, ["config"]):  # with a file, --kubeconfig is ignored
            path = field_of(parse_file(read(file.path)), "clientConnection", "kubeconfig")
            return next(iter(file.naming(path)), None)
        return super().kubeconfig(config, read)

    def references(self, config: EffectiveConfig, read: ReadFile) -> Iterator[FileReference]:
        for file in named_by_flags(config, ["config"]):
            yield file
            yield from _named_by_extenders(file, read)
        yield from super().references(config, read)


def _named_by_extenders(file: FileReference, read: ReadFile) -> Iterator[FileReference]:
    extenders = field_of(parse_file(read(file.path)), "extenders")
    for extender in extenders if isinstance(extenders, list) else []:
        for part in ("ca", "cert", "key"):
            if not field_of(extender, "tlsConfig", f"{part}Data"):
                yield from file.naming(field_of(extender, "tlsConfig", f"{part}File"))
