"""A team's way with lastgood: the release's files alone, kustomize, a read-only preview and the dashboard."""

import json
import re
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

import pytest
import yaml
from prometheus_client.parser import text_string_to_metric_families

from e2e.kubeadm import documented
from lastgood.api.components import SCHEDULER
from lastgood.api.crds import KINDS
from testbed import PROJECT, condition, run, wait_for
from testbed.component import Component
from tools.release import VERSION

pytestmark = [pytest.mark.workflow, pytest.mark.fresh]

IMAGE = "lastgood-release"
USUAL_NAME = 20  # a node's


def test_the_releases_files_install_and_roll_out_what_a_read_only_job_has_previewed(cluster, tmp_path):
    cluster.spoiled = True
    built = run(
        sys.executable, "-m", "tools.release", f"--folder={tmp_path}", f"--image={IMAGE}", timeout=1800
    )
    release = Path(built.strip())
    run("sh", "-c", 'cd "$0" && sha256sum --check SHA256SUMS', release)
    path = f"{install_plugin(release, tmp_path)}:{cluster.env['PATH']}"
    env = {name: value for name, value in cluster.env.items() if name != "PYTHONPATH"} | {"PATH": path}
    env |= wheels_of_the_lab(tmp_path)
    folder = shutil.copytree(PROJECT / "contrib/kustomize", tmp_path / "contrib/kustomize")

    def shell(command, code=0, **more):
        done = subprocess.run(
            ["sh", "-ec", command], env=env | more, cwd=tmp_path, capture_output=True, text=True, timeout=600
        )
        assert done.returncode == code, done.stdout + done.stderr
        return done.stdout

    assert shell("kubectl lastgood --version") == f"lastgood {VERSION}\n"
    shell(f"kind load image-archive {release}/lastgood-{VERSION}-image.tar --name {cluster.name}")
    shell(f"kubectl apply --server-side -f {release}/install.yaml")
    cluster.await_agents()
    shell(documented("workflow.md", "clusterrolebinding"))
    viewer = {"KUBECONFIG": str(with_token(cluster, shell("kubectl create token preview").strip(), tmp_path))}
    preview, apply = (documented("workflow.md", each) for each in ("lastgood diff", "apply -k"))

    shown = shell(preview, 4, **viewer)
    assert ("+    - --audit-log-maxage=30" in shown, "Not checked" in shown, "replace-this" in shown) == (
        True,
        True,
        False,
    )
    shell(f"{apply}; lastgood status --watch")
    assert "--audit-log-maxage=30" in cluster.node.server_args()
    (folder / "audit-policy.yaml").write_text(
        (folder / "audit-policy.yaml").read_text().replace("Metadata", "Request")
    )
    assert "file audit-policy.yaml changed" in shell(f"{preview} -o markdown", 4, **viewer)
    shell(f"{apply}; lastgood status --watch")
    assert "level: Request" in cluster.node.server_file("/etc/lastgood/audit-policy.yaml")
    assert [each["revision"] for each in json.loads(shell("lastgood history -o json", **viewer))] == [1, 2, 3]
    shell(f"{preview}; lastgood status; lastgood coverage; lastgood certs", **viewer)

    scheduler = Component(cluster, SCHEDULER)
    assert condition(scheduler.roll_out({"args": {"v": 1}}), "Ready").status == "True"
    wait_for("every query to find series", lambda: unanswered_queries(cluster) == [] or None)
    for kind in KINDS:
        rows = cluster.kubectl("get", kind.model.__name__).splitlines()
        widths = [len(row) - len(re.match(r"\S+ +", rows[0])[0]) + USUAL_NAME + 3 for row in rows]
        assert max(widths, default=0) <= 80, rows


def install_plugin(release, home):
    """Do what krew does with its manifest, and return the folder with the commands."""
    (platform,) = yaml.safe_load((release / "krew.yaml").read_text())["spec"]["platforms"]
    archive = Path(platform["uri"].removeprefix("file://"))
    assert run("sha256sum", archive).startswith(platform["sha256"])
    with tarfile.open(archive) as tar:
        tar.extractall(home / "store", filter="data")
    (home / "bin").mkdir()
    for name in ("kubectl-lastgood", "lastgood"):
        (home / "bin" / name).symlink_to(home / "store" / platform["bin"])
    return home / "bin"


def wheels_of_the_lab(folder):
    """Return pip's settings for the lab, which has no network and keeps the libraries in its base image."""
    image = f"{IMAGE}:{VERSION}"
    if "PIP_FIND_LINKS=/wheels" not in run("docker", "inspect", "--format={{.Config.Env}}", image):
        return {}
    container = run("docker", "create", image).strip()
    run("docker", "cp", f"{container}:/wheels", folder)
    run("docker", "rm", container)
    return {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": str(folder / "wheels")}


def with_token(cluster, token, folder):
    kubeconfig = yaml.safe_load(cluster.kubeconfig.read_text())
    kubeconfig["users"][0]["user"] = {"token": token}
    (folder / "viewer").write_text(yaml.safe_dump(kubeconfig))
    return folder / "viewer"


def unanswered_queries(cluster):
    """Return the dashboard's queries whose metric has no series with all the labels that they use."""
    scraped = cluster.node.run("curl", "-s", "--noproxy", "*", "http://127.0.0.1:10273/metrics")
    series = [each for family in text_string_to_metric_families(scraped) for each in family.samples]
    panels = json.loads((PROJECT / "charts/lastgood/dashboard.json").read_text())["panels"]
    unanswered = []
    for target in (each for panel in panels for each in panel.get("targets", [])):
        query = target["expr"]
        (name,), matchers = re.findall(r"lastgood_\w+", query), dict(re.findall(r'(\w+)="(\w+)"', query))
        grouped = {label for labels in re.findall(r"by \((.*?)\)", query) for label in labels.split(", ")}
        assert set(re.findall(r"{{(\w+)}}", target["legendFormat"])) <= grouped
        own = (each.labels for each in series if each.name == name)
        if not any(grouped <= labels.keys() and matchers.items() <= labels.items() for labels in own):
            unanswered.append(query)
    print(unanswered)
    return unanswered
