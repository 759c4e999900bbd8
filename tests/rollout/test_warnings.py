"""The nodes' warnings in the config's status and its events."""

import re

from lastgood.api.config import ConfigWarning
from tests.rollout.test_reasons import named_in
from tests.rollout.world import World
from tests.support.cluster import ROOT

LOG = ConfigWarning(reason="AuditLogNotOnNode", message="the log is lost")
JOIN = ConfigWarning(reason="JoinNeedsClusterInfo", message="no node can join")


def report(world, name, *warnings):
    world.report(name, warnings=list(warnings))
    world.operate()
    return world.config.status.warnings


def test_a_warning_is_listed_and_announced_once_for_as_long_as_any_node_has_it():
    world = World()
    world.apply()
    assert report(world, "cp1", JOIN) == [JOIN]
    assert report(world, "cp2", JOIN, LOG) == [LOG, JOIN]
    world.restart_operator()
    assert report(world, "cp1") == [LOG, JOIN]
    assert (world.holds("Ready"), world.holds("Degraded")) == (True, False)
    assert report(world, "cp2") == []

    told = [tuple(event) for event in world.events if event.warning]
    assert told == [(JOIN.reason, JOIN.message, True), (LOG.reason, LOG.message, True)]


def test_the_page_on_the_status_has_every_warning_about_a_configuration():
    files = ("components/apiserver/rules/warnings.py", "manifest/limits.py")
    source = "".join((ROOT / "operator/lastgood" / file).read_text() for file in files)
    reasons = set(re.findall(r'(?:reason=|else )"([A-Z]\w+)"', source))
    assert LOG.reason in reasons
    assert reasons <= named_in("status.md")
