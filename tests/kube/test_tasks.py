import asyncio

import pytest

from lastgood.kube.tasks import together


async def test_a_failure_is_raised_only_once_the_other_calls_have_ended():
    async def fail():
        raise LookupError

    other = asyncio.ensure_future(asyncio.Event().wait())
    with pytest.raises(LookupError):
        await together(other, fail())
    assert other.cancelled()


async def test_results_keep_the_order_of_the_calls():
    assert await together(asyncio.sleep(0.01, "slow"), asyncio.sleep(0, "quick")) == ["slow", "quick"]
