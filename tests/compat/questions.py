"""The questions that the checks put to a real server.

A journal holds the answers from before the swap under these words. A monitor that resumes the trial and
words a question otherwise cannot see its answer turn for the worse.
"""

import tempfile
from pathlib import Path

from tests.components.apiserver.faults.rig import Rig, Trial


def record() -> dict[str, str]:
    """Return the harm that each question looks for, by the question's words."""
    with tempfile.TemporaryDirectory() as folder, Rig(Path(folder)) as rig:
        answers = Trial(rig).before.answers
    # Every type gets the same question, and the types come and go with the version of Kubernetes.
    kept = [words for words in sorted(answers) if "listing one of" not in words or "deployments" in words]
    return {words: str(answers[words].reason) for words in kept}
