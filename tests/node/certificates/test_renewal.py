"""Renewals and new names, with the real kubeadm and real files."""

import shutil
from datetime import timedelta

import pytest
import yaml

from lastgood.api.base import now
from lastgood.api.node import Outcome
from lastgood.api.node_certificates import RenewedBy
from lastgood.maintenance.due import Calendar
from lastgood.node.certificates.installer import CannotInstall
from lastgood.node.kubeadm.configuration import KubeadmFailed
from tests.node.certificates.pki_node import PkiNode
from tests.support.pki import Authority
from tools import binaries

NEVER_RENEWED = {
    *(f"pki/{ca}.{part}" for ca in ("ca", "etcd/ca", "front-proxy-ca") for part in ("crt", "key")),
    *("pki/sa.key", "pki/sa.pub", "kubelet.conf"),
}


@pytest.fixture
def node(tmp_path):
    return PkiNode(tmp_path)


def unchanged(before, node):
    assert node.files.keys() == before.keys()
    return {name for name, content in node.files.items() if before[name] == content}


def test_every_leaf_and_its_key_is_new_and_nothing_is_left_behind(node):
    before, names = node.files, node.reporter.report().server_names
    assert node.renew().startswith("11 certificates are valid until")
    assert unchanged(before, node) == NEVER_RENEWED
    assert node.reporter.report().server_names == names
    assert list((node.layout.root / "checks").iterdir()) == []
    assert b"PRIVATE" not in b"".join(p.read_bytes() for p in node.layout.root.rglob("*") if p.is_file())


def test_the_oldest_kubeadm_renews_too(tmp_path):
    node = PkiNode(tmp_path, version=binaries.OLDEST)
    before = node.files
    old = {
        "apiVersion": "kubeadm.k8s.io/v1beta3",
        "kind": "ClusterConfiguration",
        "kubernetesVersion": "v1.30.3",
    }
    node.renewer.renew(yaml.safe_dump(old))
    assert unchanged(before, node) == NEVER_RENEWED


def test_a_certificate_of_two_minutes_is_not_due_at_once_although_kubeadm_backdates_it(node):
    node.renew(certificateValidityPeriod="2m")
    report = node.reporter.report()
    due = [len(Calendar(now() + timedelta(seconds=s), timedelta(30)).to_renew(report)) for s in (0, 90)]
    assert due == [0, 11]


def test_automatic_renewal_shortens_no_certificate_and_replaces_none_unless_a_due_one_gains(node):
    long_lived = node.files
    node.renew(certificateValidityPeriod="10m")
    for name in long_lived.keys() - {"scheduler.conf"}:
        (node.etc / name).write_bytes(long_lived[name])
    before = node.files
    with pytest.raises(CannotInstall, match="Raise certificateValidityPeriod"):
        node.renew(due=["apiserver"], certificateValidityPeriod="1h")
    assert node.files == before
    node.renew(due=["scheduler.conf"], certificateValidityPeriod="1h")
    assert before.keys() - unchanged(before, node) == {"scheduler.conf"}


@pytest.mark.parametrize(
    "fields",
    [
        {"kubernetesVersion": "v1.31.0"},
        {"etcd": {"external": {"endpoints": ["https://127.0.0.1:1"]}}},
        {"certificatesDir": "/somewhere/else"},
    ],
)
def test_the_cluster_configuration_does_not_decide_what_is_renewed(node, fields):
    before = node.files
    node.renew(**fields)
    assert unchanged(before, node) == NEVER_RENEWED


def another_key(staged):
    shutil.copy(staged / "pki/etcd/peer.key", staged / "pki/etcd/server.key")


def another_ca(staged):
    Authority(staged / "pki", "ca").server("apiserver")


def another_user(staged):
    shutil.copy(staged / "admin.conf", staged / "scheduler.conf")


def another_server(staged):
    file = staged / "admin.conf"
    file.write_text(file.read_text().replace("203.0.113.1", "127.0.0.1"))


def half_written(staged):
    file = staged / "pki/front-proxy-client.crt"
    file.write_bytes(file.read_bytes()[:200])


@pytest.mark.parametrize(
    ("tamper", "words"),
    [
        (another_key, "etcd-server does not match its key"),
        (another_ca, "apiserver is not signed by .* is not valid for 203.0.113.1, cp"),
        (another_user, "is for kubernetes-admin, and not for system:kube-scheduler"),
        (another_server, "admin.conf names another server"),
        (half_written, "issued no new front-proxy-client"),
    ],
)
def test_one_bad_new_file_keeps_all_out(node, tamper, words):
    before = node.files
    node.jobs.after_kubeadm.append(tamper)
    with pytest.raises(CannotInstall, match=words):
        node.renew()
    assert node.files == before


def test_kubeadms_error_is_quoted(node):
    with pytest.raises(KubeadmFailed, match=r"kubeadm v1 failed: .*soon"):
        node.renew(certificateValidityPeriod="soon")


def test_with_an_external_ca_nothing_is_changed(node):
    (node.etc / "pki/ca.key").unlink()
    before, report = node.files, node.reporter.report()
    assert (report.external_ca, {each.renewed_by for each in report.items}) == (True, {RenewedBy.ADMIN})
    for work in (node.renew, lambda: node.set_names("api.example.com")):
        with pytest.raises(CannotInstall, match="Have your CA"):
            work()
    assert node.files == before


def test_what_the_admin_got_elsewhere_or_lacks_is_left_alone(node, tmp_path):
    for made in Authority(tmp_path, "company").server("apiserver"):
        shutil.copy(made, node.etc / "pki")
    shutil.rmtree(node.etc / "pki/etcd")
    (node.etc / "super-admin.conf").unlink()
    (node.etc / "admin.conf").write_text("not: a kubeconfig")
    before = node.files
    node.renew()
    assert set(before) - unchanged(before, node) == {
        *(
            f"pki/{name}-client.{part}"
            for name in ("apiserver-kubelet", "front-proxy")
            for part in ("crt", "key")
        ),
        *("controller-manager.conf", "scheduler.conf"),
    }
    assert node.reporter.report().unreadable == [str(node.etc / "admin.conf")]


def test_the_admins_symlinks_stay(node, tmp_path):
    (vault := tmp_path / "vault").mkdir()
    links = [node.etc / name for name in ("pki/apiserver.crt", "pki/apiserver.key", "admin.conf")]
    for link in links:
        link.symlink_to(link.rename(vault / link.name))
    before = node.files
    node.renew()
    assert (unchanged(before, node), all(link.is_symlink() for link in links)) == (NEVER_RENEWED, True)


def test_the_links_of_an_interrupted_swap_are_noticed_and_removed(node):
    pki, before = node.etc / "pki", node.files
    (pki / ".lastgood/old").mkdir(parents=True)
    (pki / ".lastgood/current").symlink_to("old")
    (pki / "apiserver.crt").rename(pki / ".lastgood/old/apiserver.crt")
    (pki / "apiserver.crt").symlink_to(".lastgood/current/apiserver.crt")
    assert node.renewer.was_interrupted()
    node.renewer.clean_up()
    assert (node.files, node.renewer.was_interrupted()) == (before, False)


def test_names_come_survive_a_renewal_and_go_but_kubeadms_own_stay(node):
    own, more = set(node.reporter.report().server_names), {"*.example.com", "203.0.113.7", "2001:db8::7"}
    assert node.set_names(*more, "kubernetes") == own | more
    assert node.tend().trial.outcome is Outcome.UNCHANGED
    node.renew()
    assert node.set_names("203.0.113.7") == own | {"203.0.113.7"}
    assert node.set_names() == own


def test_a_name_that_kubeadm_now_gives_anyway_is_not_dropped_again_and_again(node):
    node.set_names("api.example.com")
    node.roll_out({})
    candidate = node.reconciler.installer.candidates.running()
    cluster = {
        "apiVersion": "kubeadm.k8s.io/v1beta4",
        "kind": "ClusterConfiguration",
        "kubernetesVersion": "v1.34.3",
    }
    endpoint = {"controlPlaneEndpoint": "api.example.com:6443"}
    node.renewer.change_names(yaml.safe_dump(cluster | endpoint), candidate.name_change, candidate.manifest)
    assert "api.example.com" in node.reporter.report().server_names
    assert not node.reconciler.installer.candidates.running().name_change


def test_dropping_a_name_in_use_is_refused_until_that_is_accepted(node):
    node.set_names("*.example.com")
    node.client_names = {"api.example.com": "kube-proxy", "cp": "a kubeconfig"}
    refused = node.roll_out({}).trial
    assert (refused.outcome, "api.example.com, which kube-proxy uses" in refused.message) == (
        Outcome.REFUSED,
        True,
    )
    assert node.roll_out({}, acceptRisks=[refused.message.split('"')[1]]).trial.outcome is Outcome.UNCHANGED
