"""The controller manager's own rules. Numbers are cases of docs/checks.md."""

import pytest

from lastgood.components.controller_manager.rules import ControllerManagerRules
from tests.components.elected.samples import ids, manager, only

GRACE, SIGNING = "node-monitor-grace-period", "cluster-signing-duration"
CLEAN_UP, GC = "legacy-service-account-token-clean-up-period", "terminated-pod-gc-threshold"
NO_PAIR = {"cluster-signing-cert-file": None, "cluster-signing-key-file": None}
EXTERNAL_CA = dict.fromkeys(NO_PAIR, "")  # as kubeadm writes it
DUAL = {"cluster-cidr": "10.244.0.0/16,fd00:1::/56", "service-cluster-ip-range": "10.96.0.0/16,fd00:2::/112"}
OVERLAP = {"cluster-cidr": "10.0.0.0/8"}
USUAL_SIGNERS = ("kube-apiserver-client", "kubelet-client", "kubelet-serving")


def pairs(*signers):
    return {
        f"cluster-signing-{each}-{part}-file": "/readable" for each in signers for part in ("cert", "key")
    }


def risks(old, new):
    return ControllerManagerRules().risks(manager(old), manager(new, {"/readable": b""}))


@pytest.mark.parametrize(
    ("old", "new", "risk", "phrase"),
    [
        ({}, NO_PAIR, "csr-unsigned", "approved requests would never be signed"),  # 7
        ({}, EXTERNAL_CA, "csr-unsigned", "kube-apiserver-client, kubelet-client, kubelet-serving, so"),
        ({}, {"cluster-signing-key-file": None}, "csr-unsigned", "never be signed"),
        ({}, NO_PAIR | pairs("kubelet-serving"), "csr-unsigned", "kube-apiserver-client, kubelet-client, so"),
        ({}, NO_PAIR | pairs("legacy-unknown"), "csr-unsigned", "never be signed"),
        (NO_PAIR | pairs("kubelet-client"), NO_PAIR, "csr-unsigned", "signers kubelet-client, so"),
        (
            {},
            {GRACE: "10s"},
            GRACE,
            "with --node-monitor-grace-period=10s, a node whose kubelet is late",
        ),  # 12
        *(({}, {GRACE: short}, GRACE, "30s or more") for short in ("0.4m", "29999ms", "0", "0s", "0h0m0.0s")),
        ({}, {GRACE: ["1m", "20s"]}, GRACE, "=20s"),
        ({GRACE: "20s"}, {GRACE: "16s"}, GRACE, "=16s"),
        ({}, {SIGNING: "59m59s"}, SIGNING, "1h or more"),
        ({}, {SIGNING: "-8760h"}, SIGNING, "1h or more"),
        ({}, {CLEAN_UP: "168h0m0s"}, CLEAN_UP, "720h or more"),
        ({}, {GC: 1}, GC, "finished pods and their logs would be deleted"),  # 13
        ({}, {GC: [1000, 99]}, GC, "=99"),
        ({}, {GC: "0100"}, GC, "=64"),
        ({}, {GC: "0x10"}, GC, "=16"),
        ({GC: 0}, {GC: 10}, GC, "=10"),
        ({GC: 50}, {GC: 10}, GC, "=10"),
        ({}, OVERLAP, "ranges-overlap", "10.0.0.0/8 and 10.96.0.0/16"),
        ({}, {"service-cluster-ip-range": "10.244.9.0/24"}, "ranges-overlap", "and 10.244.9.0/24"),
        (DUAL, DUAL | {"cluster-cidr": "10.244.0.0/16,fd00:2::/56"}, "ranges-overlap", "in fd00:2::/56 and"),
        (OVERLAP | {"allocate-node-cidrs": False}, OVERLAP, "ranges-overlap", "10.0.0.0/8"),
        ({}, {"root-ca-file": "/typo.crt"}, "unreadable-file", "--root-ca-file=/typo.crt"),
        ({}, {"pv-recycler-pod-template-filepath-nfs": "/typo"}, "unreadable-file", "nfs=/typo"),
    ],
)
def test_a_harmful_change_is_refused(old, new, risk, phrase):
    assert phrase in only(risks(old, new), risk)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ({}, NO_PAIR | pairs(*USUAL_SIGNERS, "legacy-unknown")),
        ({}, EXTERNAL_CA | pairs(*USUAL_SIGNERS)),
        (EXTERNAL_CA, NO_PAIR),
        *(({}, {GRACE: enough}) for enough in ("30s", "0.5m", "1m0s", "40000ms", ["10s", "50s"])),
        ({GRACE: "16s"}, {GRACE: "16s", "v": 2}),
        ({GRACE: "16s"}, {GRACE: "20s"}),
        ({GRACE: "5m"}, {}),
        ({}, {SIGNING: "60m", CLEAN_UP: "8760h0m0s"}),
        *(({}, {GC: enough}) for enough in (100, 12500, 0, -1)),
        ({GC: 10}, {GC: 10, "v": 2}),
        ({GC: 10}, {GC: 50}),
        ({}, DUAL),
        (OVERLAP, OVERLAP | {"v": 2}),
        ({}, OVERLAP | {"allocate-node-cidrs": False}),
        ({}, {"root-ca-file": "/readable"}),
        ({}, {"root-ca-file": None}),
        # The pre-flight's own error is the better one.
        ({}, pairs("kubelet-serving")),
        *(({}, {GRACE: invalid}) for invalid in (10, "1d", "")),
        *(({}, {GC: invalid}) for invalid in ("few", True, "1.5")),
    ],
)
def test_a_harmless_change_is_not_refused(old, new):
    assert ids(risks(old, new)) == []
