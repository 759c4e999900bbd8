"""Which files kube-controller-manager signs certificates with. Pure."""

from lastgood.manifest.effective_config import EffectiveConfig

CLIENT_SIGNERS = ("kube-apiserver-client", "kubelet-client")
SIGNERS = (*CLIENT_SIGNERS, "kubelet-serving", "legacy-unknown")

_ALL = "cluster-signing"
FILE_FLAGS = tuple(
    f"{prefix}-{part}-file"
    for prefix in (_ALL, *(f"{_ALL}-{each}" for each in SIGNERS))
    for part in ("cert", "key")
)


def certificate_flags(config: EffectiveConfig) -> dict[str, str]:
    """Return the flag that names the CA of each signer that is on. Its own flags replace the common ones."""

    def has_pair(prefix: str) -> bool:
        return bool(config.value(f"{prefix}-cert-file") and config.value(f"{prefix}-key-file"))

    own = {signer: f"{_ALL}-{signer}-cert-file" for signer in SIGNERS if has_pair(f"{_ALL}-{signer}")}
    return own or (dict.fromkeys(SIGNERS, f"{_ALL}-cert-file") if has_pair(_ALL) else {})
