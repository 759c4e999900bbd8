"""Which requests are repeated after a 429. The other end only counts them, and is no API server."""

import pytest
from aiohttp import web
from aiohttp.test_utils import RawTestServer
from kubernetes.aio.client import Configuration

from lastgood.kube import client as kube


@pytest.mark.parametrize(
    ("patient", "method", "refusals", "expected"),
    [
        (True, "GET", 2, (200, 3)),
        (True, "GET", 99, (429, 10)),
        (True, "DELETE", 2, (429, 1)),
        (False, "GET", 2, (429, 1)),
    ],
)
async def test_only_a_patient_client_repeats_and_only_reads(monkeypatch, patient, method, refusals, expected):
    monkeypatch.setattr(kube, "_RETRY_AFTER_SECONDS", 0)
    requests = []

    async def answer(request):
        requests.append(request)
        return web.Response(status=429 if len(requests) <= refusals else 200)

    async with RawTestServer(answer) as server:
        client = kube.Client(Configuration(host=f"http://127.0.0.1:{server.port}"))
        try:
            response = await (client.patient() if patient else client).request(method, "/")
        finally:
            await client.close()

    assert (response.status, len(requests)) == expected
