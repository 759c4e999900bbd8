"""Owners, dependents and namespaces, made through a server that serves them all."""

from tests.support.waiting import eventually

BINDINGS = "/apis/admissionregistration.k8s.io/v1/validatingadmissionpolicybindings"


def namespace(api, name):
    api.create("/api/v1/namespaces", {"metadata": {"name": name}})
    return f"/api/v1/namespaces/{name}"


def daemon_set(api, within, name):
    labels = {"app": name}
    pod = {"metadata": {"labels": labels}, "spec": {"containers": [{"name": "main", "image": "pause"}]}}
    body = {"metadata": {"name": name}, "spec": {"selector": {"matchLabels": labels}, "template": pod}}
    return api.create(f"/apis/apps/v1/namespaces/{within}/daemonsets", body)


def config_map(api, name, *owners):
    references = [
        {key: owner[key] for key in ("apiVersion", "kind")}
        | {key: owner["metadata"][key] for key in ("name", "uid")}
        for owner in owners
    ]
    body = {"metadata": {"name": name, "ownerReferences": references}}
    return api.create("/api/v1/namespaces/default/configmaps", body)


def path(thing):
    prefix = "/api/v1" if thing["apiVersion"] == "v1" else f"/apis/{thing['apiVersion']}"
    metadata = thing["metadata"]
    return f"{prefix}/namespaces/{metadata['namespace']}/{thing['kind'].lower()}s/{metadata['name']}"


def owners(api, thing):
    """The names of an object's owners, or None if it is gone."""
    found = api.find(path(thing))
    return found and [owner["name"] for owner in found["metadata"].get("ownerReferences", [])]


def collects_garbage(api, name):
    """Wait until the garbage collector has deleted the dependent of a ConfigMap."""
    owner = config_map(api, f"{name}-owner")
    garbage = config_map(api, name, owner)
    api.delete(path(owner))
    eventually(lambda: not api.find(path(garbage)), "real garbage is collected")


def condition(api, namespace_path, kind="HeldByLastgood"):
    conditions = api.get(namespace_path)["status"].get("conditions", [])
    return next((each for each in conditions if each["type"] == kind), None)


def both_up(status):
    return status.guards.namespaces.up and status.guards.garbage_collector.up


def in_force(server):
    """Whether this server refuses the garbage collector the dependent of a DaemonSet."""
    reference = {"apiVersion": "apps/v1", "kind": "DaemonSet", "name": "any", "uid": "any"}
    # A ConfigMap would be garbage. The collector never looks at events.
    body = {"apiVersion": "v1", "kind": "Event", "metadata": {"ownerReferences": [reference]}}
    where = "/api/v1/namespaces/default/events/canary"
    server.api.apply(where, body)
    collector = {"Impersonate-User": "system:serviceaccount:kube-system:generic-garbage-collector"}
    return (
        b"lastgood-garbage-collector-guard"
        in server.api.request("DELETE", where, {"dryRun": ["All"]}, collector).body
    )
