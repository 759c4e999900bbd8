"""A trial whose journal is damaged or gone, and which no monitor remembers any more.

The briefing holds the journal as it was when the trial began, and the node's files show how far it came.
What the trial found out is lost, so it ends as soon as it safely can, and the operator tries again.
"""

from lastgood.api.node import Outcome, Step
from lastgood.node.site import Site
from lastgood.node.store.journal import Journal
from lastgood.node.trial import stand_in, swap

_WHY = "the node's journal was damaged or removed during the trial"


def rebuilt(site: Site, at_start: Journal) -> Journal:
    """Return a journal whose next step takes the trial to a safe end."""
    if not (trial := at_start.running):
        return at_start
    if stand_in.is_there(site):
        trial = trial.changed(steered=True, stand_in=f"used, on port {site.layout.stand_in_port}")
    store = site.store
    candidate, fallback = store.folder(trial.candidate), store.folder(trial.fallback)
    if trial.step is Step.FALL_BACK:  # it was started only to go back
        return at_start.with_trial(trial)
    if store.good() == candidate and store.is_live(candidate):
        return at_start.with_trial(trial.ended(Outcome.PROMOTED, ""))
    if swap.is_untouched(site, trial, fallback):
        return at_start.with_trial(trial.ended(Outcome.INCONCLUSIVE, _WHY))
    return at_start.changed(watch=None).with_trial(trial.abandoned(Outcome.INCONCLUSIVE, _WHY))
