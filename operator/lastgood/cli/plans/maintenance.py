"""What a ControlPlaneMaintenance would do, in words. Pure."""

from collections.abc import Sequence

from lastgood.api.maintenance import MaintenanceSpec
from lastgood.common.text import some


def request_plan(spec: MaintenanceSpec, node_names: Sequence[str]) -> list[str]:
    if spec.eject:
        return [f"Hand {some(node_names)} back to kubeadm, and restart each component that has files."]
    nodes, lines = some(spec.nodes or node_names), []
    if spec.renew_certificates:
        which = " if one is due" if spec.only_if_due else ""
        lines.append(f"Renew the certificates on {nodes}{which}, and restart what does not reload them.")
    if spec.restart:
        lines.append(f"Restart {' and '.join(spec.restart)} on {nodes}.")
    return lines
