"""The daily cap, and the pauses that a failing endpoint is given. The tests move the clock."""

import asyncio
from contextlib import suppress
from dataclasses import replace
from types import SimpleNamespace

import pytest
from tests.support.fake_llm import DROP, HANG, TOKENS, Completion, FakeLLM, Status

from everwhen.hosting.llm import MeteredLlm
from everwhen.memory.instants import DAY
from everwhen.models.llm import BadAnswerError, EndpointDownError, LlmError, LlmOptions, Prompt, TooLongError
from everwhen.store import usage
from everwhen.store.database import open_database, sqlite_url

PROMPT = Prompt("List the facts in JSON.", "I live in Kiel.", {"properties": {"facts": {"type": "array"}}})
MOST = PROMPT.estimated_tokens + 4096
FAILURES = {
    "400": Status(400),
    "401": Status(401),
    "429": Status(429, {"Retry-After": "0"}),
    "500": Status(500),
    "error body": Status(200, body={"error": {"code": 429}}),
    "garbage": Status(200, body=b"\xff"),
    "prose": "Kiel is a city.",
    "other JSON": {"city": "Kiel"},
    "empty": "",
    "cut off": Completion("{", "length"),
    "dropped": DROP,
}


@pytest.fixture
def dialect(request):
    return getattr(request, "param", "sqlite")


@pytest.fixture
def llm():
    with FakeLLM() as llm:
        yield llm


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(now=1000.0)
    monkeypatch.setattr("everwhen.hosting.llm.monotonic", lambda: clock.now)
    return clock


@pytest.fixture
async def database(database_url, folder_template, tmp_path):
    (tmp_path / "everwhen.db").write_bytes((folder_template / "everwhen.db").read_bytes())
    database = await open_database(database_url or sqlite_url(tmp_path / "everwhen.db"))
    database.clock = lambda: 100 * DAY
    yield database
    await database.close()


@pytest.fixture
async def metered(database, llm, clock):
    made = []

    def metered(**options):
        made.append(MeteredLlm(database, LlmOptions(**{"url": llm.url, "model": "small"} | options)))
        return made[-1]

    yield metered
    for each in made:
        await each.close()


async def attempt(model, prompt=PROMPT):
    with suppress(LlmError):
        await model.ask(prompt)


@pytest.mark.parametrize("failure", FAILURES)
async def test_a_failing_endpoint_gets_ten_requests_in_twenty_seconds_at_most(llm, metered, clock, failure):
    llm.reply, model = lambda _: FAILURES[failure], metered()
    for _ in range(81):
        await asyncio.gather(*(attempt(model) for _ in range(12)))
        clock.now += 0.25
    assert 4 < len(llm.requests) <= 10
    pauses = []
    for _ in range(7):
        clock.now += model.paused_seconds
        await attempt(model)
        pauses.append(model.paused_seconds)
    assert pauses == sorted(pauses)
    assert (pauses[0] < 100, pauses[-1]) == (True, 300)
    sent = len(llm.requests)
    with pytest.raises(EndpointDownError) as caught:
        await model.ask(PROMPT)
    assert (caught.value.retry_after, str(caught.value), len(llm.requests)) == (300, model.problem, sent)
    llm.reply, clock.now = lambda _: {"facts": []}, clock.now + 300
    assert (await model.ask(PROMPT), model.problem, model.paused_seconds) == ({"facts": []}, "", 0)


async def test_the_pause_that_an_endpoint_asks_for_is_kept(llm, metered):
    llm.reply, model = lambda _: Status(429, {"Retry-After": "900"}), metered()
    await attempt(model)
    assert model.paused_seconds == 900


async def test_an_endpoint_that_refuses_everything_gets_the_settings_named(llm, metered):
    llm.reply, model = lambda _: Status(400), metered()
    for _ in range(9):
        await attempt(model)
    assert all(f"llm_{name}" in model.problem for name in ("reply_format", "temperature", "output_tokens_field"))


@pytest.mark.parametrize(("failure", "seconds"), [("400", 0), ("500", 1)])
async def test_a_poisonous_text_hardly_slows_the_others(llm, metered, clock, failure, seconds):
    llm.reply, model = lambda shown: FAILURES[failure] if shown == "poison" else {}, metered()
    # It is tried again among good texts, and then by itself on a quiet night.
    for is_quiet in [False] * 6 + [True] * 6:
        await attempt(model, replace(PROMPT, material="poison"))
        assert model.paused_seconds == seconds
        clock.now += 3600 if is_quiet else seconds
        assert is_quiet or await model.ask(PROMPT) == {}


@pytest.mark.parametrize(
    ("reply", "counted"),
    [
        ({}, TOKENS),
        ("", TOKENS),
        (Status(400), PROMPT.estimated_tokens),
        *((Status(code), 0) for code in (401, 404, 429)),
        *((reply, MOST) for reply in (HANG, DROP, Status(504), FAILURES["error body"], Completion("", usage=None))),
    ],
)
async def test_a_request_counts_with_the_most_that_it_can_have_cost(llm, metered, database, reply, counted):
    llm.reply = lambda _: reply
    await attempt(metered(timeout=0.3 if reply is HANG else 60))
    assert await database.read(usage.since, 0) == counted


async def test_an_absent_endpoint_costs_nothing(metered, database, closed_url):
    model = metered(url=closed_url)
    await attempt(model)
    assert ("cannot be reached" in model.problem, await database.read(usage.since, 0)) == (True, 0)


async def test_a_request_counts_before_it_is_sent_and_after_it_is_abandoned(llm, metered, database):
    arrived, loop = asyncio.Event(), asyncio.get_running_loop()
    llm.reply = lambda _: loop.call_soon_threadsafe(arrived.set) and HANG
    asking = asyncio.create_task(metered().ask(PROMPT))
    await arrived.wait()
    assert await database.read(usage.since, 0) == MOST
    asking.cancel()
    await asyncio.wait([asking])
    assert await database.read(usage.since, 0) == MOST


@pytest.mark.parametrize("dialect", ["sqlite", "postgresql"], indirect=True)
async def test_the_cap_holds_across_servers_while_every_request_is_billed_and_lost(llm, metered, database, clock):
    llm.reply, servers = lambda _: DROP, [metered(daily_tokens=10_000) for _ in range(3)]
    for _ in range(3):
        clock.now += 600
        await asyncio.gather(*(attempt(each) for each in servers * 4))
    assert sum(PROMPT.estimated_tokens + request.body["max_tokens"] for request in llm.requests) == 10_000
    with pytest.raises(EndpointDownError, match=r"cap of 10,000 tokens.*used up") as caught:
        await servers[0].ask(PROMPT)
    assert caught.value.retry_after == servers[0].paused_seconds > 0
    llm.reply, database.clock = lambda _: {}, lambda: 101 * DAY
    assert (await servers[0].ask(PROMPT), servers[0].paused_seconds) == ({}, 0)


async def test_a_small_cap_allows_the_requests_that_fit_it(llm, metered, database):
    model = metered(daily_tokens=1000)
    with pytest.raises(TooLongError, match="llm_daily_tokens"):
        await model.ask(replace(PROMPT, material="word " * 1000))
    for _ in range(4):
        await model.ask(PROMPT)
    with pytest.raises(EndpointDownError, match="used up"):
        await model.ask(replace(PROMPT, material="word " * 300))
    llm.reply = lambda _: FAILURES["cut off"]
    with pytest.raises(BadAnswerError, match=r"llm_daily_tokens\) left"):
        await model.ask(PROMPT)
    left = [request.body["max_tokens"] + PROMPT.estimated_tokens for request in llm.requests]
    assert (left, await database.read(usage.since, 0)) == ([1000, 900, 800, 700, 600], 500)
    with pytest.raises(EndpointDownError, match="llm_daily_tokens allows 50"):
        await metered(daily_tokens=50).ask(PROMPT)
