"""The fields of a pod that lastgood reads. One slip of indentation in a hand edit can break any of them."""

from pydantic import ConfigDict, JsonValue

from lastgood.api.base import Model


class _Part(Model):
    model_config = ConfigDict(extra="allow", strict=True, validate_by_name=False)
    __pydantic_extra__: dict[str, JsonValue]


class _Named(_Part):
    name: str


class _Variable(_Named):
    value: str | None = None


class _Mount(_Named):
    mount_path: str
    sub_path: str = ""


class _HostPath(_Part):
    path: str


class _Volume(_Named):
    host_path: _HostPath = _HostPath(path="")


class _Get(_Part):
    host: str = ""
    path: str = ""


class _Probe(_Part):
    http_get: _Get | None = None


class _Resources(_Part):
    requests: dict[str, JsonValue] | None = None
    limits: dict[str, JsonValue] | None = None


class _Container(_Named):
    command: list[str] | None = None
    args: list[str] | None = None
    env: list[_Variable] | None = None
    ports: list[_Part] | None = None
    resources: _Resources | None = None
    volume_mounts: list[_Mount] | None = None
    startup_probe: _Probe | None = None
    liveness_probe: _Probe | None = None
    readiness_probe: _Probe | None = None


class _Metadata(_Named):
    annotations: dict[str, str] | None = None


class _Spec(_Part):
    containers: list[_Container]
    init_containers: list[_Container] | None = None
    volumes: list[_Volume] | None = None


class PodSchema(_Part):
    metadata: _Metadata
    spec: _Spec
