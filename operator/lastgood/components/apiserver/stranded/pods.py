"""Running pods that need something which the candidate no longer gives."""

from collections.abc import Iterator

from lastgood.api.config import ConfigWarning
from lastgood.common.text import few
from lastgood.components.apiserver.reader import ServerReader, name_of
from lastgood.manifest.change import Change
from lastgood.manifest.effective_config import EffectiveConfig
from lastgood.manifest.pod import Json
from lastgood.manifest.risk import Risk


def privileged(change: Change, server: ServerReader) -> Iterator[Risk]:
    """Yield a risk if pods are privileged, and the server would no longer take such pods as valid."""
    before, after = (
        each.is_on("allow-privileged", default=False) for each in (change.running, change.candidate)
    )
    if after or not before:
        return
    if names := [name_of(pod) for pod in _unfinished_pods(server) if _is_privileged(pod)]:
        yield Risk(
            "privileged-pods",
            f"without --allow-privileged=true, the privileged pods {few(names)} would be disallowed by "
            "cluster policy, so they could not be updated or replaced",
            "Keep the flag, and forbid privileged pods by namespace with Pod Security",
        )


def token_audiences(change: Change, server: ServerReader) -> Iterator[ConfigWarning]:
    """Yield a warning if pods ask for tokens of an audience that the server would no longer accept.

    Such a token may be meant for another service, which is not affected if it reviews with its own audience.
    """
    if not (lost := _audiences(change.running) - _audiences(change.candidate)):
        return
    stranded = {name_of(pod): used for pod in _unfinished_pods(server) if (used := lost & _requested(pod))}
    if stranded:
        audiences = few(sorted(set().union(*stranded.values())))
        yield ConfigWarning(
            reason="TokenAudienceInUse",
            message=f"the pods {few(list(stranded))} mount tokens for the audience {audiences}, which this "
            "change stops the server from accepting. If they call kube-apiserver, keep it in api-audiences",
        )


def _unfinished_pods(server: ServerReader) -> Iterator[Json]:
    # With a field selector, the server would read on until it has filled a page.
    return (
        pod
        for pod in server.items("/api/v1/pods")
        if pod["status"].get("phase") not in ("Succeeded", "Failed")
    )


def _is_privileged(pod: Json) -> bool:
    containers = [*pod["spec"]["containers"], *pod["spec"].get("initContainers", [])]
    return any(each.get("securityContext", {}).get("privileged") for each in containers)


def _audiences(config: EffectiveConfig) -> set[str]:
    return set(config.items("api-audiences") or config.flags.get("service-account-issuer", []))


def _requested(pod: Json) -> set[str]:
    return {
        source.get("serviceAccountToken", {}).get("audience", "")
        for volume in pod["spec"].get("volumes", [])
        for source in volume.get("projected", {}).get("sources") or []
    }
