"""Names the cause of a server's failure, and the setting behind it. Pure.

A cause is stated only on evidence, and is otherwise called probable. It never changes who is blamed.
What is returned quotes the server's log, and must be redacted.
"""

import posixpath
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property

from lastgood.checks.quotes import without_webhooks_body
from lastgood.host import container_log
from lastgood.manifest.backend import Backend
from lastgood.manifest.limits import limit_of, mebibytes, new_limit
from lastgood.manifest.pod import Manifest
from lastgood.node.store.facts import NodeFacts, UnmountedFile
from lastgood.node.trial.blame import ServerFailure, Symptom

_PROXY_VARIABLES = ("HTTPS_PROXY", "HTTP_PROXY")
# Go reports a proxy that it cannot reach as `proxyconnect`, and one that refuses by the bare status text.
_PROXY_ERROR = (
    r"proxyconnect|failed to do connect handshake"
    r'|": (?:Forbidden|Proxy Authentication Required|Bad Gateway|Service Unavailable|Gateway Timeout)\b'
)
_ABSENT = r"no such file|does not exist|Err:0x2\b"  # the last is ENOENT, in an error that is dumped as Go
_STARVING_CPU = Decimal("0.25")  # what kubeadm requests for the server


@dataclass(frozen=True)
class Evidence:
    failure: ServerFailure
    candidate: Manifest
    running: Manifest
    """The last known good configuration."""
    backends: Sequence[Backend]
    facts: NodeFacts
    oom_kills: int | None
    """The kernel's count after the failure."""

    @cached_property
    def errors(self) -> list[str]:
        return list(map(without_webhooks_body, container_log.errors(self.failure.log)))

    @cached_property
    def was_kept_waiting(self) -> bool:
        """Return whether the failure is a timeout, which names no cause of its own."""
        failure = self.failure
        if failure.symptom is Symptom.EXITED:
            return container_log.timed_out(failure.log)
        return failure.symptom is Symptom.NOT_READY or failure.unanswered

    def logged(self, pattern: str) -> str:
        """Return the latest error that matches, or an empty string."""
        return next((error for error in reversed(self.errors) if re.search(pattern, error)), "")


def causes(seen: Evidence) -> list[str]:
    """Return sentences on why the server failed, or none if there is nothing to add to its own error."""
    found = [*_out_of_memory(seen), *_unmounted_files(seen), *_unwritable_outputs(seen)]
    if not found and (seen.was_kept_waiting or seen.failure.symptom is Symptom.FAILED_CHECK):
        found = [*_failing_proxy(seen), *_failing_backends(seen)]
    return found or [*_low_memory_limit(seen), *_silent_suspects(seen)]


def _was_oom_killed(seen: Evidence) -> bool | None:
    """Return whether the kernel has killed a process for lack of memory, or None if it does not say."""
    before, after = seen.facts.oom_kills, seen.oom_kills
    return None if before is None or after is None else after > before


def _out_of_memory(seen: Evidence) -> Iterator[str]:
    if seen.failure.symptom is not Symptom.DIED:
        return
    error, limit = container_log.fatal_error(seen.failure.log), limit_of(seen.candidate, "memory")
    said_so = bool(re.search("out of memory|cannot allocate memory", error))
    killed = not error and _was_oom_killed(seen)
    if limit and (said_so or killed):
        yield f"It ran out of memory, with a limit of {limit.written}. Raise resources.limits.memory"
    elif limit and killed is None:
        yield f"It probably ran out of memory, with a limit of {limit.written}. Raise resources.limits.memory"
    elif killed:  # the count is of the whole node, and the victim may have been another process
        yield "It probably ran out of memory. It has no limit, so free some on the node"


def _low_memory_limit(seen: Evidence) -> Iterator[str]:
    """Yield a guess if the limit is too low. Such a server may crawl, or never start, and not be killed."""
    limit, used = limit_of(seen.candidate, "memory"), seen.facts.memory_used
    fits = seen.was_kept_waiting or seen.failure.symptom in (Symptom.DIED, Symptom.NOT_STARTED)
    if fits and limit and limit.amount < used:
        yield (
            f"It probably ran out of memory: its limit is {limit.written}, and the old server used "
            f"{mebibytes(used)}. Raise resources.limits.memory"
        )


def _error_about(path: str, what: str) -> str:
    """Return a pattern for Go's error about a path, which may be relative to the root, or cleaned."""
    spellings = "|".join(re.escape(each.lstrip("/")) for each in (path, posixpath.normpath(path)))
    return rf'(?<![\w./-])\.?/*(?:{spellings})/?"?[:,] [^/\n]{{0,60}}(?:{what})'


def _unmounted_files(seen: Evidence) -> Iterator[str]:
    for file in seen.facts.unmounted:
        if seen.logged(_error_about(file.path, _ABSENT)):
            yield _how_to_mount(file)


def _how_to_mount(file: UnmountedFile) -> str:
    named = f"{file.path}, named by {file.named_by},"
    if file.on_node is None:
        return (
            f"{named} is not mounted in the container. If the node has it, it probably only needs "
            "spec.files or spec.hostMounts"
        )
    is_link = file.on_node != posixpath.normpath(file.path)
    where = f"is on the node as {file.on_node}, which" if is_link else "is on the node, but"
    fix = "Add it to spec.hostMounts"
    if file.is_file:
        fix = "Copy it with a hostPath in spec.files and name the copy, or add it to spec.hostMounts"
    return f"{named} {where} is not mounted in the container. {fix}"


def _unwritable_outputs(seen: Evidence) -> Iterator[str]:
    for flag in seen.candidate.program.output_flags:
        if not (path := seen.candidate.value(flag)):
            continue
        places = (path, posixpath.dirname(path) or path)
        if any(seen.logged(_error_about(place, "read-only file system")) for place in places):
            yield f"--{flag} is on a read-only mount. Add its folder to spec.hostMounts, with readOnly: false"
        elif seen.logged(_error_about(path, "is a directory")):
            yield f"--{flag} names a folder. Name a file, and put only its folder in spec.hostMounts"


def _proxy_settings(server: Manifest) -> dict[str, str]:
    """Return the proxy variables, or none if no proxy is set. A value may hold a password: never quote it."""
    variables = {each["name"]: str(each.get("value") or "") for each in server.container.get("env") or []}
    proxies = {name: value for name, value in variables.items() if name.upper() in _PROXY_VARIABLES and value}
    exemptions = {name: value for name, value in variables.items() if name.upper() == "NO_PROXY"}
    return proxies | exemptions if proxies else {}


def _describe_proxy(server: Manifest) -> tuple[str, str]:
    """Return the proxy's name in a message, and the fix."""
    names = [name for name in _proxy_settings(server) if name.upper() in _PROXY_VARIABLES]
    return (
        f"the proxy in the variable {' and '.join(names)}",
        "Correct it in spec.env, or add the nodes, the Service and pod ranges and .svc to NO_PROXY",
    )


def _failing_proxy(seen: Evidence) -> Iterator[str]:
    if not (settings := _proxy_settings(seen.candidate)):
        return
    # gRPC only names the address that it dialled.
    addresses = (
        re.sub(r"^(?:\w+://)?(?:.*@)?|/$", "", value)
        for name, value in settings.items()
        if name.upper() in _PROXY_VARIABLES
    )
    if error := seen.logged("|".join([_PROXY_ERROR, *(rf"dial tcp {re.escape(a)}: " for a in addresses)])):
        name, fix = _describe_proxy(seen.candidate)
        yield f"The cause is probably {name}: the log says: {container_log.excerpt(error)}. {fix}"


def _describe(backend: Backend, server: Manifest) -> str:
    settings = (f"--{flag}={value}" for flag in backend.flags if (value := server.value(flag)))
    return f"{backend.name} ({', '.join(settings)})"


def _failing_backends(seen: Evidence) -> Iterator[str]:
    for backend in seen.backends:
        if error := seen.logged(backend.error):
            # Any other backend may fail beside the real cause, as for a client that sends a bad token.
            verb = "is" if backend.blocks and seen.was_kept_waiting else "is probably"
            what, quote = _describe(backend, seen.candidate), container_log.excerpt(error)
            yield f"The cause {verb} {what}: the log says: {quote}. {backend.fix}"


def _silent_suspects(seen: Evidence) -> Iterator[str]:
    """Yield the settings that can stall a server for a minute and more before it logs a word about them."""
    if not seen.was_kept_waiting:
        return
    candidate, running = seen.candidate, seen.running
    for backend in seen.backends:
        changed = any(candidate.value(flag) != running.value(flag) for flag in backend.flags)
        if backend.blocks and (changed or not container_log.repeated_error(seen.failure.log)):
            yield f"The cause is probably {_describe(backend, candidate)}. {backend.fix}"
    if (settings := _proxy_settings(candidate)) and settings != _proxy_settings(running):
        name, fix = _describe_proxy(candidate)
        yield f"The cause is probably {name}. {fix}"
    if (limit := new_limit(candidate, running, "cpu")) and limit.amount < _STARVING_CPU:
        yield f"It is probably starved of CPU, with a limit of {limit.written}. Raise resources.limits.cpu"
