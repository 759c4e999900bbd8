"""The flags of both programs whose values add up when they are repeated."""

LIST_FLAGS = (
    "authorization-always-allow-paths",
    "disabled-metrics",
    "emulated-version",
    "min-compatibility-version",
    "requestheader-allowed-names",
    "requestheader-extra-headers-prefix",
    "requestheader-group-headers",
    "requestheader-uid-headers",
    "requestheader-username-headers",
    "tls-cipher-suites",
    "tls-curve-preferences",
    "tls-sni-cert-key",
)
