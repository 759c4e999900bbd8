"""Collects what the checks of admission find in one round."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from lastgood.api.config import ConfigWarning
from lastgood.checks.admission import Harm
from lastgood.checks.results import RegressionKind
from lastgood.common.text import some


@dataclass
class Findings:
    settings: Sequence[str]
    """The settings of the change that can affect admission."""
    compared: dict[str, str] = field(default_factory=dict)
    harms: list[Harm] = field(default_factory=list)
    warnings: list[ConfigWarning] = field(default_factory=list)

    @property
    def suspects(self) -> str:
        """Return the settings behind a finding, for a message."""
        return some(self.settings) or "the settings that changed"

    def ran(self, check: str) -> None:
        self.compared[check] = ""

    def not_run(self, check: str, why: str) -> None:
        self.compared[check] = why

    def harm(
        self,
        kind: RegressionKind,
        text: str,
        *,
        came_from_webhook: bool = False,
        logged_as: str = "",
        is_own: bool = False,
    ) -> None:
        """Note a harm. Those to lastgood's own pods come first, since a message quotes only one of a kind."""
        harm = Harm(
            reason=kind, text=text, came_from_webhook=came_from_webhook, logged_as=logged_as, is_own=is_own
        )
        self.harms = sorted([*self.harms, harm], key=lambda each: not each.is_own)

    def warn(self, reason: str, message: str) -> None:
        self.warnings.append(ConfigWarning(reason=reason, message=message))
