"""kube-apiserver's client checks. `run.py` lists them.

Each is a request that one of the node's real clients makes. It runs against the old server and the new one,
so what was broken already is not held against a revision. Every request is a read, a review or a dry run.
The one exception is in `admission/images.py`.

To add a check, write a function that calls `session.ask` with a new id, and call it from `run_checks`. For a
new kind of regression, also add a `RegressionKind` in `checks/results.py`.
"""
