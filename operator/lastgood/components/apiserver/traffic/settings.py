"""Finds the settings of authentication, authorization and admission that a change touches. Pure."""

import posixpath
from collections import defaultdict
from collections.abc import Mapping

from lastgood.api.settings import FILES_MOUNT
from lastgood.checks.traffic import AccessChange, Stage
from lastgood.components.apiserver.references import references
from lastgood.manifest.effective_config import EffectiveConfig
from lastgood.manifest.pod import Manifest

# The beginnings of the flags' names.
_FLAGS = {
    Stage.AUTHENTICATION: (
        "anonymous-auth",
        "api-audiences",
        "authentication-",
        "client-ca-file",
        "enable-bootstrap-token-auth",
        "oidc-",
        "requestheader-",
        "service-account-issuer",
        "service-account-key-file",
        "service-account-lookup",
        "token-auth-file",
    ),
    Stage.AUTHORIZATION: ("authorization-",),
    Stage.ADMISSION: ("admission-control", "disable-admission-plugins", "enable-admission-plugins"),
}


def access_change(
    old: Manifest, old_files: Mapping[str, bytes], new: Manifest, new_files: Mapping[str, bytes]
) -> AccessChange | None:
    """Return the flags about access that differ in their values or their files, or None if none does."""
    before, after = _settings(old, old_files), _settings(new, new_files)
    changed = {
        f"--{flag}": stage
        for stage, beginnings in _FLAGS.items()
        for flag in sorted({*before, *after})
        if flag.startswith(beginnings) and before.get(flag) != after.get(flag)
    }
    return AccessChange(min(changed.values()), list(changed)) if changed else None


def _settings(server: Manifest, files: Mapping[str, bytes]) -> dict[str, list[object]]:
    """Return each flag's values, and every file that it leads to.

    A file of the revision is given by its content. One of the node is given by its path there, since both
    servers would read the same from it.
    """

    def read(path: str) -> bytes | None:
        return files.get(posixpath.normpath(path).removeprefix(f"{FILES_MOUNT}/"))

    settings: dict[str, list[object]] = defaultdict(
        list, {flag: [*values] for flag, values in server.flags.items()}
    )
    for file in references(EffectiveConfig(server.flags), read):
        path = posixpath.normpath(file.path)
        if path == FILES_MOUNT or path.startswith(f"{FILES_MOUNT}/"):
            inside = {
                name: data for name, data in files.items() if f"{FILES_MOUNT}/{name}/".startswith(f"{path}/")
            }
            settings[file.flag].append(inside)
        else:
            settings[file.flag].append(server.node_path(path))
    return settings
