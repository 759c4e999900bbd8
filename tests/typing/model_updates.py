"""Updates that mypy must reject. `make lint` fails if it accepts one, because the `ignore` is then unused."""

from typing import Self

from lastgood.api.config import RolloutOptions

RolloutOptions().changed(soak_seconds=1, paused=True)
RolloutOptions().changed(soak_secnds=1)  # type: ignore[call-arg]
RolloutOptions().changed(soak_seconds="1")  # type: ignore[arg-type]
RolloutOptions(soak_secnds=1)  # type: ignore[call-arg]


class Options(RolloutOptions):
    def misspelt(self) -> Self:
        return self.changed(pased=True)  # type: ignore[call-arg]
