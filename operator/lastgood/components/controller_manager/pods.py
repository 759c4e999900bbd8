"""kube-controller-manager's pre-flight pod."""

from lastgood.manifest.pod import Manifest
from lastgood.manifest.trial_pods import CLOSED_PORT, preflight_instance


def preflight(candidate: Manifest, run_id: str, port: int, *, retry: bool = False) -> Manifest:
    """Return a pod that checks its flags, and then waits for a Lease at a closed port.

    With the real API it could become a second leader. With election off it would soon give up, and exit.
    """
    manifest = preflight_instance(candidate, run_id, port)
    manifest.set_flags(
        {"master": [CLOSED_PORT], "leader-elect": ["true"], "authentication-skip-lookup": ["true"]}
    )
    return manifest
