"""A small valid object of each common type, for a dry run that is to get as far as a webhook. Pure."""

from lastgood.components.apiserver.checks.pods import ordinary_pod
from lastgood.manifest.pod import Json

NAME = "lastgood-check"

_POD = ordinary_pod()["spec"]
_SELECTED = {
    "selector": {"matchLabels": {"app": NAME}},
    "template": {"metadata": {"labels": {"app": NAME}}, "spec": _POD},
}
_JOB = {"template": {"spec": _POD | {"restartPolicy": "Never"}}}
_CLAIM = {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}}
_BACKEND = {"service": {"name": NAME, "port": {"number": 80}}}

SAMPLES: dict[tuple[str, str], Json] = {
    ("", "configmaps"): {},
    ("", "pods"): {"spec": _POD},
    ("", "secrets"): {},
    ("", "serviceaccounts"): {},
    ("", "namespaces"): {},
    ("", "services"): {"spec": {"clusterIP": "None", "ports": [{"port": 80}]}},
    ("", "persistentvolumeclaims"): {"spec": _CLAIM},
    **{
        ("apps", plural): {"spec": _SELECTED}
        for plural in ("deployments", "daemonsets", "statefulsets", "replicasets")
    },
    ("batch", "jobs"): {"spec": _JOB},
    ("batch", "cronjobs"): {"spec": {"schedule": "0 0 * * *", "jobTemplate": {"spec": _JOB}}},
    ("networking.k8s.io", "ingresses"): {"spec": {"defaultBackend": _BACKEND}},
    ("networking.k8s.io", "networkpolicies"): {"spec": {"podSelector": {}}},
}
"""The fields beside the metadata, by group and resource. The first that a webhook takes is sent."""
