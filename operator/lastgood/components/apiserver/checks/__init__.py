"""Judging a server as its clients would.

`survey` asks a server what its real clients ask, and notes the answers. `harm` compares the survey from
before a swap with one from after it, so what was already broken is not held against a revision.
`report` says which checks could not be compared, and why.
Every request is a read, a review or a dry run: nothing is left in the cluster.
"""

from lastgood.checks.report import report
from lastgood.checks.results import CheckResults, Regression, RegressionKind, find_regression
from lastgood.components.apiserver.checks.discovery import missing_crds, served_crds
from lastgood.components.apiserver.checks.run import run_checks

__all__ = [
    "CheckResults",
    "Regression",
    "RegressionKind",
    "find_regression",
    "report",
    "served_crds",
    "run_checks",
    "missing_crds",
]
