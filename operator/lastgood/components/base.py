"""What the store, the agent and a trial need from a component: one static pod that lastgood manages.

`apiserver/component.py` is a server, and `scheduler/component.py` is a component with a leader.
docs/architecture.md lists what else a new component needs. A part can be a class or simply a module with
these functions.
"""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from types import MappingProxyType
from typing import NamedTuple, Protocol, runtime_checkable

from lastgood.api.config import ConfigWarning
from lastgood.api.node import KeyRecord, Keys, SharedSettings
from lastgood.checks.credentials import CheckCredentials
from lastgood.checks.errors import ServerError
from lastgood.checks.lease import Election, Lease
from lastgood.checks.results import CheckResults
from lastgood.checks.traffic import AccessChange, Counters
from lastgood.checks.work import WorkResult
from lastgood.common.result import Result
from lastgood.host.clock import Clock
from lastgood.manifest.backend import Backend
from lastgood.manifest.change import Change
from lastgood.manifest.effective_config import EffectiveConfig
from lastgood.manifest.file_reference import FileReference, ReadFile
from lastgood.manifest.overlay import Overlay
from lastgood.manifest.placement import Placement
from lastgood.manifest.pod import Manifest
from lastgood.manifest.program import Program
from lastgood.manifest.risk import Risk, RuleRefusal

CredentialSource = Callable[[], CheckCredentials | None]


class Inspection(NamedTuple):
    """What the running instance showed about a change."""

    risks: Sequence[Risk] = ()
    in_use: Sequence[str] = ()
    """Which of its settings clients have been seen to use. The next inspection gets these back."""
    warnings: Sequence[ConfigWarning] = ()
    outages: Mapping[str, float] = MappingProxyType({})
    """When each outage that it waits for was first seen, as Unix time. The next inspection gets these too."""
    server_was_ready: bool | None = None
    """Most risks show only on a ready instance. None if it was not asked."""


class Rules(Protocol):
    """Judges a change without starting it. Pure."""

    def keys_of(self, config: EffectiveConfig, /) -> Keys:
        """Return the keys that this configuration writes with, and those that it can read."""

    def refusals(
        self,
        running: EffectiveConfig,
        candidate: EffectiveConfig,
        fleet: Mapping[str, KeyRecord],
        change: str,
    ) -> list[RuleRefusal]:
        """Return every reason not to go from `running` to `candidate`."""

    def shared_settings(self, config: EffectiveConfig, /) -> SharedSettings:
        """Return what the other components must agree with."""

    def warnings(self, server: Placement) -> list[ConfigWarning]:
        """Return what is legitimate about it, but probably not meant. No message quotes from a file."""

    def is_safe_to_fall_back(self, running: Keys, fallback: Keys, ledger: Sequence[str]) -> bool:
        """Return whether the fallback keeps every key that `running` reads and that may have been used."""


class Inputs(Protocol):
    """Knows what a configuration opens when it starts."""

    def references(self, config: EffectiveConfig, read: ReadFile) -> Iterator[FileReference]:
        """Yield each file that it cannot start without. `read` takes a path in the container."""

    def sockets(self, config: EffectiveConfig, read: ReadFile) -> list[str]:
        """Return the container's paths of the Unix sockets that it dials."""


class TrialPods(Protocol):
    """Makes the second instance that tests a candidate beside the real one. Pure."""

    def preflight(self, candidate: Manifest, run_id: str, port: int, *, retry: bool = False) -> Manifest:
        """Return a pod that reads the candidate's flags and files, but cannot reach the dependency."""


class StandInPods(Protocol):
    def stand_in(self, good: Manifest, trial_id: str, port: int, cpu_millis: int = 0) -> Manifest:
        """Return a pod that serves clients with the last known good configuration."""


class LogReader(Protocol):
    """Reads from a container's log how far the program has come. Pure."""

    def has_accepted_config(self, log: Sequence[str]) -> bool:
        """Return whether it has read its flags and files, and now waits for the dependency."""

    def exited_after_accepting_config(self, log: Sequence[str]) -> bool:
        """Return whether a pre-flight exited only because it had no more to do, or lacks the dependency."""

    def was_rejected_by_dependency(self, log: Sequence[str]) -> bool:
        """Return whether it exited because it and the dependency do not accept each other's certificates."""

    def needs_preflight_retry(self, log: Sequence[str]) -> bool:
        """Return whether a pre-flight may have exited over a flag that lastgood itself added."""

    def has_drained(self, manifest: Manifest, log: Sequence[str]) -> bool:
        """Return whether it is shutting down, and can be killed without cutting a request short."""


class ErrorLog(Protocol):
    """Reads a server's own errors from its log. Pure."""

    def logged_errors(self, log: Sequence[str]) -> list[ServerError]:
        """Return the kinds of error in the log that no client can provoke."""

    def with_logged_cause(self, warning: ConfigWarning, log: Sequence[str]) -> ConfigWarning:
        """Return a check's warning, with the log's error behind it if there is one."""


class Joining(Protocol):
    """Knows which part of an overlay a node needs before `kubeadm join` can succeed. Pure."""

    def needed(self, base: Manifest, overlay: Overlay) -> Overlay:
        """Return that part of the overlay."""

    def base_of(self, joined: Manifest) -> Manifest:
        """Return the manifest that kubeadm would have written without that part."""


class Probe(Protocol):
    """Asks the instance that a manifest describes."""

    def listens(self, server: Manifest) -> bool:
        """Return whether its port is open."""

    def check_ready(self, server: Manifest) -> Result:
        """Return whether its readiness endpoint reports it as ready."""

    def inspect(
        self, change: Change, used_before: Collection[str], outages: Mapping[str, float]
    ) -> Inspection:
        """Return the risks that only the running instance can show. None of them blocks a repair."""

    def enabled_gates(self, server: Manifest) -> Mapping[str, bool]:
        """Return the state of each feature gate in the running instance; nothing if that cannot be read."""

    def dependency_answers(self) -> bool:
        """Return whether the dependency works. A dependency that cannot be asked counts as working."""

    def free_cpu_millis(self, server: Manifest) -> int:
        """Return the node's CPU that no pod requests, or 0 if that is unknown."""


class ServerProbe(Probe, Protocol):
    """Asks a server as its clients would. Only `answers_clients` is steered and gated."""

    def check_restart(self, server: Manifest) -> Result:
        """Return a failure if it is unready only for lack of something that it has in its cache."""

    def inventory(self, server: Manifest) -> CheckResults:
        """Return a quick baseline that holds only what `check_complete` compares."""

    def check_complete(self, server: Manifest, baseline: CheckResults | None) -> Result:
        """Return whether it serves everything that the old instance did. It may report ready before that.

        This passes if there are no credentials to ask with, or if the instance refuses them all.
        """

    def run_checks(self, server: Manifest, baseline: CheckResults | None = None) -> CheckResults | None:
        """Return its answers to the client checks, or None if there are no credentials to ask with."""

    def read_counters(self, server: Manifest) -> Counters | None:
        """Return what it has done with its clients' requests so far, or None if that cannot be read."""

    def find_outage(self, old: Manifest, new: Manifest) -> str:
        """Return a clause on a service that is down and that only the old instance can do without, if any."""

    def answers_clients(self, server: Manifest, timeout: float) -> bool:
        """Return whether a new connection to its address gets a usable answer, from whichever instance."""


class WorkRound(Protocol):
    def poll(self) -> list[WorkResult]:
        """Create the objects of each check that has none yet, and return where all checks stand."""


@runtime_checkable
class LeaderProbe(Probe, Protocol):
    """Asks about a component of which only the holder of a Lease does any work."""

    @property
    def host_name(self) -> str:
        """Return the name with which this node's instances begin their identities in the Lease."""

    def election(self, *, of_candidate: bool = False) -> Election | None:
        """Return the election of the last known good revision, or the candidate's; None if it is off."""

    def read_lease(self, election: Election) -> Lease | None:
        """Return the Lease, or None if it cannot be read."""

    def write_lease(self, election: Election, lease: Lease) -> bool:
        """Write the Lease unless it has changed since it was read, and return whether it was written."""

    def has_leader(self, server: Manifest, timeout: float) -> bool:
        """Return whether an instance holds the Lease that is not known to have ended."""

    def controllers(self, server: Manifest) -> list[str] | None:
        """Return the controllers that it runs, which is none on a standby. None if it has no such list."""

    def begin_checks(self, *, of_candidate: bool) -> WorkRound:
        """Return a new round of the checks that give the leader, on whichever node, real work."""

    def remove_check_objects(self) -> bool:
        """Delete what any round has created, and return False if the API should be asked again."""

    def lost_leadership(self, log: Sequence[str]) -> bool:
        """Return whether the instance with this log exited because it lost the Lease."""

    def lease_error(self, log: Sequence[str]) -> str:
        """Return the latest error in this log about reading or writing the Lease, or an empty string."""


AnyProbe = ServerProbe | LeaderProbe


class Serving(NamedTuple):
    """What only a component with clients has."""

    pods: StandInPods
    log: ErrorLog
    access_change: Callable[
        [Manifest, Mapping[str, bytes], Manifest, Mapping[str, bytes]], AccessChange | None
    ]
    """Returns the part of a change that decides who may do what, given the old and new manifest and files."""


class Component(Protocol):
    @property
    def program(self) -> Program: ...

    @property
    def dependency(self) -> str:
        """Return the name of the service that it needs, such as etcd.

        No revision fails while that is down.
        """

    @property
    def rules(self) -> Rules: ...

    @property
    def inputs(self) -> Inputs: ...

    @property
    def pods(self) -> TrialPods: ...

    @property
    def log(self) -> LogReader: ...

    @property
    def joining(self) -> Joining | None: ...

    @property
    def serving(self) -> Serving | None:
        """Return None for a component with a leader. Its probe is then a `LeaderProbe`."""

    def backends(self, server: EffectiveConfig) -> Iterator[Backend]:
        """Yield the services that its flags make it call, and whose failure can keep it from working."""

    def refusal_after_preflight(
        self, running: Keys, candidate: Keys, change: str, accepted: Collection[str]
    ) -> RuleRefusal | None:
        """Return the refusal of a candidate that passed its pre-flight, if there is one."""

    def with_credentials(
        self, credentials: CheckCredentials, running: Manifest, config: EffectiveConfig, read: ReadFile
    ) -> CheckCredentials:
        """Return the node's credentials, plus what its own checks need. `read` takes a path of the node."""

    def with_checks_of(self, credentials: CheckCredentials, change: Change) -> CheckCredentials:
        """Return the credentials, plus what the monitor must know about this change to check it."""

    def login_authorities(self, config: EffectiveConfig, read: ReadFile) -> list[str]:
        """Return the PEM bundles that a declared check's token endpoint may be verified with."""

    def probe(self, credentials: CredentialSource, clock: Clock) -> AnyProbe: ...
