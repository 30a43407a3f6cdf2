"""Each kind of phrase in each language, read on Wednesday 10 June 2026."""

from datetime import date, datetime, timedelta

import pytest

from everwhen.text.dates import Grain, Relation, find_dates

WEDNESDAY = datetime.fromisoformat("2026-06-10T12:00+02:00")

# The days meant, first and last, and the phrases that mean them. Brackets mark a mention within a longer text.
PHRASES = {
    "2023-05-03": "2023-05-03|2023/5/3|03.05.2023|at [2023-05-03]T10:00Z|3 May 2023|May 3rd, 2023|"
    "the [3rd of May, 2023]|3-May-23|Wed, May 3 2023|May third twenty twenty-three|"
    "3. Mai 2023|am [03.05.23]|dritten Mai 2023|"
    "3 de mayo de 2023|tres de mayo de dos mil veintitrés|Llegué el [03/05/2023]|2023年5月3日|二〇二三年五月三号|"
    "２０２３年５月３日|two days before 5 May 2023|the [Wednesday before 8 May 2023]|first Wednesday of May 2023",
    "2024-02-13": "13/02/2024|02/13/2024",
    "2024-02-29": "Feb 29|29. Februar",
    "2026-03-03": "March 3|am [3. März]|3. Maerz|3. Ma\u0308rz|am [3.3.]|el [3 de marzo]|三月三日",
    "2026-06-10": "today|this morning|heute Morgen|hoy|esta mañana|今天",
    "2026-06-09": "yesterday|last night|last Tuesday|gestern|letzten Dienstag|"
    "[ayer] por la mañana|el [martes pasado]|昨天",
    "2026-06-11": "tomorrow|[Morgen] kommt er|wir gehen [morgen]|[mañana] por la mañana|他说[明天]来",
    "2026-06-12": "the day after tomorrow|this Friday|next Friday|übermorgen|pasado mañana|後天|这周五",
    "2026-06-05": "Friday last week|Freitag letzter Woche|viernes de la semana pasada|上周五|上個星期五|on [Friday]",
    "2026-06-07": "three days ago|vor drei Tagen|vor 3 Tagen|hace tres días|hace 3 dias|三天前",
    "2026-06-13": "see you [in 3 days]|3 days from now|in drei Tagen|dentro de tres días|en 3 días|三天后",
    "2025-06-10": "a year ago today|heute vor einem Jahr|去年的今天",
    "2026-06-05 2026-06-08": "a few days ago|vor ein paar Tagen|hace unos días|几天前",
    "2026-06-01 2026-06-07": "last week|letzte Woche|la [semana pasada]|参加[上周]的会议|上週|KW 23|"
    "the [week of June 3]",
    "2026-06-08 2026-06-14": "this week|diese Woche|esta semana|[这周]一起吃饭",
    "2026-05-25 2026-05-31": "two weeks ago|vorletzte Woche|hace dos semanas|上上周|the [last week of May]|"
    "letzte Woche im Mai|última semana de mayo|五月的最后一周",
    "2026-05-01 2026-05-07": "first week of May|erste Woche im Mai|primera semana de mayo|五月第一周",
    "2026-06-06 2026-06-07": "last weekend|letztes Wochenende|fin de semana pasado|上周末",
    "2026-06-07 2026-06-10": "the [last 3 days]|in den [letzten drei Tagen]|los [últimos tres días]|最近三天",
    "2026-05-01 2026-05-31": "in [May]|in [may]|last month|im [Mai]|en [mayo]|la cita de [mayo]|"
    "el [mes pasado]|上个月|五月份",
    "2025-05-01 2025-05-31": "in [May 2025]|May last year|Mai letzten Jahres|mayo del año pasado|去年五月",
    "2026-05-01 2026-05-10": "early May|Anfang Mai|a [principios de mayo]|五月初",
    "2026-05-11 2026-05-20": "mid-May|Mitte Mai|mediados de mayo|5月中旬",
    "2019-09-01 2019-12-31": "late 2019|Ende 2019|finales de 2019|2019年底",
    "2019-01-01 2019-12-31": "in [2019]|seven years ago|im [Jahr 2019]|Wo war ich [2019]?|en [2019]|2019年",
    "2027-01-01 2027-12-31": "next year|nächstes Jahr|el [año que viene]|明年",
    "2025-06-01 2025-08-31": "last summer|in the [summer of 2025]|letzten Sommer|el [verano pasado]|去年夏天",
    "2025-12-01 2026-02-28": "last winter|im [Winter]|en [invierno]",
    "2026-01-01 2026-03-31": "last quarter|Q1 2026|im [ersten Quartal]|primer trimestre de 2026|第一季度",
    "2026-05-03 2026-05-05": "between 3 and 5 May|May 3-5|vom 3. bis 5. Mai|del 3 al 5 de mayo|5月3日至5日",
    "2020-05-01 2020-07-31": "from May to July 2020|von Mai bis Juli 2020|entre mayo y julio de 2020|2020年5月到7月",
    "2023-05-01 2023-06-30": "in [May and June 2023]|im [Mai und Juni 2023]|en [mayo y junio de 2023]",
    "2025-12-28 2026-01-03": "from Dec 28 to Jan 3|2025-12-28 to 2026-01-03|2025-12-28/2026-01-03",
}

NO_DATES = (
    "Who uses port 2019?|It costs $2019|in 2000 steps|from 1900 to 2000 euros|version 1.2.2023|192.168.1.2020|"
    "INV-2023-05-03|1.5 years ago|01/02/2024|I paid on 01/02/2024|February 30|2023-02-29|open on 24/7|add 1/2 cup|"
    "May I come?|this may be wrong|Step 3 may fail|We march 20 miles|Did April call June?|August said no|"
    "in April's car|I told Jan 3 times|hold the mayo|the sun sat low|every Monday|Black Friday deals|"
    "my last year of college|the last week of school|I finished it in three days|Guten Morgen|Der Morgen war kalt|"
    "jeden morgen|jeden Montag|Frau Sommer ruft an|Wir haben 2000 Bücher|Der Port ist 2019|"
    "Das wurde in drei Tagen gebaut|a las nueve de la mañana|Julio llamó a Abril|la casa de Julio|Hablé con Domingo|"
    "todos los lunes|hoy en día|Lo terminé en tres días|el mar|"
    "目前天气很好|每周一|两三天前|农历八月十五日|三个月|3号线|"
    "after the fall of Rome|a total of 2019|He read The Tomorrow People|hace two weeks|vor dos semanas|last Woche"
)


def found(text: str, **options):
    return [
        (text[mention.start : mention.end], mention.period_from.date(), mention.period_to.date() - timedelta(1))
        for mention in find_dates(text, WEDNESDAY, **options)
    ]


@pytest.mark.parametrize(
    ("days", "marked"), [(days, text) for days, texts in PHRASES.items() for text in texts.split("|")]
)
def test_a_phrase_names_its_days(days, marked):
    phrase = marked.partition("[")[2].partition("]")[0] or marked
    text = marked.replace("[", "").replace("]", "")
    assert found(text, prefer="past") == [(phrase, date.fromisoformat(days[:10]), date.fromisoformat(days[-10:]))]


@pytest.mark.parametrize("text", NO_DATES.split("|"))
def test_words_and_numbers_that_only_look_like_dates(text):
    assert found(text) == []


@pytest.mark.parametrize(
    ("text", "past", "future", "nearest"),
    [("in April", 2026, 2027, 2026), ("in June", 2026, 2026, 2026), ("in August", 2025, 2026, 2026)],
)
def test_preference_chooses_the_occurrence(text, past, future, nearest):
    years = [found(text, prefer=prefer)[0][1].year for prefer in ("past", "future", "nearest")]
    assert years == [past, future, nearest]


def test_a_weekday_settles_the_year():
    assert found("Saturday 3 May")[0][1] == date(2025, 5, 3)


@pytest.mark.parametrize(
    ("text", "grain"),
    [("today", Grain.DAY), ("two weeks ago", Grain.WEEK), ("in May", Grain.MONTH), ("last fall", Grain.SEASON)],
)
def test_grain(text, grain):
    assert [mention.grain for mention in find_dates(text, WEDNESDAY)] == [grain]


@pytest.mark.parametrize(
    ("text", "relation"),
    [
        ("in 2019", Relation.DURING),
        ("before 2019", Relation.BEFORE),
        ("seit 2019", Relation.SINCE),
        ("hasta 2019", Relation.UNTIL),
        ("2019年以后", Relation.AFTER),
    ],
)
def test_a_bound_keeps_the_named_period(text, relation):
    (mention,) = find_dates(text, WEDNESDAY)
    assert (mention.period_from.year, mention.period_to.year, mention.relation) == (2019, 2020, relation)


def test_mentions_come_in_order_with_their_spans():
    text = "İ 🙂 gestern, then next week\n\n2023 或者明天"
    assert [phrase for phrase, _, _ in found(text)] == ["gestern", "next week", "明天"]


@pytest.mark.parametrize("text", ["moved from 9 May 2024 to 2 May 2024", "in 2019 and 2022"])
def test_ends_that_make_no_range_are_two_dates(text):
    assert len(found(text)) == 2


@pytest.mark.parametrize("reference", ["2026-06-02T00:30+09:00", "2026-06-02T23:30-11:00"])
def test_days_are_those_of_the_reference_offset(reference):
    (mention,) = find_dates("today", datetime.fromisoformat(reference))
    assert mention.period_from.isoformat() == "2026-06-02T00:00:00" + reference[-6:]
    assert mention.period_to - mention.period_from == timedelta(1)


def test_a_reference_without_offset_is_refused():
    with pytest.raises(ValueError, match="offset"):
        find_dates("today", WEDNESDAY.replace(tzinfo=None))
