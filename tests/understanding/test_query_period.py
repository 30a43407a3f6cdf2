from datetime import datetime

import pytest

from everwhen.text.dates import query_period

WEDNESDAY = datetime.fromisoformat("2026-06-10T12:00+02:00")


@pytest.mark.parametrize(
    ("query", "period_from", "period_to"),
    [
        ("What did we order in April?", "2026-04-01", "2026-05-01"),
        ("orders in July", "2025-07-01", "2025-08-01"),
        ("What did Will buy in July?", "2025-07-01", "2025-08-01"),
        ("Was haben wir im Juli bestellt?", "2025-07-01", "2025-08-01"),
        ("¿Qué compré en julio?", "2025-07-01", "2025-08-01"),
        ("七月我们买了什么？", "2025-07-01", "2025-08-01"),
        ("Where will I be in April?", "2027-04-01", "2027-05-01"),
        ("Was steht im Juli an?", "2026-07-01", "2026-08-01"),
        ("¿Qué haremos en julio?", "2026-07-01", "2026-08-01"),
        ("七月有什么安排？", "2026-07-01", "2026-08-01"),
        ("What changed since March?", "2026-03-01", "2026-06-11"),
        ("What changed after March?", "2026-04-01", "2026-06-11"),
        ("Who left after yesterday's meeting?", "2026-06-09", "2026-06-10"),
        ("This year, what happened last week?", "2026-06-01", "2026-06-08"),
    ],
)
def test_the_period_of_a_question(query, period_from, period_to):
    mention = query_period(query, WEDNESDAY)
    assert mention is not None
    assert (str(mention.period_from.date()), str(mention.period_to.date())) == (period_from, period_to)


@pytest.mark.parametrize(
    "query",
    [
        "",
        "Who uses port 2019?",
        "Where did I live before 2019?",
        "Was last week better than January?",
        "How many books did I read in a month?",
        "yesterday " + "and so on " * 300,
    ],
    ids=lambda query: query[:40],
)
def test_questions_without_one_period(query):
    assert query_period(query, WEDNESDAY) is None
