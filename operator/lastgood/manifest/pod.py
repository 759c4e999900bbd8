"""A component's static pod manifest. Fields that lastgood does not know pass through untouched."""

import copy
import ipaddress
from pathlib import PurePosixPath
from typing import Any, Self

import yaml
from pydantic import ValidationError

from lastgood.api.args import Flags
from lastgood.common.address import Address
from lastgood.manifest import command, pod_schema, yaml_io
from lastgood.manifest.effective_config import EffectiveConfig
from lastgood.manifest.program import Program

Json = dict[str, Any]

PROBES = ("startupProbe", "livenessProbe", "readinessProbe")


class UnsupportedManifest(Exception):
    """A manifest that lastgood cannot work with. The message completes "the manifest ..."."""


def _words(container: Json) -> list[str]:
    return [str(word) for word in (container.get("command") or []) + (container.get("args") or [])]


def _first_flag(container: Json, program: Program) -> int | None:
    """Return the index of the first flag in command and args, or None if it runs another program."""
    for at, word in enumerate(_words(container)):
        if PurePosixPath(word).name == program.name and len(word.split()) == 1:
            return at + 1
    # With no command, the image's entry point is the program.
    return 0 if container.get("name") == program.name and not container.get("command") else None


def _is_routable(host: str) -> bool:
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return False
    return not (address.is_loopback or address.is_unspecified)


class Manifest:
    """A pod with one container that runs the program. Change only a `copy()`."""

    def __init__(self, document: Json, program: Program) -> None:
        self.document, self.program = document, program
        self.metadata: Json = document["metadata"]
        self.spec: Json = document["spec"]
        servers = [(c, at) for c in self.spec["containers"] if (at := _first_flag(c, program)) is not None]
        if len(servers) != 1:
            raise UnsupportedManifest(
                f"must have one container that runs {program.name} directly, not through a shell"
            )
        self.container: Json = servers[0][0]
        self._first_flag = servers[0][1]

    @classmethod
    def parse(cls, data: bytes, program: Program) -> Self:
        try:
            document = yaml_io.load(data)
            pod_schema.PodSchema.model_validate(document)
            manifest = cls(document, program)
            if not manifest.name or not manifest.spec.get("hostNetwork"):
                raise UnsupportedManifest("must be a named pod on the host network")
            if "uid" in manifest.metadata:
                raise UnsupportedManifest(
                    "sets metadata.uid, so the kubelet would not take a change as a new pod"
                )
            int(manifest.secure_port)
        except yaml.YAMLError as error:
            mark = getattr(error, "problem_mark", None)
            raise UnsupportedManifest(
                "is not valid YAML" + (f" at line {mark.line + 1}" if mark else "")
            ) from None
        except ValidationError as error:
            field = ".".join(map(str, error.errors()[0]["loc"]))
            raise UnsupportedManifest(
                "is not a well-formed pod" + (f": see {field}" if field else "")
            ) from None
        except (RecursionError, ValueError):
            raise UnsupportedManifest("is not a well-formed pod") from None
        return manifest

    def dump(self) -> bytes:
        return yaml_io.dump(self.document)

    def copy(self) -> Self:
        return type(self)(copy.deepcopy(self.document), self.program)

    @property
    def name(self) -> str:
        return str(self.metadata["name"])

    @property
    def image(self) -> str:
        return str(self.container.get("image", ""))

    @property
    def runs_as_root(self) -> bool:
        """Return whether the server runs as root. The container's runAsUser overrides the pod's."""
        contexts = (part.get("securityContext") for part in (self.container, self.spec))
        users = (context.get("runAsUser") for context in contexts if isinstance(context, dict))
        return next((user for user in users if user is not None), 0) == 0

    @property
    def annotations(self) -> dict[str, str]:
        return dict(self.metadata.get("annotations") or {})

    def annotate(self, key: str, value: str | None) -> None:
        """Set an annotation, or with None remove it."""
        annotations = self.annotations | {key: value}
        put(self.metadata, "annotations", {k: v for k, v in annotations.items() if v is not None})

    @property
    def written_flags(self) -> Flags:
        """Return the flags as written in the file, before the kubelet expands `$(NAME)`."""
        return command.parse(_words(self.container)[self._first_flag :])

    @property
    def flags(self) -> Flags:
        """Return the flags as the server receives them, with `$(NAME)` expanded."""
        env = {e["name"]: e["value"] or "" for e in self.container.get("env") or [] if "value" in e}
        return {name: [command.expand(v, env) for v in values] for name, values in self.written_flags.items()}

    def value(self, flag: str, default: str = "") -> str:
        return EffectiveConfig(self.flags).value(flag, default)

    def set_flags(self, changes: Flags) -> None:
        """Set flags to these values.

        An empty list removes a flag. Escape users' text before passing it here.
        """
        if not changes:
            return
        words = _words(self.container)
        words[self._first_flag :] = command.change(words[self._first_flag :], changes)
        in_command = len(self.container.get("command") or [])
        split = (
            min(in_command, self._first_flag) if self.container.get("args") or not in_command else len(words)
        )
        put(self.container, "command", words[:split])
        put(self.container, "args", words[split:])

    @property
    def bind_address(self) -> str:
        return self.value("bind-address", "0.0.0.0")

    @property
    def http_probes(self) -> list[Json]:
        return [get for probe in PROBES if (get := (self.container.get(probe) or {}).get("httpGet"))]

    @property
    def secure_port(self) -> str:
        """Return the port as it is written, which need not be a number."""
        return self.value("secure-port", str(self.program.default_port))

    @property
    def address(self) -> Address:
        """Return where the kubelet and other clients expect the server."""
        probed = [probe.get("host", "") for probe in self.http_probes]
        hosts = [*probed, self.value("advertise-address"), self.bind_address]
        return Address(next(filter(_is_routable, hosts), "127.0.0.1"), int(self.secure_port))

    def mounts(self) -> dict[str, str]:
        """Return the host path of each hostPath mount, by its path in the container."""
        paths = {v["name"]: v["hostPath"]["path"] for v in self.spec.get("volumes") or [] if "hostPath" in v}
        return {
            mount["mountPath"]: str(PurePosixPath(paths[mount["name"]], mount.get("subPath", "")))
            for mount in self.container.get("volumeMounts") or []
            if mount["name"] in paths
        }

    def node_path(self, path: str) -> str | None:
        """Return the host path behind a path in the container, or None if no hostPath mount covers it."""
        inside, mounts = PurePosixPath(path), self.mounts()
        if not (covering := [mount for mount in mounts if inside.is_relative_to(mount)]):
            return None
        innermost = max(covering, key=len)
        return str(mounts[innermost] / inside.relative_to(innermost))

    def mount(self, name: str, source: Json, path: str, *, read_only: bool) -> None:
        """Add a hostPath volume, in place of whatever is mounted at `path`."""
        mounts = self.container.get("volumeMounts") or []
        others = [m for m in mounts if PurePosixPath(m["mountPath"]) != PurePosixPath(path)]
        self.container["volumeMounts"] = [*others, {"name": name, "mountPath": path, "readOnly": read_only}]
        volumes = [volume for volume in self.spec.get("volumes") or [] if volume["name"] != name]
        self.spec["volumes"] = [*volumes, {"name": name, "hostPath": source}]


def put(parent: Json, key: str, value: object) -> None:
    """Set a field, or leave it out if it would be empty."""
    if value:
        parent[key] = value
    else:
        parent.pop(key, None)
