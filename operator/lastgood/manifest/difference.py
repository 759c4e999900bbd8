"""Describes how two manifests differ. It never shows the value of a variable, or the password in a URL."""

from collections.abc import Iterator, Mapping

from lastgood.manifest.identity import canonical, retyped_volumes
from lastgood.manifest.pod import Json, Manifest
from lastgood.manifest.redact import without_users


def differences(old: Manifest, new: Manifest) -> list[str]:
    types = (f"changed the type of the volume {name}" for name in retyped_volumes(old, new))
    return [*map(without_users, _compared(_parts(canonical(old)), _parts(canonical(new)))), *types]


def _compared(old: Mapping[str, object], new: Mapping[str, object]) -> Iterator[str]:
    for name in sorted(old.keys() | new.keys()):
        before, after = old.get(name), new.get(name)
        shows_value = name.startswith("--") or name == "image"
        if name not in old:
            yield f"added {name}={after}" if shows_value else f"added {name}"
        elif name not in new:
            yield f"removed {name}"
        elif before != after:
            yield f"changed {name} from {before} to {after}" if shows_value else f"changed {name}"


def _parts(essential: Json) -> Json:
    """Return a canonical manifest as a flat dict, keyed by readable names such as `--flag` and `env NAME`."""
    server, pod = dict(essential["server"]), essential["pod"]
    parts: Json = {f"--{name}": ",".join(values) for name, values in server.pop("flags").items()}
    parts |= {f"env {name}": value for name, value in server.pop("env").items()}
    parts |= {f"mount {path}": value for path, value in server.pop("volumeMounts").items()}
    parts |= {
        f"{part}.{name}": value for part in ("metadata", "spec") for name, value in pod[part].items() if value
    }
    return parts | server
