"""The reads that the console needs, on both databases."""

from datetime import UTC, datetime, timedelta

import pytest

from everwhen import Episode, NotFoundError
from everwhen_client import plans
from everwhen_client.v1 import audit_pb2, ingest_pb2

MARCH = datetime(2025, 3, 1, tzinfo=UTC)


def ask(client, request, response):
    return client._transport.run(plans.call(request, response))


def test_the_overview_counts_each_episode_once_and_only_what_holds(client, memory):
    def overview():
        return ask(client, ingest_pb2.GetOverviewRequest(space="acme"), ingest_pb2.GetOverviewResponse)

    assert (overview().space.name, list(overview().growth)) == ("acme", [])
    for text, days in ("first", 0), ("second", 100), ("second, revised", 100):
        memory.add_episodes([Episode(text, source_id=text[:5], occurred_at=MARCH + timedelta(days))])
    for attribute, value in ("risk level", "low"), ("risk level", "high"), ("zork", "a"), ("zork", "b"):
        memory.record_fact(subject="Fennwerk", attribute=attribute, value=value)
    seen = overview()
    assert [(each.occurred_at.ToDatetime(UTC), each.episode_count) for each in seen.growth] == [
        (MARCH, 1),
        (MARCH + timedelta(100), 2),
    ]
    assert (seen.fact_count, seen.conflict_count, seen.summary_count) == (3, 1, 0)


def test_an_episode_is_listed_among_its_neighbours(client, memory):
    said = memory.add_episodes(
        Episode(str(n), conversation=("even", "odd")[n % 2] if n < 10 else None) for n in range(11)
    )

    def around(episode_id):
        request = ingest_pb2.ListEpisodesRequest(space="acme", around=episode_id, page_size=3)
        return [each.text for each in ask(client, request, ingest_pb2.ListEpisodesResponse).episodes]

    assert [around(said[n].id) for n in (0, 5, 9, 10)] == [["0", "2", "4"], ["3", "5", "7"], ["7", "9"], ["10"]]
    with pytest.raises(NotFoundError):
        around("ep_" + "0" * 20)


def test_the_journal_is_listed_backwards_without_erased_text(client, memory):
    secret, _ = memory.add_episodes(Episode(text, extract=False) for text in ("marzipan", "kept"))
    fact = memory.record_fact(subject="Fennwerk", attribute="risk level", value="low", reason="onboarding").fact
    memory.erase(secret.id, reason="asked for")
    request, lines = audit_pb2.ListJournalRequest(space="acme", page_size=3), []
    while not lines or request.page_token:
        page = ask(client, request, audit_pb2.ListJournalResponse)
        request.page_token = page.next_page_token
        lines += [(line.entry.revision, line.text, line.reason) for line in page.lines]
    assert lines == [(4, "", "asked for"), (3, fact.text, "onboarding"), (2, "kept", ""), (1, "", "")]
    request.known_at.FromDatetime(fact.recorded_from)
    assert ask(client, request, audit_pb2.ListJournalResponse).lines[0].target_id == fact.id
