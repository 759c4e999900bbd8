"""Servers and types for the tests of pure decisions."""

from datetime import UTC, datetime, timedelta

from lastgood.coverage.compare import ServerView
from lastgood.coverage.discovery import Served, ServedType

START = datetime(2026, 1, 1, tzinfo=UTC)
VERBS = ("delete", "get", "list")


def at(seconds):
    return START + timedelta(seconds=seconds)


def kind(group_version, name, namespaced=True, verbs=VERBS):
    return ServedType(group_version, f"{name.lower()}s", name, namespaced, verbs)


POD = kind("v1", "Pod")
DAEMON_SET = kind("apps/v1", "DaemonSet")
WIDGET = kind("example.com/v1", "Widget")
CLAIM, BETA_CLAIM = (
    kind("resource.k8s.io/v1", "ResourceClaim"),
    kind("resource.k8s.io/v1beta1", "ResourceClaim"),
)


def served(*types, stale=()):
    return Served({each.key: each for each in types}, frozenset(stale))


def view(name, *types, stale=(), problem=""):
    return ServerView(
        name, f"{name}:6443", "v1.34.3", not problem, served(*types, stale=stale), START, problem
    )
