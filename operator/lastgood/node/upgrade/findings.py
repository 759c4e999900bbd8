"""What speaks against a new version on a node, and the fix for it. Pure."""

import re
from collections.abc import Collection, Iterator, Mapping
from pathlib import PurePosixPath

from lastgood.api.components import API_SERVER, COMPONENT_KINDS
from lastgood.api.config import ConfigWarning
from lastgood.api.release import minor_of, series
from lastgood.common.text import some
from lastgood.components.common.kubeadm import SYSTEM_CERTIFICATES
from lastgood.components.common.metrics import Metrics
from lastgood.manifest.difference import differences
from lastgood.manifest.effective_config import EffectiveConfig
from lastgood.manifest.overlay import Overlay, entries, render
from lastgood.manifest.pod import PROBES, Manifest
from lastgood.manifest.rebase import as_base
from lastgood.manifest.versions import (
    EMULATION_FLAG,
    UPGRADED_FROM_ANNOTATION,
    effective_minor,
    emulating,
    repository_of,
)

GATES_METRIC, DEPRECATED_METRIC = "kubernetes_feature_enabled", "apiserver_requested_deprecated_apis"

_EMULATION_FLAGS = (
    EMULATION_FLAG,
    "emulation-forward-compatible",
    "min-compatibility-version",
    "runtime-config-emulation-forward-compatible",
)
# The components' own words, which are the only place that names the setting.
_DROPPED = re.compile(
    r"unknown flag: --(?P<flag>[\w.-]*\w)"
    r"|(?:unrecognized feature gate:|cannot set feature gate) (?P<gate>\w+)"
)


def unexplained_differences(present: Manifest, rendered: Manifest, overlay: Overlay) -> list[str]:
    """Return how kubeadm's new base differs from the present one, apart from what a version brings.

    Both are compared under the overlay, since a hand edit that the spec repeats is not lost.
    """
    probes = [name for name in PROBES if name in present.container and name in rendered.container]
    old, new = (
        _without_version(render(each, overlay, PurePosixPath()), probes) for each in (present, rendered)
    )
    return differences(old, new)


def _without_version(manifest: Manifest, probes: Collection[str]) -> Manifest:
    """Return a copy without what kubeadm changes from one version to the next."""
    result = emulating(as_base(manifest), "")
    result.annotate(UPGRADED_FROM_ANNOTATION, None)
    container = result.container
    container["image"] = repository_of(result)
    container.pop("ports", None)
    for name in PROBES:
        if name not in probes:
            container.pop(name, None)
    for probe in result.http_probes:
        probe.pop("path", None)
        probe.pop("port", None)
    mounts = container.get("volumeMounts") or []
    container["volumeMounts"] = [each for each in mounts if each["mountPath"] not in SYSTEM_CERTIFICATES]
    return result


def emulation_obstacles(manifest: Manifest, metrics: Metrics | None) -> Iterator[str]:
    """Yield each setting with which Kubernetes does not support emulation. `metrics` are the server's."""
    config, name = EffectiveConfig(emulating(manifest, "").flags), manifest.program.name
    yield from (f"{name} has its own --{flag}" for flag in _EMULATION_FLAGS if flag in config.flags)
    if apis := [key for key in _turned_on(config, "runtime-config") if key == "api/all" or "alpha" in key]:
        yield f"{name} serves alpha APIs ({some(apis)})"
    gates = [gate.removeprefix("kube:") for gate in _turned_on(config, "feature-gates")]
    if gates and metrics is None:
        yield f"the server's metrics cannot be read, so {some(gates)} of {name} may be alpha"
    elif metrics:
        samples = (each.labels for each in metrics.samples if each.name == GATES_METRIC)
        alpha = {"AllAlpha", *(labels.get("name") for labels in samples if labels.get("stage") == "ALPHA")}
        if found := [gate for gate in gates if gate in alpha]:
            yield f"{name} has alpha feature gates on ({some(found)})"


def _turned_on(config: EffectiveConfig, flag: str) -> list[str]:
    values = {key: item.partition("=")[2] for key, item in entries(config.flags.get(flag, [])).items()}
    return [key for key, value in values.items() if value.strip().lower() not in ("false", "f", "0")]


def skew_problems(manifests: Mapping[str, Manifest]) -> Iterator[str]:
    """Yield each component that would be newer than the server, which the admin's own emulation can cause."""
    server = effective_minor(manifests[API_SERVER.name])
    for name, manifest in manifests.items():
        if server and (own := effective_minor(manifest)) and own > server:
            yield (
                f"{name} would behave as {series(own)}, and kube-apiserver as {series(server)}. It must "
                f"not be newer than the server: give both the same --{EMULATION_FLAG}, or neither"
            )


def removed_apis(metrics: Metrics | None, minor: int) -> Iterator[ConfigWarning]:
    """Yield a warning for each API that clients have used, and that this minor version no longer serves."""
    if metrics is None:
        yield ConfigWarning(
            reason="NotInspected",
            message=f"a server's metrics cannot be read. Clients may use APIs that {series(minor)} removes",
        )
        return
    used = (each.labels for each in metrics.of(DEPRECATED_METRIC))
    removed = (
        labels for labels in used if (minor_of(labels.get("removed_release", "")) or minor + 1) <= minor
    )
    for api in sorted(
        {"/".join(filter(None, map(each.get, ("group", "version", "resource")))) for each in removed}
    ):
        yield ConfigWarning(
            reason="RemovedAPIInUse",
            message=f"clients have used {api}, which {series(minor)} no longer serves. Move them to a later "
            "version before you finalize: the audit log marks their requests with k8s.io/deprecated",
        )


def fix_for(error: str, component: str, overlay: Overlay) -> str:
    """Return where to remove a flag or feature gate that a pre-flight has refused, or an empty string."""
    if not (found := _DROPPED.search(error)):
        return ""
    if flag := found["flag"]:
        what, is_in_spec = f"the flag {flag}", flag in overlay.flags
    else:
        gates = {gate.removeprefix("kube:") for gate in entries(overlay.flags.get("feature-gates", []))}
        what, is_in_spec = f"the feature gate {found['gate']}", found["gate"] in gates
    if is_in_spec:
        return f"Remove {what} from the {COMPONENT_KINDS[component].config.__name__}"
    return f"Remove {what} from the ConfigMap kube-system/kubeadm-config, or from your patches"
