"""The settings of the server's pod that affect how it reaches any other host. Pure."""

from lastgood.manifest.pod import Manifest

_PROXY_VARIABLES = ("https_proxy", "no_proxy")


def network_settings(manifest: Manifest) -> dict[str, object]:
    """Return the proxy and name resolution settings in which the pod differs from its node."""
    variables = manifest.container.get("env") or []
    settings = {
        each["name"]: each.get("value") for each in variables if each["name"].lower() in _PROXY_VARIABLES
    }
    settings |= {field: manifest.spec.get(field) for field in ("hostAliases", "dnsConfig")}
    settings["clusterDNS"] = manifest.spec.get("dnsPolicy") == "ClusterFirstWithHostNet"
    return {name: value for name, value in settings.items() if value}


def has_network_of_node(manifest: Manifest) -> bool:
    """Return whether the server reaches other hosts in the same way as any other program on the node."""
    return not network_settings(manifest)
