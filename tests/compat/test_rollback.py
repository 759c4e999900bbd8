"""After a `helm rollback`, a release carries on from whatever today's code left on a node."""

import json

from tests.compat import stories


def test_the_release_takes_todays_trials_to_the_same_end(source):
    moments = stories.record()["in trial"]
    nodes = {name: moment["node"] for name, moment in moments.items()}

    endings = json.loads(source.python("-m", "tests.compat.resume", stdin=json.dumps(nodes)))

    assert endings == {name: at["end"] | {"ready": True, "hold": ""} for name, at in moments.items()}
