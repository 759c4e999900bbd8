"""How lastgood marks a component's Lease when it takes it from a leader."""

PLACEHOLDER = "lastgood"
"""The holder while no instance may lead, because the last leader may not have noticed its loss yet."""

TAKEN_ANNOTATION = "lastgood.dev/taken-from"
"""Names the leader, so that its exit is not taken for a crash."""


def taken_note(holder: str, transitions: int) -> str:
    """Return the annotation's value. The count of the Lease's transitions tells when it is out of date."""
    return f"{holder} {transitions}"
