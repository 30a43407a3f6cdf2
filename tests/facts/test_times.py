"""Coarse dates, time zones, revised sources, and a clock that steps back."""

from datetime import UTC, datetime, timedelta
from itertools import permutations
from zoneinfo import ZoneInfo

import pytest
from tests.facts.stories import FEB, MAR, ZONE, claim, refused, say, values

from everwhen import Episode, FailedPreconditionError
from everwhen.memory.instants import from_datetime

VIENNA = ZoneInfo("Europe/Vienna")


def at(month, day, hour=12):
    return datetime(2024, month, day, hour, tzinfo=VIENNA)


def tell(memory, *turns):
    for moment, text in turns:
        say(memory, text, occurred_at=moment, extract=True)
        memory.settle()


@pytest.mark.parametrize(
    ("turns", "periods"),
    [
        (
            [(at(3, 2), "I live in Graz."), (at(11, 28), "I moved to Linz this year.")],
            [("Graz", at(3, 2), at(11, 28)), ("Linz", at(11, 28), None)],
        ),
        (
            [(at(5, 6, 8), "My rate is 100 euros"), (at(5, 6, 20), "My rate is 120 euros from today")],
            [("100 euros", at(5, 6, 8), at(5, 6, 20)), ("120 euros", at(5, 6, 20), None)],
        ),
        (
            [(at(3, 2), "Ich wohne in Graz."), (at(7, 9), "Ich bin im März nach Linz gezogen.")],
            [("Graz", at(3, 2), at(3, 31)), ("Linz", at(3, 31), None)],
        ),
        (
            [
                (at(3, 2), "I moved to Graz this year."),
                (at(6, 2), "I moved to Linz this year."),
                (at(9, 2), "I moved to Wels this year."),
            ],
            [("Graz", at(1, 1, 0), at(6, 2)), ("Linz", at(6, 2), at(9, 2)), ("Wels", at(9, 2), None)],
        ),
        (
            [(at(3, 2), "I moved to Linz this year."), (at(6, 2), "I live in Graz.")],
            [("Linz", at(1, 1, 0), at(6, 2)), ("Graz", at(6, 2), None)],
        ),
    ],
)
@pytest.mark.usefixtures("agreed_endings")
def test_a_change_told_later_lies_after_what_it_changes_in_any_order_of_arrival(plain_client, plain, turns, periods):
    for number, order in enumerate(permutations(turns)):
        tell(memory := plain_client.space(f"{plain.name}-{number}"), *order)
        found = [memory.query_facts(valid_at=start) for _, start, _ in periods]
        assert [(fact.value, fact.valid_from, fact.valid_to) for [fact] in found] == periods
        hits = memory.search(turns[-1][1], kinds=["episode"])
        assert {hit.text: hit.outdated for hit in hits}[turns[-1][1]] is False
        assert memory.verify().ok


@pytest.mark.usefixtures("agreed_endings")
def test_a_coarse_change_can_be_edited_and_outlives_the_erasure_of_what_it_changed(plain):
    tell(plain, (at(3, 2), "I live in Graz."), (at(11, 28), "I moved to Linz this year."))
    plain.erase(plain.episodes()[0].id)
    [linz] = plain.query_facts()
    assert linz.valid_from == at(11, 28)
    assert plain.correct_fact(linz.id, "Wels").fact.valid_from == at(11, 28)
    assert plain.verify().ok


@pytest.mark.parametrize(
    ("first", "second", "value"),
    [
        ("My rate is 900 euros", "My rate is 950 euros from today", "950 euros"),
        ("I live in Graz.", "I moved to Linz this year.", "Linz"),
        ("Ich wohne in Graz.", "Ich bin dieses Jahr nach Linz gezogen.", "Linz"),
        ("Vivo en Madrid.", "Me mudé a Valencia este año.", "Valencia"),
        ("我住在北京。", "我今年搬到了上海。", "上海"),
    ],
)
def test_a_coarse_change_replaces_as_a_fact_and_in_talk(memory, shared_clients, dialect, first, second, value):
    stated = shared_clients(dialect).space(f"{memory.name}-stated")
    stated.record_fact(first)
    assert stated.record_fact(second).operation == "update"
    tell(memory, (at(5, 6, 8), first), (at(5, 6, 20), second))
    assert values(stated) == values(memory) == [value]


def test_two_accounts_of_one_past_month_conflict(plain):
    tell(plain, (at(7, 1), "I moved to Graz in January."), (at(7, 9), "I moved to Linz in January."))
    assert [conflict.reason for conflict in plain.conflicts()] == ["same_start"]


def test_a_period_keeps_its_days_across_a_clock_change(plain):
    tell(plain, (at(7, 9), "I moved to Linz in January."))
    assert [fact.valid_from for fact in plain.query_facts()] == [at(1, 1, 0)]
    ended = plain.record_fact("Tove works at Fennwerk until December", valid_from=at(7, 9))
    assert ended.fact.valid_to == datetime(2025, 1, 1, tzinfo=VIENNA)


def test_a_callers_claim_stays_when_its_source_is_revised_and_the_reply_says_so(plain):
    mail = say(plain, "Fennwerk's rsik is high.", source_id="m1")
    high = claim(plain, "high", MAR, sources=[mail.id])
    for _ in range(2):
        [notice] = [
            each
            for each in plain.add_episodes(
                [Episode("Fennwerk's risk is high.", source_id="m1")], request_id="r"
            ).notices
            if each.missing == "source"
        ]
        assert high.fact.id in notice.message
    assert [(fact.value, fact.sources) for fact in plain.query_facts()] == [("high", [mail.id])]


def test_a_decision_does_not_retract_a_pinned_fact(plain):
    plain.pin_fact(claim(plain, "red", FEB, attribute=ZONE).fact.id)
    blue = claim(plain, "blue", MAR, attribute=ZONE).fact
    with refused(plain, FailedPreconditionError, "FACT_PINNED"):
        plain.resolve_conflict(blue.conflict_id, keep=[blue.id])
    assert values(plain) == ["red", "blue"]


def test_now_is_after_all_that_is_known_though_the_clock_has_stepped_back(plain, plain_server):
    claim(plain, "low")
    now = datetime.now(UTC) - timedelta(days=1)
    plain_server.database.clock = lambda: from_datetime(now)
    assert claim(plain, "high", now).operation == "update"
    assert values(plain) == ["high"]
    assert "begins before a value that is known" in claim(plain, "medium", now - timedelta(hours=1)).reason
