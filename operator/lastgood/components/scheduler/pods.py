"""kube-scheduler's pre-flight pod."""

from lastgood.manifest.pod import Manifest
from lastgood.manifest.trial_pods import preflight_instance


def preflight(candidate: Manifest, run_id: str, port: int, *, retry: bool = False) -> Manifest:
    """Return a pod that builds every profile's plugins, and exits before it could compete for the Lease."""
    manifest = preflight_instance(candidate, run_id, port)
    manifest.set_flags({"write-config-to": ["/dev/null"], "authentication-skip-lookup": ["true"]})
    return manifest
