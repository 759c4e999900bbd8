"""kube-controller-manager's name and port, and the flags that lastgood treats specially."""

from lastgood.api.components import CONTROLLER_MANAGER
from lastgood.components.elected.program import LIST_FLAGS
from lastgood.manifest.program import Program

KUBE_CONTROLLER_MANAGER = Program(
    name=CONTROLLER_MANAGER.name,
    default_port=10257,
    merged_flags=("feature-gates",),
    kubeadm_list_flags=("controllers",),
    other_list_flags=LIST_FLAGS,
)
