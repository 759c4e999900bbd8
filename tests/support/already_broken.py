"""What an add-on leaves behind when it is half removed: webhooks and an aggregated API that nothing serves.

The webhook that fails closed is confined to one namespace. Anywhere else it would refuse the checks' pods on
the old server too, and so hide a false alarm about them.
"""

NAMESPACE = "abandoned"
GROUP_VERSION = "metrics.abandoned.example/v1"

_ADMISSION = "admissionregistration.k8s.io/v1"
_GONE = {"namespace": NAMESPACE, "name": "gone"}
_LABELS = {"app": "web"}


def _object(api_version: str, kind: str, name: str, **fields: object) -> dict:
    return {"apiVersion": api_version, "kind": kind, "metadata": {"name": name}, **fields}


def _webhooks(**fields: object) -> list[dict]:
    rule = {
        "apiGroups": [""],
        "apiVersions": ["v1"],
        "operations": ["CREATE", "UPDATE"],
        "resources": ["pods", "configmaps", "secrets"],
    }
    usual = {"admissionReviewVersions": ["v1"], "sideEffects": "None", "rules": [rule]}
    return [{"name": "policy.abandoned.example", **usual, **fields}]


BROKEN = [
    _object("v1", "Namespace", NAMESPACE),
    _object(
        _ADMISSION,
        "ValidatingWebhookConfiguration",
        "fails-closed",
        webhooks=_webhooks(
            failurePolicy="Fail",
            clientConfig={"service": _GONE},
            namespaceSelector={"matchLabels": {"kubernetes.io/metadata.name": NAMESPACE}},
        ),
    ),
    _object(
        _ADMISSION,
        "MutatingWebhookConfiguration",
        "fails-open",
        webhooks=_webhooks(failurePolicy="Ignore", clientConfig={"url": "https://127.0.0.1:9/"}),
    ),
    _object(
        "apiregistration.k8s.io/v1",
        "APIService",
        "v1.metrics.abandoned.example",
        spec={
            "group": "metrics.abandoned.example",
            "version": "v1",
            "service": _GONE,
            "insecureSkipTLSVerify": True,
            "groupPriorityMinimum": 100,
            "versionPriority": 100,
        },
    ),
    _object(
        "apps/v1",
        "Deployment",
        "web",
        metadata={"name": "web", "namespace": NAMESPACE},
        spec={
            "selector": {"matchLabels": _LABELS},
            "template": {
                "metadata": {"labels": _LABELS},
                "spec": {"containers": [{"name": "web", "image": "web", "imagePullPolicy": "Never"}]},
            },
        },
    ),
]
