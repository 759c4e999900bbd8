"""The differences that `lastgood diff` has found, as text for a terminal or as Markdown."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from rich.text import Text

from lastgood.api.components import ComponentKinds
from lastgood.api.inquiry import DiffResult
from lastgood.cli.output import section_title
from lastgood.rollout import warnings

_STYLES = {"+": "green", "-": "red", "@": "cyan"}


@dataclass(frozen=True)
class Section:
    """What is shown about one component, or about the version."""

    title: str
    changes: Sequence[tuple[str, Sequence[str]]]
    """Each heading, with the lines of its diff."""
    remarks: Sequence[str]
    verdict: str


def section_of(component: ComponentKinds, answers: Mapping[str, DiffResult]) -> Section:
    changes = [change for node, answer in answers.items() for change in _changes(component, node, answer)]
    remarks = [
        *_merged("Would be refused", answers, lambda answer: answer.refusals),
        *warnings.lines({node: answer.warnings or [] for node, answer in answers.items()}),
        *_merged("Not checked", answers, lambda answer: answer.unchecked),
    ]
    restarting = [node for node, answer in answers.items() if answer.restarts]
    others = [node for node in answers if node not in restarting]
    if restarting:
        verdict = f"Restarts: {', '.join(restarting)}." + (
            f" Unchanged: {', '.join(others)}." if others else ""
        )
    elif changes:
        verdict = "Nothing restarts."
    elif any(answer.unchecked for answer in answers.values()):
        verdict = "No difference in what could be checked."
    else:
        verdict = "No difference on any node, so nothing restarts."
    return Section(component.name, changes, remarks, verdict)


def as_text(sections: Sequence[Section]) -> Text:
    """Return each section, under its title if there are several."""

    def lines(section: Section) -> Iterator[Text]:
        yield from [section_title(section.title)] if len(sections) > 1 else []
        for heading, hunks in section.changes:
            yield Text(heading, "bold")
            yield from (Text(line, _STYLES.get(line[:1], "")) for line in hunks)
        yield from [Text()] if section.changes else []
        yield from (Text(line, "yellow") for line in section.remarks)
        yield Text(section.verdict)

    return Text("\n\n").join(Text("\n").join(lines(each)) for each in sections)


def as_markdown(sections: Sequence[Section]) -> str:
    """Return a comment for a pull request. No text of a spec can become markup, a link or a mention."""

    def paragraphs(section: Section) -> Iterator[str]:
        yield f"### {section.title}"
        yield f"**{_escaped(section.verdict)}**"
        if section.remarks:
            yield _fenced("text", section.remarks)
        if section.changes:
            yield _fenced(
                "diff", [line for heading, hunks in section.changes for line in (f"# {heading}", *hunks)]
            )

    return "\n\n".join(paragraph for each in sections for paragraph in paragraphs(each))


def _changes(component: ComponentKinds, node: str, answer: DiffResult) -> Iterator[tuple[str, Sequence[str]]]:
    if answer.cert_sans:
        yield f"{node}: names in the serving certificate", answer.cert_sans
    if answer.manifest:
        yield f"{node}: {component.name}.yaml", answer.manifest
    for file in answer.files:
        why = " (secret)" if file.secret else "" if file.diff else " (no lines to show)"
        yield f"{node}: file {file.name} {file.change}{why}", file.diff


def _merged(
    label: str, answers: Mapping[str, DiffResult], messages: Callable[[DiffResult], Iterable[str] | None]
) -> list[str]:
    """Return each message once, with the nodes that it is about."""
    nodes = defaultdict(list)
    for node, answer in answers.items():
        for message in messages(answer) or []:
            nodes[message].append(node)
    return [f"{label} on {', '.join(names)}: {message}" for message, names in nodes.items()]


def _fenced(language: str, lines: Sequence[str]) -> str:
    text = "\n".join(lines)
    fence = "`" * max(3, 1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence}{language}\n{text}\n{fence}"


def _escaped(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>]", r"\\\g<0>", text)
