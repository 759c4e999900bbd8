"""Writes the offline check's table of flags and feature gates, by starting the real binaries.

`--help` leaves out deprecated flags and locked gates, which a component still takes. So the flags are read
from its log, and the gates from its metrics.
"""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from lastgood.api.components import API_SERVER, COMPONENT_KINDS
from lastgood.api.release import minor_of
from tests.support.api import Api
from tests.support.cluster import ROOT, Cluster, arguments
from tests.support.process import Process, free_port
from tools import binaries

RELEASES = ("1.30.3", "1.31.4", "1.32.3", "1.33.4", "1.34.3")
TABLE = ROOT / "operator/lastgood/cli/specfile/known_flags.json"


def names_of(release: str) -> Iterator[tuple[str, dict[str, set[str]]]]:
    """Yield each component with the flags and gates that it has in this release."""
    with TemporaryDirectory() as folder, Cluster(Path(folder, "cluster")) as cluster:
        server = cluster.server({"v": "1"}, version=release)
        yield API_SERVER.name, _names(server, server.api)
        for name in COMPONENT_KINDS.keys() - {API_SERVER.name}:
            port, kubeconfig = free_port(), str(server.kubeconfig)
            flags = {
                **dict.fromkeys(
                    ("kubeconfig", "authentication-kubeconfig", "authorization-kubeconfig"), kubeconfig
                ),
                "bind-address": "127.0.0.1",
                "secure-port": str(port),
                "tls-cert-file": str(cluster.pki / "apiserver.crt"),
                "tls-private-key-file": str(cluster.pki / "apiserver.key"),
                "client-ca-file": str(cluster.ca.cert),
                "authentication-skip-lookup": "true",
                "v": "1",
            }
            more = ["--controllers=namespace"] if name == "kube-controller-manager" else []
            command = [str(binaries.path(name, release)), *arguments(flags), *more]
            process = cluster.adopt(Process(command, cluster.folder / f"{name}.log"))
            process.spawn()
            yield name, _names(process, Api(f"127.0.0.1:{port}", cluster.ca.cert, cluster.admin))


def _names(process: Process, api: Api) -> dict[str, set[str]]:
    def gates() -> list[str]:
        try:
            metrics = api.request("GET", "/metrics").body.decode()
        except OSError:
            return []
        return re.findall(r'^kubernetes_feature_enabled\{name="(\w+)"', metrics, re.MULTILINE)

    process.wait_until(gates, "it serves its metrics")
    return {"flags": set(re.findall(r"FLAG: --([\w.-]+)=", process.log())), "gates": set(gates())}


def main() -> None:
    table: dict[str, dict[str, dict[str, list[int | None]]]] = {}
    for release in RELEASES:
        for component, found in names_of(release):
            for kind, names in found.items():
                spans = table.setdefault(component, {}).setdefault(kind, {})
                for name in names:
                    spans.setdefault(name, [minor_of(release)] * 2)[1] = minor_of(release)
    text = json.dumps({"releases": RELEASES, "components": table}, indent=1, sort_keys=True)
    TABLE.write_text(re.sub(r"\[\s+(\d+),\s+(\d+)\s+\]", r"[\1, \2]", text) + "\n")


if __name__ == "__main__":
    main()
