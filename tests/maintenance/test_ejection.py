"""The order of an eject, what refuses it, and what it holds back afterwards."""

from dataclasses import replace
from datetime import timedelta

import pytest
import yaml

from lastgood.api.base import Metadata
from lastgood.api.config import ComponentConfig, ConfigSpec, RolloutOptions
from lastgood.api.maintenance import Operation
from lastgood.api.node import EjectionReport, Outcome, PublishedBase, RevisionRef
from lastgood.api.node_version import ComponentVersion, VersionReport
from lastgood.api.revision import ComponentRevision, RevisionSpec, Snapshot
from lastgood.cli.plans.eject import doubts, eject_plan
from lastgood.components.static_rules import PROGRAMS
from lastgood.maintenance.ejection import Ejection
from lastgood.maintenance.status import revoked
from lastgood.manifest.remainder import whole_command_patch
from lastgood.rollout import plan as rollout_plan
from lastgood.rollout.steps import Assign, Phase
from lastgood.upgrade import plan as upgrade_plan
from tests.maintenance.model_site import MANAGER, SCHEDULER, SERVER, YEAR, Site
from tests.manifest.samples import KUBEADM, USUAL, extra_args
from tests.rollout.world import World
from tests.upgrade.control_plane import NEW, ControlPlane

VERSION = USUAL["kubernetesVersion"]
SPEC = {"args": {"profiling": False, "v": 1}, "files": {"a": {}}, "nodeOverrides": [{"args": {"v": 2}}]}


def version(binary=VERSION, emulated=""):
    return VersionReport(running=ComponentVersion(binary=binary, emulated=emulated), manifest="m")


class EjectingSite(Site):
    def __init__(self):
        super().__init__(2)
        self.cluster, self.may_upload, self.desired = yaml.safe_dump(USUAL), True, ""
        for component, node in self.nodes:
            base = PublishedBase(manifest=KUBEADM.decode().replace(SERVER, component))
            report = EjectionReport(kubernetes_dir="/srv/k8s") if component == SERVER else None
            self.set_status((component, node), base=base, version=version(), ejection=report)
        self.set_status((SERVER, "cp2"), current=RevisionRef(number=1, digest="d", overrides=[0]))

    @property
    def ejection(self):
        def revision(spec):
            stored = RevisionSpec(number=1, digest="d", reason="", snapshot=Snapshot.model_validate(spec))
            return ComponentRevision(metadata=Metadata(name="rev-1"), spec=stored)

        specs = {SERVER: SPEC, MANAGER: {}, SCHEDULER: {}}
        fleets = {name: replace(self.fleet(name), revisions=[revision(specs[name])]) for name in specs}
        return Ejection(fleets, PROGRAMS, self.cluster)

    @property
    def state(self):
        if not self.request.spec.eject:
            return super().state
        return replace(super().state, ejection=self.ejection, desired_version=self.desired)

    def upload(self):
        if self.may_upload:
            self.done.append(("upload", ""))
            self.cluster = yaml.safe_dump(self.ejection.wanted)

    @property
    def operations(self):
        return [target.task.operation for target in self.targets]


@pytest.fixture
def site():
    return EjectingSite()


def test_all_nodes_copy_before_any_moves_and_are_verified_against_the_uploaded_configuration(site):
    site.set_status(
        (SERVER, "cp2"),
        ejection=EjectionReport(kubernetes_dir="/srv/k8s", patches=[whole_command_patch(MANAGER)]),
    )
    end = site.carry_out(eject=True)

    assert site.operations == [Operation.COPY] * 2 + [Operation.MOVE] * 6 + [Operation.VERIFY] * 2
    assert site.done.index(("upload", "")) == 8
    assert (end.type, end.reason) == ("Ready", "Ejected")
    assert "/srv/k8s/lastgood can be deleted" in end.message
    assert "`--patches /srv/k8s/ejected/patches`" in end.message
    assert "the whole command of kube-controller-manager," in end.message


def test_only_what_all_nodes_share_is_uploaded_and_the_plan_shows_it(site):
    plan = "\n".join(eject_plan(site.ejection))
    assert "needs no patches" in site.carry_out(eject=True).message

    section = yaml.safe_load(site.cluster)["apiServer"]
    assert section["extraArgs"] == extra_args(profiling="false")
    assert section["extraVolumes"][0]["hostPath"] == "/srv/k8s/ejected/kube-apiserver"
    assert ("+  - name: profiling" in plan, "Restart kube-apiserver from the copies" in plan) == (True, True)
    assert "Leave the ConfigMap" in "\n".join(eject_plan(site.ejection))
    assert list(doubts(site.ejection, {})) == []


@pytest.mark.parametrize("passing", range(3))
def test_the_first_failure_ends_it_and_the_folder_must_stay(site, passing):
    site.outcomes[SERVER, "cp1"] = ["passes"] * passing + [Outcome.FAILED]
    end = site.carry_out(eject=True)

    assert (end.type, site.done[-1], site.request.has_ejected) == ("Stalled", (SERVER, "cp1"), False)
    assert ("keep /srv/k8s/lastgood" in end.message, "can be deleted" in end.message) == (True, False)
    assert (("upload", "") in site.done) == (passing == 2)


def test_an_upload_that_does_not_stick_fails_it(site):
    site.may_upload = False
    assert "the update of kubeadm-config failed" in site.carry_out(eject=True).message
    assert Operation.VERIFY not in site.operations


def test_a_node_that_joins_meanwhile_was_not_verified(site):
    site.ask(eject=True)
    site.step()
    for component in PROGRAMS:
        site.nodes[component, "cp3"] = site.nodes[component, "cp1"].changed(metadata=Metadata(name="cp3"))
    assert "cp3 has joined meanwhile" in site.settle().message


def pause(site):
    spec = ConfigSpec(rollout=RolloutOptions(paused=True))
    site.configs[SCHEDULER] = ComponentConfig(metadata=Metadata(name="cluster"), spec=spec)


def lose_overlay(site):
    site.configs[SERVER] = ComponentConfig(metadata=Metadata(name="cluster"))
    site.set_status((SERVER, "cp2"), overlay_missing=True)


def configured(site, **fields):
    site.cluster = yaml.safe_dump(USUAL | fields)


REFUSALS = {
    "is not finalized": lambda site: site.set_status((SCHEDULER, "cp2"), version=version(emulated="1.33")),
    "Finish that upgrade first": lambda site: site.set_status((MANAGER, "cp1"), version=version("v1.33.4")),
    "asks for v1.35.0": lambda site: setattr(site, "desired", "v1.35.0"),
    "would render another version": lambda site: configured(site, kubernetesVersion="v1.33.4"),
    "no well-formed ClusterConfiguration": lambda site: configured(site, apiServer={"extraArgs": ["v=1"]}),
    "Restore it with": lambda site: setattr(site, "cluster", ""),
    "older release": lambda site: site.set_status((SERVER, "cp2"), ejection=None),
    "has not ended": lambda site: site.set_status((SERVER, "cp1"), current=RevisionRef(number=2, digest="e")),
    "is paused": pause,
    "without the APIServerConfig's settings on cp2": lose_overlay,
    "on cp2 is not ready": lambda site: site.set_status((MANAGER, "cp2"), ready=False),
    "yet to adopt kube-scheduler": lambda site: site.set_status((SCHEDULER, "cp2"), base=None),
}


@pytest.mark.parametrize("words", REFUSALS)
def test_it_does_not_begin(site, words):
    REFUSALS[words](site)
    end = site.carry_out(eject=True)
    assert (end.type, words in end.message, site.done) == ("Stalled", True, [])


def test_nothing_is_renewed_after_an_eject(site):
    site.carry_out(eject=True)
    done = list(site.done)
    assert site.live(2 * YEAR, timedelta(30))
    assert site.done == done


def test_no_revision_is_tried_after_an_eject_except_on_a_server_that_is_down():
    world = World(1)
    world.apply(args={"v": 1}, rollout={"paused": True})

    def decision():
        config = world.config.changed(spec=ConfigSpec(args={"v": 1}))
        return rollout_plan.decide(replace(world.rollout, config=config, ejected=True))

    assert (decision().phase, decision().action) == (Phase.PAUSED, None)
    assert "kubectl delete controlplanemaintenance" in decision().message
    world.report("cp1", ready=False)
    world.wait(40)
    assert isinstance(decision().action, Assign)


def test_no_upgrade_begins_after_an_eject():
    plane = ControlPlane()
    plane.ask(NEW)
    decision = upgrade_plan.decide(replace(plane.upgrade, ejected=True))
    assert (decision.phase, decision.actions) == (Phase.PAUSED, ())


def test_an_override_stays_out_of_the_config_map_also_if_every_node_matches_it(site):
    site.set_status((SERVER, "cp1"), current=RevisionRef(number=1, digest="d", overrides=[0]))
    assert site.ejection.wanted["apiServer"]["extraArgs"] == extra_args(profiling="false")


def test_the_plan_shows_no_password_of_the_config_map(site):
    configured(
        site, apiServer={"extraEnvs": [{"name": "HTTPS_PROXY", "value": "http://pat:hunter2@127.0.0.1:1"}]}
    )
    assert "http://[redacted]@" in "".join(eject_plan(site.ejection))


def test_the_verdict_is_withdrawn_once_a_manifest_mounts_the_folder_again(site):
    site.carry_out(eject=True)
    assert revoked(site.request, site.fleet(SERVER)) is None

    site.set_status(
        (SERVER, "cp2"), ejection=EjectionReport(kubernetes_dir="/srv/k8s", dependents=[SCHEDULER])
    )
    request = site.request.changed(status=revoked(site.request, site.fleet(SERVER)))

    assert (request.end.type, request.end.reason, request.has_ejected) == ("Stalled", "FolderInUse", False)
    assert "kube-scheduler on cp2" in request.end.message
