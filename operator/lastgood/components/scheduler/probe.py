"""Asks the API about kube-scheduler: which of its profiles are in use, and whether each binds a pod."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial

from lastgood.common.result import OK, Result, failed
from lastgood.common.text import some
from lastgood.components.elected.api import METADATA_ONLY, Api, Unreadable
from lastgood.components.elected.inspection import rejected_credentials
from lastgood.components.elected.probe import ElectedProbe
from lastgood.components.elected.work import PODS, Objects, WorkCheck
from lastgood.components.scheduler import configuration
from lastgood.components.scheduler.configuration import DEFAULT_PROFILE, SchedulerInputs
from lastgood.manifest.change import Change
from lastgood.manifest.risk import Risk

_BINDING = {"verb": "create", "resource": "pods", "subresource": "binding"}


class SchedulerProbe(ElectedProbe):
    def checks(self, api: Api) -> Sequence[WorkCheck]:
        names = api.credentials.scheduler_names
        with suppress(Unreadable):  # then every profile counts as in use
            names = [name for name in names if _is_in_use(name, api)]
        return [
            WorkCheck(
                f"a pod of {name} is bound",
                "pods-not-bound",
                partial(_create_pod, name),
                _is_bound,
                is_new=name in api.credentials.new_scheduler_names,
            )
            for name in names
        ]

    def collections(self) -> Sequence[str]:
        return [PODS]

    def risks(self, change: Change, api: Api) -> Iterator[Risk]:
        election = configuration.election(change.candidate)
        yield from rejected_credentials(change, SchedulerInputs(), election, _BINDING, api)
        kept = configuration.profiles(change.candidate)
        dropped = (name for name in configuration.profiles(change.running) if name not in kept)
        if in_use := [name for name in dropped if _is_in_use(name, api)]:
            yield Risk(
                "profile-dropped",
                f"no profile would serve the scheduler name {some(in_use)}, so new pods that use it would "
                "stay Pending, with no event",
                "Keep a profile of that name in the KubeSchedulerConfiguration",
            )


def _is_in_use(name: str, api: Api) -> bool:
    if name == DEFAULT_PROFILE:
        return True
    escaped = name.replace("\\", "\\\\").replace(",", "\\,").replace("=", "\\=")
    return any(api.items("/api/v1/pods", f"spec.schedulerName={escaped}", METADATA_ONLY))


def _create_pod(scheduler_name: str, objects: Objects) -> None:
    objects.create(PODS, {"spec": objects.idle_pod() | {"schedulerName": scheduler_name}})


def _is_bound(objects: Objects) -> Result:
    pod = objects.get(PODS)
    if pod["spec"].get("nodeName"):
        return OK
    conditions = pod.get("status", {}).get("conditions") or []
    said = next((each.get("message") for each in conditions if each["type"] == "PodScheduled"), None)
    return failed(said or "the scheduler has not looked at it")
