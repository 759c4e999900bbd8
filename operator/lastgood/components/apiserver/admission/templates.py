"""Whether the cluster's own pod templates still become the same pods, and pods that can run."""

from collections import defaultdict
from collections.abc import Sequence
from http import HTTPStatus
from typing import NamedTuple

from lastgood.checks.admission import AdmittedTemplate, Workload
from lastgood.checks.results import RegressionKind
from lastgood.checks.session import CheckSession
from lastgood.common.text import some
from lastgood.components.apiserver.admission import workloads
from lastgood.components.apiserver.admission.dry_runs import DryRun, Template, dry_run, read_templates
from lastgood.components.apiserver.admission.findings import Findings
from lastgood.components.apiserver.admission.outline import Outline, describe, differing, has_token, outline
from lastgood.components.apiserver.admission.reading import get, items, list_metadata
from lastgood.components.apiserver.admission.scheduling import Node, needs_of, new_obstacle
from lastgood.manifest.pod import Json

LOCKED_OUT = "Without its own pods, lastgood could not undo this change"

_MOST_LISTED = 500  # of each kind
_NODES_PER_PAGE, _MOST_PAGES = 250, 20
_MOST_WARNINGS = 5


class ChangedPod(NamedTuple):
    """A pod that both servers admit, but not alike."""

    template: Template
    before: AdmittedTemplate
    pod: Json
    old: Outline
    new: Outline

    @property
    def workload(self) -> Workload:
        return self.template.workload


def survey(session: CheckSession, findings: Findings) -> list[AdmittedTemplate]:
    """Return what the old server makes of the chosen templates, and note those that it refuses."""
    found = _list_workloads(session, findings)
    chosen = workloads.choose(found, session.credentials.namespace)
    if left_out := len(set(found) - set(chosen)):
        findings.not_run(f"trying the pod templates of {left_out} more workloads", "only a sample is tried")
    templates, failures = read_templates(session, chosen)
    for workload, failure in failures.items():
        if failure.status != HTTPStatus.NOT_FOUND:
            findings.not_run(_check(workload), f"it could not be read from the old server: {failure}")
    admitted = []
    for run in dry_run(session, templates):
        workload, version, sent = run.template
        if not run.reply.ok:
            findings.not_run(_check(workload), f"it failed on the old server already: {run.error}")
            continue
        pod = run.reply.json()
        mutations = differing(outline(sent, sent), outline(pod, sent))
        admitted.append(
            AdmittedTemplate(workload=workload, version=version, needs=needs_of(pod), mutations=mutations)
        )
    return admitted


def compare(
    session: CheckSession, baseline: Sequence[AdmittedTemplate], findings: Findings
) -> list[ChangedPod]:
    """Try the templates that the old server admitted, and return the pods that come out differently."""
    before = {each.workload: each for each in baseline}
    templates, failures = read_templates(session, list(before))
    for workload in before:
        why = (
            f"it could not be read from the new server: {failures[workload]}" if workload in failures else ""
        )
        findings.not_run(_check(workload), why or "the workload or its namespace was edited meanwhile")
    unedited = [template for template in templates if template.version == before[template.workload].version]
    refused, changed = [], []
    for run in dry_run(session, unedited, 2 * session.deadline_seconds):
        workload = run.template.workload
        if run.is_inconclusive:
            findings.not_run(_check(workload), f"the new server neither admitted nor refused it: {run.error}")
            continue
        findings.ran(_check(workload))
        if not run.reply.ok:
            refused.append(run)
        elif pod := _changed(run, before[workload]):
            changed.append(pod)
    own = workloads.own_workloads(session.credentials.namespace)
    _report_obstacles(_obstacles(session, changed, findings), own, findings)
    _report_refusals(refused, own, findings)
    _warn_of_changes(session, changed, findings)
    return changed


def _check(workload: Workload) -> str:
    return f"creating a pod of {workload} as a dry run"


def _list_workloads(session: CheckSession, findings: Findings) -> list[Workload]:
    # kube-system has lists of its own, since a large cluster's first page may end before it.
    lists = [(name, namespace) for namespace in (workloads.SYSTEM, "") for name in workloads.KINDS]
    replies = session.request_all(
        list_metadata(workloads.KINDS[name].path(namespace), _MOST_LISTED) for name, namespace in lists
    )
    found = []
    for (name, _), reply in zip(lists, replies, strict=True):
        if not reply.ok and reply.status != HTTPStatus.NOT_FOUND:
            findings.not_run(f"trying the pod templates of {name}s", f"they could not be listed: {reply}")
        for metadata in (item["metadata"] for item in items(reply)):
            found.append(Workload(kind=name, namespace=metadata["namespace"], name=metadata["name"]))
    return found


def _changed(run: DryRun, before: AdmittedTemplate) -> ChangedPod | None:
    sent, pod = run.template.pod, run.reply.json()
    old, new = outline(sent, sent) | before.mutations, outline(pod, sent)
    if differing(old, new) or needs_of(pod) != before.needs:
        return ChangedPod(run.template, before, pod, old, new)
    return None


def _obstacles(
    session: CheckSession, changed: Sequence[ChangedPod], findings: Findings
) -> dict[Workload, str]:
    """Return what keeps each pod from running that could run before, as words that lead up to its name."""
    moved = [each for each in changed if needs_of(each.pod) != each.before.needs]
    nodes = _read_nodes(session) if moved else []
    if nodes is None:
        findings.not_run("comparing the nodes that pods can run on", "not all nodes could be listed")
    found = {}
    for each in changed:
        needs_each = each.workload.kind == "DaemonSet"
        if has_token(each.old) and not has_token(each.new):
            found[each.workload] = "no service account token would be given to"
        elif each in moved and (
            obstacle := new_obstacle(
                each.before.needs, needs_of(each.pod), nodes or [], needs_each=needs_each
            )
        ):
            found[each.workload] = f"{obstacle} would leave no node for"
    return found


def _read_nodes(session: CheckSession) -> list[Node] | None:
    """Return every node, or None if some could not be read."""
    nodes: list[Node] = []
    position = ""
    for _ in range(_MOST_PAGES):
        reply = session.request(get("/api/v1/nodes", limit=_NODES_PER_PAGE, **{"continue": position}))
        if not (page := reply.json()) or not reply.ok:
            break
        nodes += map(Node.of, page.get("items") or [])
        if not (position := page["metadata"].get("continue", "")):
            return nodes
    return None


def _report_obstacles(obstacles: dict[Workload, str], own: Sequence[Workload], findings: Findings) -> None:
    for obstacle in dict.fromkeys(obstacles.values()):
        affected = [workload for workload in obstacles if obstacles[workload] == obstacle]
        lock_out = f"{LOCKED_OUT}. " if affected[0] in own else ""
        findings.harm(
            RegressionKind.CANNOT_RUN,
            f"{obstacle} pods of {some(list(map(str, affected)))}. {lock_out}"
            f"Correct {findings.suspects}, or exempt their namespaces. Only nodes that exist now count",
            is_own=bool(lock_out),
        )


def _report_refusals(refused: Sequence[DryRun], own: Sequence[Workload], findings: Findings) -> None:
    """Report lastgood's pods apart, so that accepting the refusal of other pods cannot lock it out unseen."""
    for kind, runs, lock_out in (
        (
            RegressionKind.CANNOT_RUN,
            [run for run in refused if run.template.workload in own],
            f"{LOCKED_OUT}. ",
        ),
        (RegressionKind.ADMISSION, [run for run in refused if run.template.workload not in own], ""),
    ):
        if runs:
            findings.harm(
                kind,
                f"pods of {some([str(run.template.workload) for run in runs])} are refused, the first with "
                f"{runs[0].error}. {lock_out}Correct {findings.suspects}, or exempt their namespaces",
                came_from_webhook=all("failed calling webhook" in run.reply.text for run in runs),
                is_own=bool(lock_out),
            )


def _warn_of_changes(session: CheckSession, changed: Sequence[ChangedPod], findings: Findings) -> None:
    """Warn of each change to pods. A field that differs between two dry runs on one server is random."""
    affected: dict[str, dict[str, None]] = defaultdict(dict)
    for each, again in zip(changed, dry_run(session, [each.template for each in changed]), strict=True):
        if not again.reply.ok:
            continue
        random = differing(each.new, outline(again.reply.json(), each.template.pod))
        for field, parts in differing(each.old, each.new).items():
            if field not in random:
                affected[describe(field, each.old.get(field, []), parts)][str(each.workload)] = None
    for change, names in list(affected.items())[:_MOST_WARNINGS]:
        findings.warn(
            "PodsChanged",
            f"new pods {change}, as dry runs show for {some(list(names))}. Running pods stay as they are. "
            f"If that is not meant, correct {findings.suspects}",
        )
