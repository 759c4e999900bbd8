"""The users and groups that the cluster's role bindings name."""

from collections.abc import Iterable
from typing import NamedTuple

from lastgood.common.text import few
from lastgood.components.apiserver.reader import ServerReader, name_of

USER, GROUP = "User", "Group"

_RBAC = "/apis/rbac.authorization.k8s.io/v1"
_BUILT_IN = ("system:", "kubeadm:")
_OWN_USERS = ("kube-apiserver", "kube-apiserver-kubelet-client")


class Subject(NamedTuple):
    kind: str
    name: str

    @property
    def is_built_in(self) -> bool:
        return self.name.startswith(_BUILT_IN) or self.name in _OWN_USERS


class Grant(NamedTuple):
    """One role that one binding gives to one user or group."""

    subject: Subject
    role: str
    namespace: str
    binding: str


def read_grants(server: ServerReader) -> set[Grant]:
    return {
        Grant(
            Subject(subject["kind"], subject["name"]),
            role=f"{item['roleRef']['kind']} {item['roleRef']['name']}",
            namespace=item["metadata"].get("namespace", ""),
            binding=f"{kind} {name_of(item)}",
        )
        for kind in ("ClusterRoleBinding", "RoleBinding")
        for item in server.items(f"{_RBAC}/{kind.lower()}s")
        for subject in item.get("subjects") or []
        if subject["kind"] in (USER, GROUP)
    }


def bindings_of(grants: Iterable[Grant]) -> str:
    """Return the names of the first few bindings, for a message."""
    return few(sorted({grant.binding for grant in grants}))
