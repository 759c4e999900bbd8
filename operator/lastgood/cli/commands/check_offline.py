"""`lastgood check --offline`: validate a file as the API and the operator would, without a cluster."""

from collections.abc import Sequence

from lastgood.cli.outcome import Exit
from lastgood.cli.output import Format, note, print_json, print_line
from lastgood.cli.specfile.loader import SpecFile
from lastgood.rollout.resolve import sources


def report_offline(file: SpecFile, output: Format) -> Exit:
    """Print a file's mistakes, or that it is valid. Return the exit code."""
    if output is Format.JSON:
        print_json(json_report(file, passed=not file.mistakes))
    else:
        print_line("\n".join(file.error_lines) or f"{file.name}: valid")
    if file.mistakes:
        return Exit.NO
    if output is Format.TABLE:
        note("only a node can tell whether the server takes these flags: run this without --offline")
    for kind, name in sorted(sources(file.spec) - file.included.keys()):
        note(f'the {kind} "{name}" is not in this file, and was not checked')
    return Exit.OK


def json_report(file: SpecFile | None, *, passed: bool, nodes: Sequence[object] = ()) -> dict[str, object]:
    """Return the document that `check -o json` prints, with or without --offline."""
    mistakes = [mistake._asdict() for mistake in file.mistakes] if file else []
    spec = file.spec.model_dump(mode="json", exclude_defaults=True) if file and not mistakes else None
    return {"passed": passed, "mistakes": mistakes, "nodes": nodes, "spec": spec}
