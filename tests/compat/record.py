"""Write a release's stored files. `pin` runs this on the code of that release."""

import sys
from pathlib import Path

import yaml

import lastgood
from tests.compat import digests, names, questions, resources, stories, wire

_FILES = {
    "digests": digests,
    "names": names,
    "nodes": stories,
    "questions": questions,
    "resources": resources,
    "wire": wire,
}


class _Dumper(yaml.SafeDumper):
    """Writes a file's text as a block, and only once however many nodes hold it."""

    def ignore_aliases(self, data):
        return not (isinstance(data, str) and len(data) > 100)

    def represent_data(self, data):
        return super().represent_data(sys.intern(data) if type(data) is str else data)


_Dumper.add_representer(
    str, lambda dumper, text: dumper.represent_scalar("tag:yaml.org,2002:str", text, "|" * ("\n" in text))
)


def main(folder: Path) -> None:
    assert Path(lastgood.__file__).is_relative_to(Path.cwd()), "this is not the release's code"
    folder.mkdir(parents=True, exist_ok=True)
    for name, module in _FILES.items():
        text = yaml.dump(module.record(), Dumper=_Dumper, sort_keys=False, width=200)
        header = "# Written by the release itself, through tests/compat/pin.py. Never edit it.\n"
        (folder / f"{name}.yaml").write_text(header + text)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
