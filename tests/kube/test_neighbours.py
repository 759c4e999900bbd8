"""Which components count as managed, on a real server."""

import pytest

from lastgood.api.components import API_SERVER, SCHEDULER
from lastgood.kube.client import Denied, connect
from lastgood.kube.neighbours import read_neighbours
from tests.support.cluster import NAMESPACE
from tests.support.waiting import eventually

RBAC = "/apis/rbac.authorization.k8s.io/v1"


async def test_a_config_counts_at_once_and_is_overlooked_only_under_an_older_chart(cluster):
    server = cluster.server()
    server.install_crds()
    head = {"apiVersion": "lastgood.dev/v1alpha1", "kind": "SchedulerConfig", "metadata": {"name": "cluster"}}
    server.api.create("/apis/lastgood.dev/v1alpha1/schedulerconfigs", head | {"spec": {}})

    async def managed(kubeconfig):
        async with connect(str(kubeconfig)) as client:
            return [each.name for each in await read_neighbours(client, NAMESPACE, API_SERVER)]

    assert await managed(server.kubeconfig) == [SCHEDULER.name]

    user = cluster.kubeconfig(server, cluster.user("old"))
    with pytest.raises(Denied):  # as a starting server answers everyone
        await managed(user)

    name = {"metadata": {"name": "old"}}
    rules = [{"apiGroups": ["lastgood.dev"], "resources": ["apiservernodes"], "verbs": ["list"]}]
    binding = {
        "subjects": [{"kind": "User", "name": "old"}],
        "roleRef": {"kind": "ClusterRole", "name": "old"},
    }
    server.api.create(f"{RBAC}/clusterroles", name | {"rules": rules})
    server.api.create(f"{RBAC}/clusterrolebindings", name | binding)
    right = {"verb": "list", "group": "lastgood.dev", "resource": "apiservernodes"}
    review = {"spec": {"user": "old", "resourceAttributes": right}}
    reviews = "/apis/authorization.k8s.io/v1/subjectaccessreviews"
    eventually(lambda: server.api.create(reviews, review)["status"]["allowed"])
    assert await managed(user) == []
