"""`lastgood check --offline`: validate a file as the API and the operator would, without a cluster."""

from collections.abc import Sequence

from lastgood.api.components import API_SERVER
from lastgood.api.release import series
from lastgood.cli.outcome import Exit
from lastgood.cli.output import Format, note, print_json, print_line
from lastgood.cli.specfile.known_flags import known_flags
from lastgood.cli.specfile.loader import SpecFile
from lastgood.rollout.resolve import sources


def report_offline(file: SpecFile, output: Format, minor: int | None) -> Exit:
    """Print a file's mistakes, or that it is valid. `minor` is the version that it was checked for."""
    if output is Format.JSON:
        print_json(json_report(file, passed=not file.mistakes))
    else:
        print_line("\n".join(file.error_lines) or f"{file.name}: valid")
    if minor and not known_flags().knows(minor):
        first, *_, last = known_flags().releases
        note(
            f"Kubernetes {series(minor)} is unknown, so no flag or gate was checked: "
            f"this release knows {first} to {last}"
        )
    if file.mistakes:
        return Exit.NO
    if output is Format.TABLE and file.specs:
        subject = "each component" if len(file.specs) > 1 else next(iter(file.specs)).instance
        what = "the values of these flags" if minor and known_flags().knows(minor) else "these flags"
        note(f"only a node can tell whether {subject} takes {what}: run this without --offline")
        if not minor:
            note("--kubernetes-version checks the names of flags and feature gates")
    needed = {source for spec in file.specs.values() for source in sources(spec)}
    for kind, name in sorted(needed - file.included.keys()):
        note(f'the {kind} "{name}" is not in this file, and was not checked')
    return Exit.OK


def json_report(file: SpecFile | None, *, passed: bool, nodes: Sequence[object] = ()) -> dict[str, object]:
    """Return the document that `check -o json` prints, with or without --offline.

    `spec` is that of the file's first component, and `components` has the specs of the others.
    """
    mistakes = [{k: v for k, v in each._asdict().items() if v} for each in file.mistakes] if file else []
    report: dict[str, object] = {"passed": passed, "mistakes": mistakes, "nodes": nodes, "spec": None}
    if not file or mistakes or not file.specs:
        return report
    first, *others = (
        ({} if component is API_SERVER else {"component": component.name})
        | {"spec": spec.model_dump(mode="json", exclude_defaults=True)}
        for component, spec in file.specs.items()
    )
    return report | first | ({"components": others} if others else {})
