"""Judging a server as its clients would.

`survey` asks a server what its real clients ask, and notes the answers. `harm` compares the survey from
before a swap with one from after it, so what was already broken is not held against a revision.
Every request is a read, a review or a dry run: nothing is left in the cluster.
"""

from lastgood.node.checks.discovery import undiscovered
from lastgood.node.checks.questions import survey
from lastgood.node.checks.verdict import Harm, Reason, Survey, harm

__all__ = ["Harm", "Reason", "Survey", "harm", "survey", "undiscovered"]
