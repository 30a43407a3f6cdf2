"""Usage: standalone.py ADDRESS PAGE...

Runs the pages' Python examples, and the calls that depend on the version of Python, gRPC or protobuf.
`scripts/check_client.sh` runs it where only the client is installed, so it cannot use pytest.
"""

import asyncio
import faulthandler
import io
import json
import pickle
import pkgutil
import re
import sys
from contextlib import redirect_stdout
from datetime import datetime, timedelta, timezone
from importlib import import_module
from pathlib import Path
from unittest import TestCase

import everwhen_client
from everwhen_client import (
    AsyncClient,
    Client,
    Episode,
    EverwhenError,
    InvalidArgumentError,
    Kind,
    NotFoundError,
    Reason,
    Role,
)

raises = TestCase().assertRaisesRegex


def run_example(page, address):
    program = "\n".join(re.findall(r"^```python\n(.*?)^```$", page.read_text(encoding="utf-8"), re.M | re.S))
    assert "127.0.0.1:7410" in program, f"{page} has no example with an address"
    with redirect_stdout(io.StringIO()) as printed:
        exec(compile(program.replace("127.0.0.1:7410", address), page, "exec"), {})
    assert printed.getvalue().strip(), f"the example of {page} found nothing"


def check_values(memory):
    at = datetime(2024, 3, 1, 9, 30, 0, 123456, timezone(timedelta(hours=5, minutes=45)))
    [episode] = memory.add_episodes([Episode("The mast is cracked", role="tool", occurred_at=at, metadata={"k": "v"})])
    assert memory.episode(episode.id) == episode == pickle.loads(pickle.dumps(episode))
    assert (episode.occurred_at.isoformat(), episode.metadata) == (at.isoformat(), {"k": "v"})
    assert episode.role is Role.TOOL
    assert (str(Role.TOOL), f"{Role.TOOL:>5}", json.dumps(Role.TOOL)) == ("tool", " tool", '"tool"')
    assert [hit.id for hit in memory.search("mast", kinds=[Kind.EPISODE])] == [episode.id]

    for value, since in ("Kiel", at), ("Oslo", at + timedelta(days=30)):
        memory.record_fact(subject="boat", attribute="port", value=value, cardinality="one", valid_from=since)
    assert [fact.value for fact in memory.query_facts(subject="boat")] == ["Oslo"]
    assert [fact.value for fact in memory.query_facts(subject="boat", valid_at=at)] == ["Kiel"]


def check_errors(memory):
    with raises(InvalidArgumentError, "time zone"):
        memory.add_episodes([Episode("x", occurred_at=datetime(2024, 3, 1))])  # noqa: DTZ001
    with raises(InvalidArgumentError, "text") as caught:
        memory.add_episodes([Episode("x"), Episode("")])
    assert (caught.exception.reason, caught.exception.field) == ("INVALID_FIELD", "episodes[1].text")
    with raises(NotFoundError, "no episode") as caught:
        memory.episode("0" * 32)
    assert caught.exception.reason == Reason.ITEM_NOT_FOUND


async def check_asyncio(address):
    async with AsyncClient(address) as client:
        memory = client.space("asyncio")
        [episode] = await memory.add_episodes([Episode("The sail is torn")])
        assert (await memory.search("sail"))[0].id == episode.id
        entries = [entry async for entry in memory.watch(stop_at_end=True)]
        assert entries[0].item_id == episode.id
        closed, cancelled = (asyncio.ensure_future(anext(client.space("empty").watch())) for _ in range(2))
        await memory.info()
        cancelled.cancel()
    with raises(EverwhenError, "the client is closed"):
        await closed
    await asyncio.wait([cancelled])
    assert cancelled.cancelled()


def main(address, *pages):
    faulthandler.dump_traceback_later(120, exit=True)
    for module in pkgutil.walk_packages(everwhen_client.__path__, "everwhen_client."):
        import_module(module.name)
    with Client(address, retry_seconds=60) as client:
        check_values(client.space("values"))
        check_errors(client.space("values"))
    asyncio.run(check_asyncio(address))
    for page in pages:
        run_example(Path(page), address)


if __name__ == "__main__":
    main(*sys.argv[1:])
