"""Which changes are about authentication, authorization or admission."""

import pytest

from lastgood.checks.traffic import Stage
from lastgood.components.apiserver.traffic.settings import access_change
from tests.manifest.samples import base

FLAGS = {
    "authentication-config": "/etc/lastgood/authn.yaml",
    "admission-control-config-file": "/etc/lastgood/admission.yaml",
    "audit-policy-file": "/etc/lastgood/audit.yaml",
}
FILES = {
    "authn.yaml": b"jwt: []",
    "admission.yaml": b"plugins: [{name: PodSecurity, path: pods/security.yaml}]",
    "pods/security.yaml": b"defaults: {}",
    "audit.yaml": b"rules: []",
}


def server(flags):
    manifest = base()
    manifest.set_flags({name: [value] if value else [] for name, value in (FLAGS | flags).items()})
    return manifest


@pytest.mark.parametrize(
    ("flags", "files", "expected"),
    [
        ({"v": "2", "event-ttl": "5m"}, {"audit.yaml": b"other"}, None),
        ({}, {"authn.yaml": b"other"}, (Stage.AUTHENTICATION, ["--authentication-config"])),
        ({"authentication-config": ""}, {}, (Stage.AUTHENTICATION, ["--authentication-config"])),
        ({"authorization-mode": "RBAC"}, {}, (Stage.AUTHORIZATION, ["--authorization-mode"])),
        ({}, {"pods/security.yaml": b"other"}, (Stage.ADMISSION, ["--admission-control-config-file"])),
        (
            {"enable-admission-plugins": "AlwaysPullImages", "api-audiences": "a"},
            {},
            (Stage.AUTHENTICATION, ["--api-audiences", "--enable-admission-plugins"]),
        ),
    ],
)
def test_a_flag_counts_with_every_file_that_it_leads_to(flags, files, expected):
    assert access_change(server({}), FILES, server(flags), FILES | files) == expected
