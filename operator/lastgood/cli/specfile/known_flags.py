"""Finds the flags and feature gates of a spec that a version of Kubernetes does not have.

`make known-flags` writes the table from the real binaries. It gives each name the first and the last minor
version that has it.
"""

import json
from collections.abc import Iterator, Mapping
from functools import cache
from importlib.resources import files

from lastgood.api import args
from lastgood.api.base import Model
from lastgood.api.config import ConfigSpec
from lastgood.api.release import minor_of, series
from lastgood.cli.specfile.schema import closest_match
from lastgood.manifest.overlay import entries
from lastgood.rollout.validation import field

Spans = dict[str, tuple[int, int]]


class Names(Model):
    flags: Spans
    gates: Spans


class KnownFlags(Model):
    releases: list[str]
    """The binaries that were asked, one of each minor version."""
    components: dict[str, Names]

    def knows(self, minor: int) -> bool:
        return minor in map(minor_of, self.releases)


@cache
def known_flags() -> KnownFlags:
    return KnownFlags.model_validate_json((files(__package__) / "known_flags.json").read_bytes())


def unknown_names(spec: ConfigSpec, component: str, minor: int) -> Iterator[str]:
    """Yield a message for each flag and gate that the component lacks. An unknown version has none."""
    if not known_flags().knows(minor):
        return
    known, program = known_flags().components[component], f"{component} {series(minor)}"
    for place, typed in places_of_flags(spec).items():
        for flag, value in typed.items():
            name, where = args.flag_name(flag), field(place, flag)
            if advice := _advice(name, known.flags, minor):
                yield f"{where} is no flag of {program}; {advice}"
            for gate in _gates(args.flags({flag: value})[name]) if name == "feature-gates" else ():
                if advice := _advice(gate, known.gates, minor):
                    yield f"{where} has {json.dumps(gate[:80])}, which is no gate of {program}; {advice}"


def places_of_flags(spec: ConfigSpec) -> dict[str, Mapping[str, object]]:
    overrides = {f"spec.nodeOverrides[{n}].args": each.args for n, each in enumerate(spec.node_overrides)}
    return {"spec.args": spec.args, **overrides}


def _gates(values: list[str]) -> list[str]:
    """Return the names of Kubernetes' own gates. Another prefix than `kube:` is a vendor's."""
    return [name for key in entries(values) if ":" not in (name := key.removeprefix("kube:"))]


def _advice(name: str, spans: Spans, minor: int) -> str:
    """Return what to do about a name that this version lacks, or an empty string if it has it."""
    if name in spans:
        first, last = spans[name]
        if minor > last:
            return f"it was removed in {series(last + 1)}, so remove it"
        return f"it came with {series(first)}" if minor < first else ""
    close = closest_match(name, (each for each, (first, last) in spans.items() if first <= minor <= last))
    return f'did you mean "{close}"?' if close else f"no version up to {known_flags().releases[-1]} has it"
