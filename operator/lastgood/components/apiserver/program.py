"""kube-apiserver's name and port, and the flags that lastgood treats specially."""

from lastgood.manifest.program import Program

ENCRYPTION_FLAG = "encryption-provider-config"

KUBE_APISERVER = Program(
    name="kube-apiserver",
    default_port=6443,
    merged_flags=("feature-gates", "runtime-config", "enable-admission-plugins"),
    kubeadm_list_flags=(
        "authorization-mode",
        "etcd-servers",
        "kubelet-preferred-address-types",
        "requestheader-",
        "service-account-issuer",
        "service-account-key-file",
    ),
    other_list_flags=(
        "admission-control",
        "api-audiences",
        "cors-allowed-origins",
        "disable-admission-plugins",
        "disabled-metrics",
        "emulated-version",
        "min-compatibility-version",
        "oidc-required-claim",
        "oidc-signing-algs",
        "strict-transport-security-directives",
        "tls-cipher-suites",
        "tls-curve-preferences",
        "tls-sni-cert-key",
        "watch-cache-sizes",
    ),
    output_flags=("audit-log-path", "log-file"),
)
