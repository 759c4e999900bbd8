"""`lastgood history`: list the revisions, their outcomes and where they run."""

from collections.abc import Sequence

from rich.text import Text

from lastgood.api.base import now
from lastgood.api.revision import ComponentRevision, Verdict
from lastgood.cli.cluster.admin import AdminClient
from lastgood.cli.invocation import Invocation
from lastgood.cli.outcome import Exit
from lastgood.cli.output import Format, format_time, print_json, print_table
from lastgood.kube.client import Json

_STYLES = {Verdict.COMPLETE.value: "green", Verdict.FAILED.value: "red", "Refused": "red"}


async def show_history(invocation: Invocation, admin: AdminClient) -> Exit:
    revisions, nodes = await admin.revisions(), await admin.nodes()
    entries: list[Json] = [
        {
            "revision": each.spec.number,
            "created": format_time(each.metadata.creation_timestamp or now()),
            "state": _state(each, newest=each is revisions[-1]),
            "nodes": [node.name for node in nodes if node.runs(each)],
            "change": each.spec.reason,
            "message": each.status.message,
        }
        for each in revisions
    ]
    if invocation.output is Format.JSON:
        print_json(entries)
        return Exit.OK
    print_table(
        ["REVISION", "CREATED", "STATE", "NODES", "CHANGE"],
        (
            [
                str(entry["revision"]),
                entry["created"],
                Text(entry["state"], _STYLES.get(entry["state"], "")),
                ",".join(entry["nodes"]) or "-",
                _change(revision, revisions),
            ]
            for entry, revision in zip(entries, revisions, strict=True)
        ),
    )
    return Exit.OK


def _change(revision: ComponentRevision, revisions: Sequence[ComponentRevision]) -> str:
    """Return the text of the CHANGE column.

    If the revision repeats an earlier one, as after an undo, the text names that one.
    """
    first = next(each.spec for each in revisions if each.spec.digest == revision.spec.digest)
    return first.reason if first is revision.spec else f"the same as revision {first.number}"


def _state(revision: ComponentRevision, *, newest: bool) -> str:
    if verdict := revision.status.verdict:
        return verdict.value
    return "Refused" if revision.status.refusal else "Pending" if newest else "Superseded"
