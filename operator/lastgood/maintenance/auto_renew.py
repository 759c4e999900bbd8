"""Decides when the operator asks for a renewal by itself, as `lastgood certs renew` would."""

from datetime import timedelta

from lastgood.api.maintenance import ControlPlaneMaintenance, MaintenanceSpec
from lastgood.maintenance.due import Calendar
from lastgood.rollout.state import Fleet

_SHORTEST_PAUSE, _LONGEST_PAUSE = timedelta(minutes=1), timedelta(hours=6)


def next_request(
    servers: Fleet, last: ControlPlaneMaintenance | None, calendar: Calendar
) -> MaintenanceSpec | None:
    """Return the request to write now, if any.

    After one that failed, a quarter of the time that is left passes first. So a fault that stays is tried
    again a few times a day, and more often only as the expiry comes near.
    """
    due = [
        (certificate.first_expiry, certificate.name, node.name)
        for node in servers.nodes
        if node.status.certificates and servers.live(node)
        for certificate in calendar.needing_work(node.status.certificates)
    ]
    if not due or (last and (not last.end or last.has_ejected)):
        return None
    expiry, name, node_name = min(due)
    if last and last.end:
        pause = (
            (expiry - last.end.last_transition_time) / 4 if last.end.type == "Stalled" else _SHORTEST_PAUSE
        )
        if abs(calendar.now - last.end.last_transition_time) < min(
            max(pause, _SHORTEST_PAUSE), _LONGEST_PAUSE
        ):
            return None
    return MaintenanceSpec(
        renew_certificates=True,
        only_if_due=True,
        nodes=sorted({node for _, _, node in due}),
        reason=f"certificates.autoRenew at {calendar.now:%Y-%m-%dT%H:%M:%SZ}, for {name} on {node_name}",
    )
