"""Running pods that violate a stricter Pod Security default.

The running server is the judge: it names the violations when a dry run labels a namespace with the new level.
"""

import posixpath
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from lastgood.api.config import ConfigWarning
from lastgood.common.text import some
from lastgood.components.apiserver.reader import METADATA_ONLY, ServerReader
from lastgood.components.common.documents import field_of, parse_file
from lastgood.manifest.change import Change
from lastgood.manifest.effective_config import EffectiveConfig
from lastgood.manifest.file_reference import ReadFile

_FLAG = "admission-control-config-file"
_LEVEL, _VERSION = "pod-security.kubernetes.io/enforce", "pod-security.kubernetes.io/enforce-version"
_LEVELS = ("privileged", "baseline", "restricted")
_VIOLATION = "violate the new PodSecurity enforce level"
_MOST_NAMESPACES = 100


class Defaults(NamedTuple):
    level: str = "privileged"
    version: str = "latest"
    exempt: tuple[str, ...] = ()

    def labels_for(self, namespace: str, labels: Mapping[str, str]) -> dict[str, str]:
        """Return the labels that say what is enforced in a namespace."""
        level = "privileged" if namespace in self.exempt else labels.get(_LEVEL, self.level)
        return {_LEVEL: level, _VERSION: labels.get(_VERSION, self.version)}


def violations(change: Change, server: ServerReader) -> Iterator[ConfigWarning]:
    """Yield a warning that names the namespaces whose pods could not be created again."""
    old = defaults_of(change.running, change.read_running)
    new = defaults_of(change.candidate, change.read_candidate)
    if old == new:
        return
    stricter = {}
    for item in server.items("/api/v1/namespaces", METADATA_ONLY):
        name, labels = item["metadata"]["name"], item["metadata"].get("labels", {})
        if _may_be_stricter(old.labels_for(name, labels), wanted := new.labels_for(name, labels)):
            stricter[name] = wanted
    if exempt := [name for name in stricter if name in old.exempt]:
        server.gaps.append(f"the pods in {some(exempt)} (the running server exempts them from Pod Security)")
    names = [name for name in stricter if name not in exempt]
    if len(names) > _MOST_NAMESPACES:
        server.gaps.append(f"Pod Security in the namespaces after the first {_MOST_NAMESPACES}")
    if violating := [name for name in names[:_MOST_NAMESPACES] if _violates(server, name, stricter[name])]:
        yield ConfigWarning(
            reason="PodsViolatePodSecurity",
            message=f"pods in the namespaces {some(violating)} violate the Pod Security defaults of "
            f"--{_FLAG}. They keep running, but their replacements are refused. Fix them, or set the label "
            f"{_LEVEL} on their namespaces. The check PodsRefused stops the change if it tries one of them",
        )


def defaults_of(config: EffectiveConfig, read: ReadFile) -> Defaults:
    plugins = field_of(parse_file(config.file(_FLAG)), "plugins")
    entries = plugins if isinstance(plugins, list) else []
    entry = next((each for each in entries if field_of(each, "name") == "PodSecurity"), None)
    settings = field_of(entry, "configuration")
    if settings is None and (path := field_of(entry, "path")):
        settings = parse_file(read(posixpath.join(posixpath.dirname(config.value(_FLAG)), str(path))))
    exempt = field_of(settings, "exemptions", "namespaces")
    return Defaults(
        str(field_of(settings, "defaults", "enforce") or "privileged"),
        str(field_of(settings, "defaults", "enforce-version") or "latest"),
        tuple(map(str, exempt)) if isinstance(exempt, list) else (),
    )


def _may_be_stricter(old: Mapping[str, str], new: Mapping[str, str]) -> bool:
    if old == new or old[_LEVEL] not in _LEVELS or new[_LEVEL] not in _LEVELS[1:]:
        return False
    if old[_LEVEL] == new[_LEVEL]:
        return old[_VERSION] != "latest"
    return _LEVELS.index(new[_LEVEL]) > _LEVELS.index(old[_LEVEL])


def _violates(server: ServerReader, namespace: str, labels: Mapping[str, str]) -> bool:
    reply = server.request(
        f"/api/v1/namespaces/{namespace}?dryRun=All", "PATCH", {"metadata": {"labels": labels}}
    )
    if not reply.ok:
        server.note_gap("Pod Security in some namespaces", reply)
    return any(_VIOLATION in warning for warning in reply.warnings)
