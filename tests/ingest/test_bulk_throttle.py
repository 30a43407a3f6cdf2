import asyncio

from everwhen.ingest.pipeline import bulk_throttle
from everwhen.store.backlog import Lane


def test_only_the_bulk_lane_gives_way_to_an_import_and_not_for_ever(monkeypatch):
    monkeypatch.setattr(bulk_throttle, "_LONGEST_WAIT_SECONDS", 0.3)
    arriving = bulk_throttle.BulkThrottle()

    async def waits(lane):
        task = asyncio.create_task(arriving.give_way(lane))
        await asyncio.sleep(0)
        waited = not task.done()
        await asyncio.wait_for(task, 30)
        return waited

    with arriving.during(bulk=False):
        assert not asyncio.run(waits(Lane.BULK))
    with arriving.during(bulk=True):
        assert [asyncio.run(waits(lane)) for lane in (Lane.LIVE, Lane.BULK)] == [False, True]
