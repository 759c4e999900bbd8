"""Runs the checks of admission: on the old server to learn what works, and on the new one to compare."""

from lastgood.api.config import ConfigWarning
from lastgood.checks.admission import AdmissionRound
from lastgood.checks.credentials import Identity
from lastgood.checks.session import CheckSession
from lastgood.components.apiserver.admission import images, templates, webhooks
from lastgood.components.apiserver.admission.findings import Findings


def check_admission(session: CheckSession) -> tuple[AdmissionRound | None, list[ConfigWarning]]:
    """Return this server's round, and warnings about changes to pods.

    This asks nothing if the change cannot affect admission.
    """
    if (settings := session.credentials.admission_settings) == []:
        return None, []
    if not session.known(Identity.ADMIN):
        session.skipped["trying the cluster's pod templates and admission webhooks"] = session.lack(
            Identity.ADMIN
        )
        return None, []
    findings = Findings(settings or ())
    if session.baseline is None:
        answering, admitted = webhooks.survey(session, findings), templates.survey(session, findings)
        return AdmissionRound(webhooks=answering, templates=admitted, compared=findings.compared), []
    if not (before := session.baseline.admission):
        return None, []
    webhooks.compare(session, before.webhooks, findings)
    pods = templates.compare(session, before.templates, findings)
    images.try_new_pulls(session, pods, findings)
    return AdmissionRound(compared=findings.compared, harms=findings.harms), findings.warnings
