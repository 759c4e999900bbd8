"""Which files kube-controller-manager signs certificates with. Pure."""

from lastgood.manifest.effective_config import EffectiveConfig

CLIENT_SIGNERS = ("kube-apiserver-client", "kubelet-client")
SIGNERS = (*CLIENT_SIGNERS, "kubelet-serving")
_LEGACY_SIGNER = "legacy-unknown"  # it has flags, but the API refuses every request to it

_ALL = "cluster-signing"
FILE_FLAGS = tuple(
    f"{prefix}-{part}-file"
    for prefix in (_ALL, *(f"{_ALL}-{each}" for each in (*SIGNERS, _LEGACY_SIGNER)))
    for part in ("cert", "key")
)


def certificate_flags(config: EffectiveConfig) -> dict[str, str]:
    """Return the flag that names the CA of each signer that is on.

    The pre-flight refuses a signer's own flags beside the common ones, and says so.
    """

    def has_pair(prefix: str) -> bool:
        return bool(config.value(f"{prefix}-cert-file") and config.value(f"{prefix}-key-file"))

    if has_pair(_ALL):
        return dict.fromkeys(SIGNERS, f"{_ALL}-cert-file")
    return {signer: f"{_ALL}-{signer}-cert-file" for signer in SIGNERS if has_pair(f"{_ALL}-{signer}")}
