from lastgood.controllers.operator.namespace import ENFORCE
from tests.support.cluster import NAMESPACE
from tests.support.fleet import Fleet
from tests.support.waiting import eventually, throughout

VALUES = {"rollout": {"enabled": True}}
PATH = f"/api/v1/namespaces/{NAMESPACE}"


def test_the_operator_labels_its_namespace_with_the_charts_rights_but_keeps_an_admins_choice(cluster):
    fleet = Fleet(cluster)
    fleet.join()

    def level():
        return fleet.api.get(PATH)["metadata"]["labels"].get(ENFORCE)

    operator = fleet.install(VALUES)
    assert eventually(level, "the namespace is labelled") == "privileged"

    operator.kill()
    fleet.api.patch(PATH, {"metadata": {"labels": {ENFORCE: "baseline"}}})
    fleet.install(VALUES)
    throughout(lambda: level() == "baseline", "the label stays", 2)
