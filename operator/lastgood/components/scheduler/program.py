"""kube-scheduler's name and port, and the flags that lastgood treats specially."""

from lastgood.api.components import SCHEDULER
from lastgood.components.elected.program import LIST_FLAGS
from lastgood.manifest.program import Program

KUBE_SCHEDULER = Program(
    name=SCHEDULER.name, default_port=10259, merged_flags=("feature-gates",), other_list_flags=LIST_FLAGS
)
