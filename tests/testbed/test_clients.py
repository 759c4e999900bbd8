"""The client that measures outages."""

import threading
import time

from testbed.clients import Fresh
from testbed.probe import Sample
from testbed.record import outages


class HangsOnce:
    """An endpoint whose first request fails, but only after a later one was answered."""

    def __init__(self):
        self.stop, self._first = threading.Event(), threading.Lock()

    def try_get(self, path):
        sent = time.time()
        if self._first.acquire(blocking=False):
            self.stop.wait(10)
            time.sleep(0.1)
            return Sample(sent, time.time() - sent, "reset")
        self.stop.set()
        return Sample(sent, 0)


def test_an_outage_ends_when_a_new_connection_is_answered_although_an_earlier_one_still_hangs():
    endpoint = HangsOnce()
    client = Fresh(endpoint, "/")
    client.run(endpoint.stop)

    hung, answered, *_ = client.samples
    assert outages(client.samples) == [(hung.sent, answered.sent)]
    assert answered.sent < hung.sent + hung.seconds
