"""Choosing the kubeconfig files and the context by kubectl's rules.

The Python client's rules differ, so it could change another cluster than the one that kubectl shows. It takes
the current context from the last file, and in a pod it ignores ~/.kube/config.
"""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from lastgood.cli.outcome import CommandFailed

Document = dict[str, Any]


class KubeconfigChoice(NamedTuple):
    """The kubeconfig files and context to use. Both are None to use the pod's service account."""

    files: str | None
    context: str | None


def choose(given: str | None, context: str | None) -> KubeconfigChoice:
    """Return the files and the context that kubectl would use, given --kubeconfig and --context."""
    named = given or os.environ.get("KUBECONFIG")
    paths = named or "~/.kube/config"
    found = {path: document for path in paths.split(os.pathsep) if path and (document := _read(path))}
    if not found:
        if not (named or context) and "KUBERNETES_SERVICE_HOST" in os.environ:
            return KubeconfigChoice(None, None)
        raise CommandFailed(f"there is no kubeconfig in {paths}; name one with --kubeconfig or KUBECONFIG")
    try:
        return KubeconfigChoice(os.pathsep.join(found), _context(list(found.values()), context))
    except (AttributeError, KeyError, TypeError):
        raise CommandFailed(f"cannot load {paths}: it is not a kubeconfig") from None


def _read(path: str) -> Any:
    """Return the parsed file, or None if it does not exist."""
    try:
        return yaml.safe_load(Path(os.path.expanduser(path)).read_bytes())  # noqa: PTH111 (Path.expanduser can raise)
    except FileNotFoundError:
        return None
    except OSError as error:
        raise CommandFailed(f"cannot read {path}: {error.strerror}") from None
    except (yaml.YAMLError, ValueError, RecursionError):
        # The parser's own message would quote the line, which may hold a key.
        raise CommandFailed(f"cannot load {path}: it is not valid YAML") from None


def _context(documents: list[Document], given: str | None) -> str:
    """Return the name of the context to use. Fail if it is missing or impersonates a user."""
    contexts = _merged(documents, "context")
    name = given or next(filter(None, (each.get("current-context") for each in documents)), None)
    if name not in contexts:
        wrong = f'no context "{name}"' if name else "no current context"
        raise CommandFailed(
            f"the kubeconfig has {wrong}; for --context it has {', '.join(contexts) or 'none'}"
        )
    if _merged(documents, "user").get(contexts[name].get("user", ""), {}).get("as"):
        # The Python client ignores `as`, and would act with the user's own, wider rights.
        raise CommandFailed(
            f'the context "{name}" impersonates a user, which lastgood cannot do; choose another'
        )
    return name


def _merged(documents: Iterable[Document], kind: str) -> dict[str, Document]:
    """Return the contexts or users of all files, by name. The first file that has a name wins."""
    merged: dict[str, Document] = {}
    for document in documents:
        for entry in document.get(f"{kind}s") or []:
            merged.setdefault(entry["name"], entry.get(kind) or {})
    return merged
