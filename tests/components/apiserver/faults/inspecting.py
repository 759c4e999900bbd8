"""Inspects a rig's server as the agent does before a trial."""

from lastgood.checks.session import CheckSession
from lastgood.components.apiserver.inspection import inspect
from lastgood.manifest.change import Change
from tests.components.apiserver.faults.rig import read
from tests.manifest.samples import base

RBAC = "rbac.authorization.k8s.io"


def change_of(rig, running, changes):
    return Change(base(), rig.describe(running), base(), rig.describe(running | changes), read, read)


def inspected(trial, change, *, used_before=(), outages=None, now=0.0, at=None):
    with CheckSession(at or trial.address, trial.credentials) as session:
        return inspect(change, session, used_before, outages or {}, now)


def findings(inspection):
    """Return the text of each risk by its id, and of each warning by its reason."""
    risks = {risk.id: risk.reason for risk in inspection.risks}
    return risks | {warning.reason: warning.message for warning in inspection.warnings}


def bind(server, name, kind, subject):
    binding = {
        "metadata": {"name": name},
        "roleRef": {"apiGroup": RBAC, "kind": "ClusterRole", "name": "cluster-admin"},
        "subjects": [{"kind": kind, "name": subject}],
    }
    server.api.create(f"/apis/{RBAC}/v1/namespaces/default/rolebindings", binding)
