"""Clients and admission rules that depend on a version which --runtime-config turns off.

A type that loses its last version while it has objects is left to the check `TypeNotServed`.
"""

from collections.abc import Collection, Iterator

from lastgood.api.config import ConfigWarning
from lastgood.common.text import few
from lastgood.components.apiserver.metric_names import REQUESTS
from lastgood.components.apiserver.reader import METADATA_ONLY, ServerReader, name_of
from lastgood.components.apiserver.stranded.runtime_config import TypeVersion, is_turned_off, switches_of
from lastgood.manifest.change import Change
from lastgood.manifest.pod import Json
from lastgood.manifest.risk import Risk

_ADMISSION = "/apis/admissionregistration.k8s.io/v1"
_RULE_HOLDERS = {
    "ValidatingWebhookConfiguration": "validatingwebhookconfigurations",
    "MutatingWebhookConfiguration": "mutatingwebhookconfigurations",
    "ValidatingAdmissionPolicy": "validatingadmissionpolicies",
}
_WRITES = ("POST", "PUT", "PATCH", "APPLY")


def lost_versions(change: Change, server: ServerReader) -> Iterator[Risk | ConfigWarning]:
    old, new = switches_of(change.running), switches_of(change.candidate)
    if old == new:
        return
    served = _built_in_types(server)
    lost = [each for each in served if is_turned_off(each, old, new)]
    remaining = {(each.group, each.plural) for each in served if each not in lost}
    replaced = [each for each in lost if (each.group, each.plural) in remaining]
    for each in replaced:
        preferred = next(
            other for other in served if (other.group, other.plural) == (each.group, each.plural)
        )
        yield from _clients(server, each, preferred)
    if written := [str(each) for each in lost if each not in replaced and _is_written(server, each)]:
        yield ConfigWarning(
            reason="VersionInUse",
            message=f"clients have written {few(written)}, which --runtime-config turns off. If they still "
            "do, they get 404 Not Found: keep it on",
        )
    if replaced:
        yield from _admission_rules(server, replaced)


def _built_in_types(server: ServerReader) -> list[TypeVersion]:
    """Return the types that the flag applies to, each in its preferred version first."""
    built_in = {
        (each["spec"].get("group"), each["spec"]["version"])
        for each in server.items(
            "/apis/apiregistration.k8s.io/v1/apiservices",
            labelSelector="kube-aggregator.kubernetes.io/automanaged=onstart",
        )
    }
    return [
        TypeVersion(version.group, version.version, resource.plural)
        for version in server.discovery()
        if (version.group, version.version) in built_in
        for resource in version.resources
    ]


def _clients(
    server: ServerReader, lost: TypeVersion, preferred: TypeVersion
) -> Iterator[Risk | ConfigWarning]:
    """Yield a finding if something uses this version of a type that is still served in another."""
    # A list in any other version would count as a client's use of it at the next inspection.
    objects, is_preferred = list(server.items(f"/apis/{preferred}", METADATA_ONLY)), lost == preferred
    said = f"--runtime-config would turn off {lost}"
    if is_preferred and lost.stage == "ga" and objects:
        names = few([name_of(each) for each in objects])
        reason = f"{said}, in which the controllers read {names}, so nothing would act on those objects"
        yield Risk("version-in-use", reason, "Keep that version until nothing uses it")
    # The garbage collector and lastgood's checks read every type in its preferred version.
    elif not is_preferred and _verbs(server, lost):
        reason = f"{said}, which clients have used since the server started. They would get 404 Not Found"
        yield Risk("version-in-use", reason, "Keep that version until nothing uses it")
    elif written := [name_of(each) for each in objects if _was_written_in(each, lost)]:
        yield ConfigWarning(
            reason="VersionInUse",
            message=f"clients have written {few(written)} as {lost}, which --runtime-config turns off. "
            "Move their manifests to a version that is still served",
        )


def _verbs(server: ServerReader, lost: TypeVersion) -> set[str]:
    """Return the verbs of the requests that have succeeded."""
    labels = {"group": lost.group, "version": lost.version, "resource": lost.plural, "dry_run": ""}
    samples = server.counters(REQUESTS, **labels) or []
    return {each.labels["verb"] for each in samples if each.labels["code"].startswith("2")}


def _is_written(server: ServerReader, lost: TypeVersion) -> bool:
    return not _verbs(server, lost).isdisjoint(_WRITES)


def _was_written_in(item: Json, lost: TypeVersion) -> bool:
    managers = item["metadata"].get("managedFields") or []
    return any(each.get("apiVersion") == f"{lost.group}/{lost.version}" for each in managers)


def _admission_rules(server: ServerReader, replaced: Collection[TypeVersion]) -> Iterator[ConfigWarning]:
    """Yield a warning if a webhook or policy matches a type only through versions that go."""
    bypassed = [
        f"{kind} {name_of(item)}"
        for kind, plural in _RULE_HOLDERS.items()
        for item in server.items(f"{_ADMISSION}/{plural}")
        if any(_loses_type(rules, replaced) for rules in _rule_lists(item))
    ]
    if bypassed:
        yield ConfigWarning(
            reason="AdmissionRuleBypassed",
            message=f"the rules of {few(bypassed)} name only versions that --runtime-config turns off, so "
            "requests in other versions pass unchecked. Add those versions to their apiVersions",
        )


def _rule_lists(item: Json) -> list[list[Json]]:
    of_policy = item.get("spec", {}).get("matchConstraints", {}).get("resourceRules") or []
    return [of_policy, *(webhook.get("rules") or [] for webhook in item.get("webhooks") or [])]


def _loses_type(rules: list[Json], replaced: Collection[TypeVersion]) -> bool:
    for lost in replaced:
        named = {
            lost._replace(version=version)
            for rule in rules
            if {lost.group, "*"} & set(rule["apiGroups"])
            and {lost.plural, "*", "*/*"} & set(rule["resources"])
            for version in rule["apiVersions"]
        }
        if named and named.issubset(replaced):
            return True
    return False
