"""What the clients saw, and the figures that follow from it."""

from dataclasses import dataclass
from itertools import groupby

from testbed.probe import Sample

FRESH = "new connections"
POD = "pod"


def outages(samples: list[Sample]) -> list[tuple[float, float]]:
    """Return the start and end of each outage: from a failed request to the next successful one."""
    runs = [(failed, list(run)) for failed, run in groupby(samples, key=lambda sample: bool(sample.error))]
    ends = [run[0].sent for _, run in runs[1:]] + [sample.sent + sample.seconds for sample in samples[-1:]]
    return [(run[0].sent, end) for (failed, run), end in zip(runs, ends, strict=True) if failed]


@dataclass(frozen=True)
class Record:
    """The requests of all clients. Each write and event is identified by the time when the write was sent."""

    samples: dict[str, list[Sample]]  # by client
    lost_writes: list[float]  # acknowledged, and not stored
    missed_events: list[float]  # acknowledged, and not seen exactly once by the watch
    watch_connections: list[float]

    def between(self, start: float, end: float) -> "Record":
        def within(times: list[float]) -> list[float]:
            return [moment for moment in times if start <= moment < end]

        samples = {name: [s for s in found if start <= s.sent < end] for name, found in self.samples.items()}
        return Record(
            samples, within(self.lost_writes), within(self.missed_events), within(self.watch_connections)
        )

    @property
    def requests(self) -> int:
        return sum(map(len, self.samples.values()))

    @property
    def failed(self) -> int:
        return sum(bool(sample.error) for found in self.samples.values() for sample in found)

    @property
    def outage(self) -> float:
        """Return the seconds for which a client on a new connection got no answer, or a wrong one."""
        return sum(end - start for start, end in outages(self.samples[FRESH]))

    def pod_outage(self, start: float, end: float) -> float:
        """Return the worst pod's seconds without the Service, in outages that began between these times."""
        pods = (outages(found) for name, found in self.samples.items() if name.startswith(POD))
        return max(
            (sum(to - since for since, to in spans if start <= since < end) for spans in pods), default=0
        )

    @property
    def slowest(self) -> float:
        return max((s.seconds for found in self.samples.values() for s in found if not s.error), default=0)

    def problems(self) -> list[str]:
        """Return a line for each kind of failure that a client saw. Making no request counts as one."""
        said = [f"{name} made no request" for name, found in self.samples.items() if not found]
        for name, found in self.samples.items():
            if failed := [sample for sample in found if sample.error]:
                first = failed[0]
                said.append(f"{name}: {len(failed)} failed, first at {first.sent:.2f}: {first.error}")
        counts = {"writes were lost": self.lost_writes, "events were missed or repeated": self.missed_events}
        return said + [f"{len(times)} {what}" for what, times in counts.items() if times]
